// The private members by which mocking libraries stand in for a server.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const net = require('node:net');
const tls = require('node:tls');

// Replaces the handle's connect(), so nothing is dialled.
function completeWithoutServer(socket) {
  const handle = socket._handle;
  handle.connect = (request) => process.nextTick(() => request.oncomplete(0, handle, request, true, true));
  return handle;
}

test('a program can complete the connect request of a handle', async () => {
  const socket = net.connect(1, '127.0.0.1');
  completeWithoutServer(socket);
  await once(socket.pause(), 'connect');
  assert.equal(socket.readyState, 'open');
  socket.destroy();
});

test('a program can act out a TLS handshake', async () => {
  const socket = tls.connect({ port: 1, host: '127.0.0.1', checkServerIdentity() {} });
  socket._read = () => {};
  const handle = Object.assign(completeWithoutServer(socket), {
    start() {},
    verifyError() {},
    getALPNNegotiatedProtocol: () => 'h2',
  });
  socket.once('connect', () => handle.onhandshakedone());
  await once(socket, 'secureConnect');
  assert.equal(socket.alpnProtocol, 'h2');
  socket.destroy();
});

test('an HTTPParser can be removed and freed', () => {
  const { HTTPParser } = require('node:_http_common');
  const parser = new HTTPParser();
  parser.initialize(HTTPParser.REQUEST, {});
  assert.equal(parser.execute(Buffer.from('GET / HTTP/1.1\r\n\r\n')), 18);
  parser.remove();
  parser.free();
});
