'use strict';
// Arguments: get, fetch or websocket; a port; seconds. Prints the exchanges per second of 32 concurrent loops.
const http = require('node:http');

const [kind, port, seconds] = process.argv.slice(2);
const url = `http://127.0.0.1:${port}/`;

/** Each returns a function that makes one exchange. */
const clients = {
  get: () => () => new Promise((resolve) => http.get(url, (res) => res.on('data', () => {}).on('end', resolve))),
  fetch: () => async () => (await fetch(url)).text(),
  async websocket() {
    const socket = new WebSocket(url.replace('http', 'ws'));
    await new Promise((resolve) => socket.addEventListener('open', resolve));
    return () =>
      new Promise((resolve) => {
        socket.onmessage = resolve;
        socket.send('a short message');
      });
  },
};

let count = 0;
for (let i = 0; i < 32; i++) {
  Promise.resolve(clients[kind]()).then(async (exchange) => {
    for (; ; count++) await exchange();
  });
}
setTimeout(() => {
  count = 0;
  setTimeout(() => {
    console.log(count / seconds);
    process.exit();
  }, seconds * 1000);
}, seconds * 500);
