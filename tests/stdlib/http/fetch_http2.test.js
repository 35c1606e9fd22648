'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const http2 = require('node:http2');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const tls = require('node:tls');
const { gzipSync } = require('node:zlib');
const { authority, local } = require('../tls/helpers.js');
const { listen } = require('./helpers.js');

tls.setDefaultCACertificates([authority.cert]);

/** A server that speaks nothing but HTTP/2. */
async function serve(t, handler) {
  const server = await listen(t, http2.createSecureServer(local, handler));
  return Object.assign(server, { url: server.url.replace('http', 'https') });
}

test('requests share one HTTP/2 connection', async (t) => {
  const server = await serve(t, (req, res) => req.pipe(res.writeHead(200, { 'set-cookie': ['a', 'b'] })));
  const onSession = t.mock.fn();
  server.on('session', onSession);
  const response = await fetch(server.url);
  assert.deepEqual([response.status, response.headers.getSetCookie(), await response.text()], [200, ['a', 'b'], '']);
  const bodies = ['', 'é', 'large'.repeat(300_000)];
  const echoes = bodies.map(async (body) => (await fetch(server.url, { method: 'POST', body })).text());
  assert.deepEqual(await Promise.all(echoes), bodies);
  assert.equal(onSession.mock.callCount(), 1);
});

test('a streamed body, a redirect and compression work over HTTP/2', async (t) => {
  const { url } = await serve(t, async (req, res) => {
    if (req.url === '/') res.writeHead(303, { location: `/${await req.toArray()}` }).end();
    else res.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(req.url));
  });
  const response = await fetch(url, { method: 'POST', body: new Blob(['next']).stream(), duplex: 'half' });
  assert.equal(await response.text(), '/next');
});

test('a body that is cut short fails', async (t) => {
  const cuts = {
    '/reset': (stream) => stream.destroy(new Error('cut')),
    '/gone': (stream) => stream.session.destroy(),
  };
  const { url } = await serve(t, (req, res) => res.write('part', () => setTimeout(cuts[req.url], 10, res.stream)));
  for (const path in cuts) await assert.rejects((await fetch(url + path)).text(), { message: 'terminated' });
});

test('a body that has arrived outlives its connection', async (t) => {
  const body = 'x'.repeat(150_000);
  const { url } = await serve(t, (_req, res) => {
    const { session } = res.stream;
    res.end(body, () => setTimeout(() => session.destroy(), 10));
  });
  const response = await fetch(url);
  await sleep(80);
  assert.equal(await response.text(), body);
});

test('aborting cancels the stream', async (t) => {
  const server = await serve(t, () => {});
  const controller = new AbortController();
  const rejected = assert.rejects(fetch(server.url, { signal: controller.signal }), { name: 'AbortError' });
  const [stream] = await once(server, 'stream');
  controller.abort();
  await Promise.all([rejected, new Promise((resolve) => stream.on('close', resolve))]);
  assert.equal(stream.aborted, true);
});
