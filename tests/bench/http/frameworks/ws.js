'use strict';
// Bun puts a native server of its own in place of this package.
const http = require('node:http');
const { WebSocketServer } = require('ws');
const announce = require('./announce');

const server = http.createServer().listen(0, '127.0.0.1', () => announce(server));
new WebSocketServer({ server }).on('connection', (socket) => {
  socket.on('message', (message, binary) => socket.send(message, { binary }));
});
