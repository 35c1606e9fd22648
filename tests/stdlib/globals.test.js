'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const { test } = require('node:test');

test('Temporal loads on first use, whichever way it is reached', () => {
  assert.equal(String(new Date(0).toTemporalInstant()), '1970-01-01T00:00:00Z');
  assert.equal(Temporal.Duration.from({ hours: 2 }).total('minutes'), 120);
});

test("a storage's items are strings, and also its properties", () => {
  sessionStorage.a = 1;
  sessionStorage.setItem('key', '\ud800');
  assert.deepEqual([sessionStorage.getItem('a'), sessionStorage.getItem('key')], ['1', '\ud800']);
  assert.deepEqual([Object.keys(sessionStorage), sessionStorage.length], [['a'], 2]);
  assert.throws(() => sessionStorage.setItem('a', 'x'.repeat(6e6)), { name: 'QuotaExceededError' });
  assert.equal(sessionStorage.a, '1');
  delete sessionStorage.a;
  assert.equal(sessionStorage.getItem('a'), null);
});

test('localStorage lasts from one launch to the next', (t) => {
  const folder = fs.mkdtempSync(`${os.tmpdir()}/storage-`);
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const args = [`--localstorage-file=${folder}/db`, '-p', "localStorage.runs = (localStorage.runs ?? '') + 'x'"];
  execFileSync(process.execPath, args);
  assert.equal(String(execFileSync(process.execPath, args)), 'xx\n');
});

test("localStorage's quota counts what another process has stored meanwhile", (t) => {
  const folder = fs.mkdtempSync(`${os.tmpdir()}/storage-`);
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const code = `localStorage.small = 1;
    require('child_process').execFileSync(process.execPath, [process.execArgv[0], '-e', "localStorage.a = 'x'.repeat(3e6)"]);
    try { localStorage.b = 'x'.repeat(3e6); } catch (error) { console.log(error.name); }`;
  const printed = execFileSync(process.execPath, [`--localstorage-file=${folder}/db`, '-e', code]);
  assert.equal(String(printed), 'QuotaExceededError\n');
});

test('WebAssembly compiles from a response of its own type only', async () => {
  const empty = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
  const response = new Response(empty, { headers: { 'content-type': 'application/wasm' } });
  assert.ok((await WebAssembly.instantiateStreaming(response)).instance instanceof WebAssembly.Instance);
  await assert.rejects(WebAssembly.compileStreaming(new Response(empty)), { code: 'ERR_WEBASSEMBLY_RESPONSE' });
});

const printed = (code) => execFileSync(process.execPath, ['-e', code], { encoding: 'utf8', timeout: 30_000 });

test('an enumerable addition to Object.prototype is not taken for an option', () => {
  const code = `
    Object.prototype.extend = () => {};
    require('fs').promises.cp('/no/such/file', '/no/such/copy').catch((error) => console.log(error.code));`;
  assert.equal(printed(code), 'ENOENT\n');
});

test("replacing the global Promise leaves the modules' own promises alone", () => {
  const code = `
    globalThis.Promise = class {};
    require('util').promisify(require('child_process').exec)('echo hi').then(({ stdout }) => console.log(stdout.trim()));`;
  assert.equal(printed(code), 'hi\n');
});

test('native classes refuse a wrong receiver, and a call without new', () => {
  assert.throws(() => URLPattern.prototype.test.call({}), { message: 'Illegal invocation' });
  assert.throws(() => Reflect.get(CompressionStream.prototype, 'readable', {}), /private member/);
  assert.throws(() => require('node:sqlite').DatabaseSync(':memory:'), { code: 'ERR_CONSTRUCT_CALL_REQUIRED' });
});
