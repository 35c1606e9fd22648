const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { EVPACK, evpack, makeTree, pack } = require('./helpers');

const packed = pack({
  'main.js': "require('@acme/kit'); throw new Error('inspect must not run this');",
  'node_modules/@acme/kit/index.js': '',
  'node_modules/@acme/kit/package.json': '{"name": "@acme/kit", "version": "1.2.3", "license": "MIT"}',
  'node_modules/@acme/kit/LICENSE.md': 'The terms of the kit.',
});
const inspect = async (...args) => (await evpack(['inspect', (await packed).path, ...args])).stdout;

test('the overview has the versions, the flavour and the space by package', async () => {
  const text = await inspect();
  assert.match(text, /^Version +evpack [\d.]+, payload format 1, V8 \d+/m);
  assert.match(text, /^Flavour +static$/m);
  assert.match(text, /^ {2}@acme\/kit@1.2.3 +\d+ B +█+$/m);
});

test('the parts add up to the size of the file', async () => {
  const { parts } = JSON.parse(await inspect('--json'));
  assert.equal(
    Object.values(parts).reduce((sum, size) => sum + size),
    fs.statSync((await packed).path).size,
  );
});

test('--files lists what is embedded', async () => {
  assert.match(await inspect('--files'), /^ +0 {2}node_modules\/@acme\/kit\/index.js$/m);
});

test("--sbom and --licenses cover the packages and the runtime's libraries", async () => {
  const { bomFormat, components } = JSON.parse(await inspect('--sbom'));
  assert.equal(bomFormat, 'CycloneDX');
  assert.equal(components.find(({ name }) => name === '@acme/kit').purl, 'pkg:npm/%40acme/kit@1.2.3');
  assert.match(components.find(({ name }) => name === 'libuv').version, /^\d+\.\d+\.\d+$/);
  const notices = await inspect('--licenses');
  assert.match(notices, /@acme\/kit 1.2.3 \(MIT\)\n\nThe terms of the kit./);
  assert.match(notices, /the V8 project authors/);
});

test('a file that is no whole app is refused', async () => {
  const bytes = fs.readFileSync((await packed).path);
  const cwd = makeTree({ text: 'hello', empty: '', cut: bytes.subarray(0, bytes.length - 100_000) });
  for (const file of ['text', 'empty', 'cut', 'gone', '.', EVPACK, process.execPath]) {
    const { code, stderr } = await evpack(['inspect', path.resolve(cwd, file)]);
    assert.match(stderr, /cannot inspect this file/, file);
    assert.equal(code, 1);
  }
});
