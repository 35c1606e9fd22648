const express = require('express');
const jwt = require('jsonwebtoken');
const { WebSocketServer } = require('ws');

const app = express().get('/token', (_request, response) => response.send(jwt.sign({}, 'secret')));
const server = app.listen(0, '127.0.0.1', () => {
  console.log('listening');
  process.exit(0);
});
new WebSocketServer({ server }).on('connection', (socket) => socket.send('hello'));
