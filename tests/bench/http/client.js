'use strict';
// Arguments: a key of `clients`; a port; seconds. Prints the exchanges per second of 32 concurrent loops.
const { once } = require('node:events');
const http = require('node:http');

const [kind, port, seconds] = process.argv.slice(2);
const url = `http://127.0.0.1:${port}/`;

const SHORT_MESSAGE = 'a short message';

async function echoer(message) {
  const socket = new WebSocket(url.replace('http', 'ws'));
  await new Promise((resolve) => socket.addEventListener('open', resolve));
  return () =>
    new Promise((resolve) => {
      socket.onmessage = resolve;
      socket.send(message);
    });
}

/** Each returns a function that makes one exchange. */
const clients = {
  get: () => () => new Promise((resolve) => http.get(url, (res) => res.on('data', () => {}).on('end', resolve))),
  fetch: () => async () => (await fetch(url)).text(),
  websocket: () => echoer(SHORT_MESSAGE),
  'websocket-64k': () => echoer('x'.repeat(65536)),
  // A WebSocket client that does next to nothing, to time a server.
  async frames() {
    const headers = {
      connection: 'Upgrade',
      upgrade: 'websocket',
      'sec-websocket-version': 13,
      'sec-websocket-key': Buffer.alloc(16).toString('base64'),
    };
    const [, socket] = await once(http.get(url, { headers }), 'upgrade');
    const text = Buffer.from(SHORT_MESSAGE);
    const frame = Buffer.concat([Buffer.from([0x81, 0x80 | text.length, 0, 0, 0, 0]), text]);
    let onEcho;
    socket.on('data', () => onEcho());
    return () =>
      new Promise((resolve) => {
        onEcho = resolve;
        socket.write(frame);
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
