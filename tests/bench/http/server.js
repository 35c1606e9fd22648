'use strict';
// The server of every workload. Its argument is a folder with key.pem, cert.pem and big.bin; it prints its ports.
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const http = require('node:http');
const https = require('node:https');
const { join } = require('node:path');

const folder = process.argv[2];
const held = [];

const routes = {
  '/': (_req, res) => res.writeHead(200, { 'Content-Type': 'text/plain', 'Content-Length': 5 }).end('hello'),
  '/headers': (req, res) => res.end(`${req.headers.cookie} ${req.headers['user-agent']}`),
  '/post'(req, res) {
    const chunks = [];
    req.on('data', (chunk) => chunks.push(chunk)).on('end', () => res.end(`${Buffer.concat(chunks).length}`));
  },
  '/file': (_req, res) => fs.createReadStream(join(folder, 'big.bin')).pipe(res),
  '/wait': (_req, res) => held.push(res),
  '/held': (_req, res) => res.end(`${held.length}`),
  '/wake'(_req, res) {
    for (const waiting of held.splice(0)) waiting.end('awake');
    res.end();
  },
};
const handle = (req, res) => routes[req.url](req, res);

/** Echoes WebSocket frames of under 126 bytes, which the client sends one at a time. */
function echoFrames(req, socket) {
  const key = `${req.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  const accept = createHash('sha1').update(key).digest('base64');
  socket.write(
    `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
  );
  socket.on('error', () => {});
  socket.on('data', (frame) => {
    const reply = Buffer.allocUnsafe(frame.length - 4);
    reply[0] = frame[0];
    reply[1] = frame[1] & 127;
    for (let i = 6; i < frame.length; i++) reply[i - 4] = frame[i] ^ frame[2 + ((i - 6) & 3)];
    socket.write(reply);
  });
}

const credentials = { key: fs.readFileSync(join(folder, 'key.pem')), cert: fs.readFileSync(join(folder, 'cert.pem')) };
const plain = http.createServer(handle).on('upgrade', echoFrames);
const secure = https.createServer(credentials, handle);
plain.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, () => {
  secure.listen(0, '127.0.0.1', () => console.log(JSON.stringify([plain.address().port, secure.address().port])));
});
