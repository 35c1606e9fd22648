'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { gzipSync } = require('node:zlib');
const { listen, serve } = require('./helpers.js');

const echo = (req, res) => req.pipe(res.setHeader('Content-Type', req.headers['content-type'] ?? 'none'));
const answerWith = (t, bytes) =>
  listen(
    t,
    net.createServer((socket) => socket.once('data', () => socket.end(bytes))),
  );

test('fetch follows a redirect, decodes gzip and keeps cookies apart', async (t) => {
  const server = await serve(t, (req, res) => {
    if (req.url === '/') return res.writeHead(302, { Location: '/next' }).end();
    res.writeHead(200, { 'Content-Encoding': 'gzip', 'Set-Cookie': ['a=1', 'b=2'] }).end(gzipSync('{"é":1}'));
  });
  const response = await fetch(server.url);
  assert.deepEqual([response.url, response.redirected], [`${server.url}/next`, true]);
  assert.deepEqual(response.headers.getSetCookie(), ['a=1', 'b=2']);
  assert.deepEqual(await response.json(), { é: 1 });
});

test('a Request takes a body whichever class is touched first', () => {
  for (const first of ['Request', 'WebSocket', 'Headers', 'FormData', 'CloseEvent']) {
    const program = `${first}; new Request('http://a', { method: 'PUT', body: 'b' }).text().then(console.log)`;
    assert.equal(execFileSync(process.execPath, ['-e', program], { encoding: 'utf8' }), 'b\n');
  }
});

test('fetch uses a connection again', async (t) => {
  const server = await serve(t, (req, res) => res.end(`${req.socket.remotePort}`));
  const first = await (await fetch(server.url)).text();
  await nextTurn();
  assert.equal(await (await fetch(server.url)).text(), first);
});

test('fetch sends forms, and streams of any size', async (t) => {
  const server = await serve(t, echo);
  const body = new FormData();
  body.set('file', new File(['content'], 'a.txt'));
  const form = await (await fetch(server.url, { method: 'POST', body })).formData();
  assert.equal(await form.get('file').text(), 'content');
  const stream = ReadableStream.from(Array.from({ length: 30 }, () => new Uint8Array(100_000)));
  const response = await fetch(server.url, { method: 'POST', body: stream, duplex: 'half' });
  assert.equal((await response.bytes()).length, 3_000_000);
});

test('aborting a fetch fails its body and closes its connection', async (t) => {
  const server = await serve(t, (_req, res) => res.write('start'));
  const controller = new AbortController();
  const [[, res], response] = await Promise.all([
    once(server, 'request'),
    fetch(server.url, { signal: controller.signal }),
  ]);
  controller.abort();
  await Promise.all([assert.rejects(response.text(), { name: 'AbortError' }), once(res, 'close')]);
});

test('a failed fetch gives its cause', async (t) => {
  const causeOf = (promise) => promise.then(assert.fail, (error) => [error.message, error.cause.code]);
  assert.deepEqual(await causeOf(fetch((await answerWith(t, '')).url)), ['fetch failed', 'UND_ERR_SOCKET']);
  const short = await fetch((await answerWith(t, 'HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc')).url);
  assert.deepEqual(await causeOf(short.text()), ['terminated', 'UND_ERR_SOCKET']);
  const closed = await serve(t);
  await once(closed.close(), 'close');
  assert.deepEqual(await causeOf(fetch(closed.url)), ['fetch failed', 'ECONNREFUSED']);
});

test('setGlobalProxyFromEnv sends http.get through a proxy until it is undone', async (t) => {
  const proxy = await serve(t, (_req, res) => res.end('proxied'));
  const server = await serve(t, (_req, res) => res.end('direct'));
  const download = async () => `${await (await once(http.get(server.url), 'response'))[0].toArray()}`;
  const restore = http.setGlobalProxyFromEnv({ http_proxy: proxy.url });
  assert.equal(await download(), 'proxied');
  restore();
  assert.deepEqual([await download(), await (await fetch(server.url)).text()], ['direct', 'direct']);
});
