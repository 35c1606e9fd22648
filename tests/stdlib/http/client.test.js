'use strict';
const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { listen, serve } = require('./helpers.js');

const responseTo = async (request) => (await once(request, 'response'))[0];
const download = async (url, options) => text(await responseTo(http.get(url, options)));
const answerWith = (t, bytes) =>
  listen(
    t,
    net.createServer((socket) => socket.once('data', () => socket.end(bytes))),
  );

function keepAliveAgent(t, options) {
  const agent = new http.Agent({ keepAlive: true, ...options });
  t.after(() => agent.destroy());
  return agent;
}

test('requests take turns on one socket, each in its own async context', async (t) => {
  const server = await serve(t, (req, res) => res.end(`${req.socket.remotePort}`));
  const agent = keepAliveAgent(t, { maxSockets: 1 });
  const storage = new AsyncLocalStorage();
  const send = (resolve) =>
    http.get(server.url, { agent }, (res) => resolve(Promise.all([storage.getStore(), text(res)])));
  const results = await Promise.all([1, 2, 3].map((id) => storage.run(id, () => new Promise(send))));
  assert.deepEqual(
    results,
    [1, 2, 3].map((id) => [id, results[0][1]]),
  );
});

test('a pooled socket that is sent bytes is not used again', async (t) => {
  let socket;
  const server = await serve(t, (req, res) => {
    socket = req.socket;
    res.end('real');
  });
  const agent = keepAliveAgent(t);
  await download(server.url, { agent });
  await nextTurn();
  const stale = socket;
  const [pooled] = Object.values(agent.freeSockets)[0];
  stale.write('HTTP/1.1 200 OK\r\n');
  await Promise.race([once(pooled, 'data'), once(pooled, 'close')]);
  assert.equal(await download(server.url, { agent }), 'real');
  assert.notEqual(socket, stale);
});

test('a body that is cut short is an error, and one without a length ends with the connection', async (t) => {
  const short = await answerWith(t, 'HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc');
  await assert.rejects(download(short.url), { code: 'ECONNRESET', message: 'aborted' });
  assert.equal(await download((await answerWith(t, 'HTTP/1.0 200 OK\r\n\r\nabc')).url), 'abc');
});

test('a body waits for 100 Continue', async (t) => {
  const server = await serve(t, (req, res) => req.pipe(res));
  const request = http.request(server.url, { method: 'PUT', headers: { Expect: '100-continue' }, agent: false });
  await once(request, 'continue');
  assert.equal(await text(await responseTo(request.end('body'))), 'body');
});

test('a signal aborts a request', async (t) => {
  const server = await serve(t, () => controller.abort());
  const controller = new AbortController();
  await assert.rejects(download(server.url, { signal: controller.signal }), { name: 'AbortError' });
});

test('proxyEnv sends requests to the proxy, but not those that NO_PROXY names', async (t) => {
  const proxy = await serve(t, (req, res) => res.end(`${req.url} ${req.headers['proxy-authorization']}`));
  const [hidden, exempt] = [await serve(t), await serve(t, (_req, res) => res.end('direct'))];
  const proxyEnv = { HTTP_PROXY: proxy.url.replace('//', '//me:p%40ss@'), NO_PROXY: `127.0.0.1:${exempt.port}` };
  const agent = keepAliveAgent(t, { proxyEnv });
  assert.equal(await download(`${hidden.url}/a?b`, { agent }), `${hidden.url}/a?b Basic ${btoa('me:p@ss')}`);
  assert.equal(await download(exempt.url, { agent }), 'direct');
});

test('a request through a proxy may not name another host than its own', (t) => {
  const agent = new http.Agent({ proxyEnv: { HTTP_PROXY: 'http://127.0.0.1:1' } });
  t.after(() => agent.destroy());
  for (const options of [{ headers: { host: 'localhost:3' } }, { path: 'http://localhost:3/' }]) {
    assert.throws(() => http.get({ host: '127.0.0.1', port: 2, agent, ...options }), { code: 'ERR_INVALID_ARG_VALUE' });
  }
});

test('end() tells its callback of a write that failed, however late it is called', async () => {
  const failure = new Error('no way out');
  const socket = new (require('node:stream').Duplex)({ read() {}, write: (_chunk, _encoding, done) => done(failure) });
  const request = require('node:http')
    .request({ createConnection: () => socket, method: 'POST' })
    .on('error', () => {});
  const end = () => new Promise((resolve) => request.end(resolve));
  request.write('body');
  assert.deepEqual([await end(), await end()], [failure, failure]);
});

test('a pooled socket is closed as soon as its server speaks unasked', async (t) => {
  let serverSide;
  const server = await serve(t, (req, res) => {
    serverSide = req.socket;
    res.end();
  });
  const agent = keepAliveAgent(t);
  const freed = once(agent, 'free');
  await download(server.url, { agent });
  const [socket] = await freed;
  serverSide.write('HTTP/1.1 200 OK\r\n');
  await once(socket, 'close');
  assert.deepEqual(Object.keys(agent.freeSockets), []);
});
