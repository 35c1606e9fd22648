const assert = require('node:assert/strict');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { test } = require('node:test');
const tls = require('node:tls');
const { promisify } = require('node:util');
const { authority, issue, local, secured, serve } = require('./helpers');

const readAll = async (socket) => Buffer.concat(await socket.toArray());

test('writes of every size arrive whole and in order, though they began before the handshake', async (t) => {
  const { connect } = await serve(t, { allowHalfOpen: true });
  const chunks = [0, 1, 16383, 16384, 16385, 0, 5, 8 << 20, 70000, 3].map((size) => randomBytes(size));
  const socket = connect();
  for (const chunk of chunks) socket.write(chunk);
  assert.ok((await readAll(socket.end())).equals(Buffer.concat(chunks)));
});

test('TLS runs over any Duplex, and over TLS', async () => {
  let [near, far] = duplexPair();
  for (let layer = 0; layer < 2; layer++) {
    far = new tls.TLSSocket(far, { isServer: true, ...local });
    near = await secured(tls.connect({ socket: near, ca: authority.cert }));
  }
  const message = randomBytes(200_000);
  far.end(message);
  assert.ok((await readAll(near)).equals(message));
});

test('a server may take its time to choose a certificate and a protocol', async (t) => {
  const context = tls.createSecureContext(issue('shop.test', authority));
  const { connect } = await serve(t, {
    SNICallback: (name, done) => setTimeout(done, 5, null, name === 'shop.test' ? context : undefined),
    ALPNCallback: ({ protocols }) => protocols.find((name) => name === 'h2'),
  });
  const socket = await secured(connect({ servername: 'shop.test', ALPNProtocols: ['a', 'h2'] }));
  assert.equal(socket.alpnProtocol, 'h2');
  assert.equal(socket.getPeerCertificate(true).issuerCertificate.subject.CN, 'authority');
  await assert.rejects(secured(connect({ ALPNProtocols: ['a'] })), {
    code: 'ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL',
  });
});

test('servers with the same ticket keys resume the sessions of one another', async (t) => {
  const first = await serve(t);
  const [session] = await once(first.connect(), 'session');
  const [same, other] = [await serve(t, { ticketKeys: first.server.getTicketKeys() }), await serve(t)];
  assert.equal((await secured(same.connect({ session }))).isSessionReused(), true);
  assert.equal((await secured(other.connect({ session }))).isSessionReused(), false);
});

test('an OCSP response is stapled', async (t) => {
  const { server, connect } = await serve(t);
  server.on('OCSPRequest', (_certificate, _issuer, done) => setImmediate(done, null, Buffer.from('good')));
  assert.equal(`${await once(connect({ requestOCSP: true }), 'OCSPResponse')}`, 'good');
});

test('a client that renegotiates too often is cut off', async (t) => {
  const { server, connect } = await serve(t, { maxVersion: 'TLSv1.2' });
  const socket = connect()
    .on('error', () => {})
    .resume();
  const [accepted] = await once(server, 'secureConnection');
  await secured(socket);
  for (let i = 0; i < tls.CLIENT_RENEG_LIMIT; i++) await promisify(socket.renegotiate).call(socket, {});
  socket.renegotiate({});
  assert.equal((await once(accepted, 'error'))[0].code, 'ERR_TLS_SESSION_ATTACK');
});

test('junk and silence each end their own connection, and not the server', async (t) => {
  const { server, connect } = await serve(t, { handshakeTimeout: 200 });
  const failures = { 'GET / HTTP/1.1\r\n\r\n': 'ERR_SSL_HTTP_REQUEST', '': 'ERR_TLS_HANDSHAKE_TIMEOUT' };
  for (const [text, code] of Object.entries(failures)) {
    const plain = net.connect(server.address().port, '127.0.0.1').resume();
    plain.write(text);
    assert.equal((await once(server, 'tlsClientError'))[0].code, code);
    await once(plain, 'close');
  }
  await secured(connect());
});

test('what a client sends before it ends is not lost while the server stores its session', async (t) => {
  const { server, connect } = await serve(t, {}, () => {});
  server.on('newSession', (_id, _session, done) => setTimeout(done, 20));
  connect().end('last words');
  const [socket] = await once(server, 'secureConnection');
  assert.equal(`${await readAll(socket)}`, 'last words');
});

test('a paused onread socket gets all of its input before the end', async (t) => {
  const { connect } = await serve(t, {}, (peer) => peer.end(Buffer.alloc(10_000)));
  let received = 0;
  const callback = (size) => {
    received += size;
    if (received > size) return true;
    setTimeout(() => socket.resume(), 20);
    return false;
  };
  const socket = connect({ onread: { buffer: Buffer.alloc(64), callback } });
  await once(socket, 'end');
  assert.equal(received, 10_000);
});
