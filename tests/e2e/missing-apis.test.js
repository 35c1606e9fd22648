const assert = require('node:assert/strict');
const { test } = require('node:test');
const { build } = require('./helpers');

async function warnings(files) {
  const { code, stderr } = await build(files);
  assert.equal(code, 0, stderr);
  return Array.from(stderr.matchAll(/^(\S+:\d+):\d+: warning: (\S+) is not available/gm), (it) => `${it[1]} ${it[2]}`);
}

test('a call of a missing API is reported with its file and line', async () => {
  const main = `const { Session } = require('node:inspector');
    const session = new Session();
    exports.start = () => session.connect();
    exports.debug = () => require('inspector').open();`;
  assert.deepEqual(await warnings({ 'main.js': main }), [
    'main.js:3 inspector.Session.prototype.connect()',
    'main.js:4 inspector.open()',
  ]);
});

test('each form of import is followed', async () => {
  const main = `import whole from 'inspector'; import * as promises from 'node:inspector/promises'; import { open as debug } from 'inspector';
    export const a = () => whole.Network.dataSent();
    export const b = () => promises.open();
    export const c = () => debug();`;
  assert.deepEqual(await warnings({ 'main.mjs': main }), [
    'main.mjs:2 inspector.Network.dataSent()',
    'main.mjs:3 inspector/promises.open()',
    'main.mjs:4 inspector.open()',
  ]);
});

test('a probe, a try block, a namesake and a package are not reported', async () => {
  const main = `const inspector = require('inspector');
    console.log(typeof inspector.open, inspector.url());
    try { inspector.open(); } catch {}
    ((inspector) => inspector.open())({ open() {} });
    require('probe').open();`;
  const files = { 'main.js': main, 'node_modules/probe/index.js': "exports.open = () => require('inspector').open();" };
  assert.deepEqual(await warnings(files), []);
});
