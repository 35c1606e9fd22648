const { once } = require('node:events');
const net = require('node:net');
const { bytes, sized } = require('../inputs.js');

/** Sends `size` bytes over the loopback, and waits for the one byte that acknowledges them. */
async function sending(size, defer) {
  const server = net.createServer({ noDelay: true }, (peer) => {
    let received = 0;
    peer.on('data', (chunk) => {
      received = (received + chunk.length) % size;
      if (received === 0) peer.write('.');
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const socket = net.connect({ port: server.address().port, host: '127.0.0.1', noDelay: true });
  defer(() => server.close());
  defer(() => socket.end());
  const message = bytes(size);
  return () => {
    socket.write(message);
    return once(socket, 'data');
  };
}

module.exports = sized('round trip', sending, { small: 100, large: 4 << 20 });
