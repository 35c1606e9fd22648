const { once } = require('node:events');
const { bytes, sized } = require('../inputs.js');

const requesting = (atOnce) => async (size, defer) => {
  const http2 = require('node:http2');
  const body = bytes(size);
  const server = http2.createServer((_request, response) => response.end(body)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const session = http2.connect(`http://127.0.0.1:${server.address().port}`);
  defer(() => server.close());
  defer(() => session.close());
  const request = () => once(session.request({ ':path': '/' }).end().resume(), 'end');
  return () => Promise.all(Array.from({ length: atOnce }, request));
};

module.exports = {
  ...sized('one request', requesting(1)),
  ...sized('50 at once', requesting(50), { small: 100 }),
};
