'use strict';
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');

const HOST = '127.0.0.1';

/** Listens on the loopback address until the test ends. */
async function listen(t, server) {
  await once(server.listen(0, HOST), 'listening');
  t.after(() => {
    server.closeAllConnections?.();
    server.close();
  });
  return Object.assign(server, { port: server.address().port, url: `http://${HOST}:${server.address().port}` });
}

const serve = (t, handler, options = {}) => listen(t, http.createServer(options, handler));

const connect = (server) => net.connect(server.port, HOST).on('error', () => {});

/** Everything that a socket receives until it closes, without the Date headers. */
async function received(socket) {
  let text = '';
  socket.on('data', (chunk) => {
    text += chunk.toString('latin1');
  });
  await new Promise((resolve) => socket.on('close', resolve));
  return text.replace(/Date: .*\r\n/g, '');
}

/** Sends bytes, and waits for the server to close the connection. */
function exchange(server, bytes) {
  const socket = connect(server);
  socket.write(bytes, 'latin1');
  return received(socket);
}

const get = (path = '/', extra = '') => `GET ${path} HTTP/1.1\r\nHost: a\r\n${extra}\r\n`;
const lastGet = (path = '/', extra = '') => get(path, `${extra}Connection: close\r\n`);

module.exports = { HOST, connect, exchange, get, lastGet, listen, received, serve };
