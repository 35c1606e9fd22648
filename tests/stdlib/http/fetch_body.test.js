'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { serve } = require('./helpers.js');

const fetchOf = async (t, body, init) => fetch((await serve(t, (_req, res) => res.end(body))).url, init);

test('a plain request has the headers of one that takes every step of the standard', async (t) => {
  const { url } = await serve(t, async (req, res) =>
    res.end(JSON.stringify([req.url, req.rawHeaders, await text(req)])),
  );
  const inits = [
    {},
    { method: 'POST' },
    { method: 'DELETE', body: '' },
    { method: 'PUT', body: 'é\ud800', headers: { Accept: 'a/b', 'User-Agent': 'mine' } },
    {
      headers: [
        ['cookie', 'a'],
        ['Cookie', 'b'],
      ],
    },
  ];
  for (const init of inits) {
    const seen = async (more) => (await fetch(`${url}/a b?`, { ...init, ...more })).json();
    assert.deepEqual(await seen({}), await seen({ cache: 'default' }));
  }
  assert.match(await (await fetch(url)).text(), /"user-agent","node"/);
});

test('a body that has been read as text is used, and its stream locked', async (t) => {
  const response = await fetchOf(t, '\ufeff"é"');
  assert.equal(await response.json(), 'é');
  assert.deepEqual([response.bodyUsed, response.body.locked], [true, true]);
  await assert.rejects(response.text(), TypeError);
  assert.throws(() => response.clone(), TypeError);
});

test('a response and its clone each give the whole of a large body', async (t) => {
  const body = 'abc'.repeat(500_000);
  const response = await fetchOf(t, body);
  await sleep(20);
  assert.deepEqual(await Promise.all([response.clone().text(), response.text()]), [body, body]);
});

test('a body can be read into buffers of the program', async (t) => {
  const reader = (await fetchOf(t, 'abc')).body.getReader({ mode: 'byob' });
  const parts = [];
  for (let part; !(part = await reader.read(new Uint8Array(2))).done; ) parts.push(`${Buffer.from(part.value)}`);
  assert.deepEqual(parts, ['ab', 'c']);
});

test('aborting fails a body that has arrived but has not been read', async (t) => {
  const controller = new AbortController();
  const response = await fetchOf(t, 'whole', { signal: controller.signal });
  await sleep(10);
  controller.abort();
  await assert.rejects(response.text(), { name: 'AbortError' });
});

test('cancelling a body closes its connection', async (t) => {
  const server = await serve(t, (_req, res) => res.write('endless'));
  const [[socket], response] = await Promise.all([once(server, 'connection'), fetch(server.url)]);
  await Promise.all([new Promise((resolve) => socket.on('close', resolve)), response.body.cancel()]);
  assert.equal(response.bodyUsed, true);
});

test('a redirected POST is sent once to each address', async (t) => {
  const seen = [];
  const { url } = await serve(t, async (req, res) => {
    seen.push(`${req.url} ${await text(req)}`);
    res.writeHead(req.url === '/old' ? 307 : 200, { location: '/new' }).end('done');
  });
  const response = await fetch(`${url}/old`, { method: 'POST', body: 'order' });
  assert.deepEqual([response.redirected, response.url, await response.text()], [true, `${url}/new`, 'done']);
  assert.deepEqual(seen, ['/old order', '/new order']);
});

test('a fetch leaves a resource entry', async (t) => {
  const response = await fetchOf(t, 'abc');
  await response.text();
  await sleep(1);
  const [{ initiatorType, encodedBodySize, responseStatus }] = performance.getEntriesByName(response.url);
  assert.deepEqual([initiatorType, encodedBodySize, responseStatus], ['fetch', 3, 200]);
});

test('a server may be silent for longer than a connection is kept idle', async (t) => {
  const { url } = await serve(t, (req, res) => {
    setTimeout(() => res.setHeader('Keep-Alive', 'timeout=3').end(req.url), req.url === '/slow' ? 1200 : 0);
  });
  for (const path of ['/quick', '/slow']) assert.equal(await (await fetch(url + path)).text(), path);
});
