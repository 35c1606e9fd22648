// Packs each folder of samples/ where it lies. Their npm dependencies are among the project's own.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { test } = require('node:test');
const { portOf } = require('./classic/helpers');
const { evpack, exec, makeTree } = require('./helpers');

async function packSample(name) {
  const output = path.join(makeTree(), 'app');
  const built = await evpack(['build', 'main.js', '-o', output], { cwd: path.join(__dirname, '../../samples', name) });
  assert.equal(built.code, 0, built.stderr);
  assert.doesNotMatch(built.stderr, /warning/);
  return (args = [], options = {}) => exec(output, args, { cwd: makeTree(), env: { PORT: '0' }, ...options });
}

// Gives a function that fetches a path's text.
async function serveSample(name, t) {
  const port = await portOf((await packSample(name))(), t);
  return async (url) => {
    const response = await new Promise((resolve, reject) => {
      http.get({ host: '127.0.0.1', port, path: url, agent: false }, resolve).on('error', reject);
    });
    return (await response.setEncoding('utf8').toArray()).join('');
  };
}

// One after another, these would outlast the test's time limit.
test('delayed-server holds many requests at once', async (t) => {
  const get = await serveSample('delayed-server', t);
  const answers = await Promise.all(Array.from({ length: 500 }, () => get('/')));
  assert.deepEqual(new Set(answers), new Set(['Hello World\n']));
});

test('game-lobby wakes everyone who waits when a player joins', async (t) => {
  const get = await serveSample('game-lobby', t);
  const waits = [get('/wait'), get('/wait')];
  while ((await get('/')) !== '{"waiting":2}');
  assert.equal(await get('/join?player=Zo%C3%AB'), '{"woken":2}');
  assert.deepEqual(await Promise.all(waits), ['{"joined":"Zoë"}', '{"joined":"Zoë"}']);
});

test('file-reads reads the same bytes both ways, and nothing else runs while it blocks', async () => {
  const { stdout } = await (await packSample('file-reads'))([__filename, __filename]);
  const bytes = 2 * fs.statSync(__filename).size;
  assert.match(stdout, new RegExp(`^blocking: ${bytes} bytes .* with 0 turns.*\nnon-blocking: ${bytes} bytes`));
});

test('worker-pool counts the primes', async () => {
  assert.equal((await (await packSample('worker-pool'))(['1000000'])).stdout, '78498 primes below 1000000\n');
});

test('express-site renders its template and serves its static file', async (t) => {
  const get = await serveSample('express-site', t);
  assert.match(await get('/?name=%3Cb%3E'), /<h1>Hello, &lt;b&gt;<\/h1>/);
  assert.match(await get('/style.css'), /font-family/);
});

test('word-count ranks the words of its input', async () => {
  const { stdout } = await (await packSample('word-count'))(['--top', '2'], { input: 'Öl a b öl B ÖL' });
  assert.equal(stdout, '3 öl\n2 b\n');
});
