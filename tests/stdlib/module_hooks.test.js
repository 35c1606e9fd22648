'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { project } = require('./project');

const REGISTER = 'import { register } from "node:module";';

test('hooks run newest first, and earlier ones load later ones', () => {
  const suffix = (mark) =>
    `export const load = async (url, context, next) => url.endsWith('.txt') ? { format: 'module', source: (await next(url, { format: 'module' })).source + ' + "${mark}"' } : next(url);`;
  const app = project({
    'first.mjs': `${suffix(1)} export const resolve = (name, context, next) => next(name.replace('alias:', './'));`,
    'second.mjs': suffix(2),
    'a.txt': 'export default "0"',
    'main.mjs': `${REGISTER} register('./first.mjs', import.meta.url); register('alias:second.mjs', import.meta.url);
      console.log((await import('./a.txt')).default);`,
  });
  assert.equal(app.run(['main.mjs']).stdout, '012\n');
});

test('a hook can wait for an answer from the main thread', () => {
  const app = project({
    'hooks.mjs': `import { once } from 'node:events';
      let port;
      export const initialize = (given) => { port = given; };
      export async function load(url, context, next) {
        if (!url.startsWith('ask:')) return next(url);
        port.postMessage(url);
        return { format: 'module', source: (await once(port, 'message'))[0], shortCircuit: true };
      }`,
    'main.mjs': `${REGISTER} const { port1, port2 } = new MessageChannel();
      register('./hooks.mjs', import.meta.url, { data: port2, transferList: [port2] });
      port1.once('message', (url) => port1.postMessage('export default "' + url + '"'));
      console.log((await import('ask:me')).default);`,
  });
  assert.equal(app.run(['main.mjs']).stdout, 'ask:me\n');
});

test('a hook that never settles leaves its import pending, and fails a call that blocks', () => {
  const app = project({
    'hooks.mjs':
      'export const resolve = (name, context, next) => (name === "never" ? new Promise(() => {}) : next(name));',
    'main.mjs': `try { import.meta.resolve('never'); } catch ({ code }) { console.log(code); }
      console.log((await Promise.race([import('never'), import('node:path')])).sep);
      await import('never');`,
  });
  const { status, stdout } = app.run(['--loader', './hooks.mjs', 'main.mjs']);
  assert.deepEqual([status, stdout], [13, 'ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED\n/\n']);
});

test('a hook that breaks the chain is named, and one that exits ends the program', () => {
  const app = project({
    'broken.mjs': 'export const resolve = (url) => ({ url });',
    'exits.mjs': 'export const load = () => process.exit(42);',
    'main.mjs': '',
  });
  assert.match(app.run(['--loader=./broken.mjs', 'main.mjs']).stderr, /CHAIN_INCOMPLETE.*broken\.mjs 'resolve'/);
  assert.equal(app.run(['--loader=./exits.mjs', 'main.mjs']).status, 42);
});

test('CommonJS whose source an asynchronous hook gives sends its require() through the hooks', () => {
  const app = project({
    'hooks.mjs': `import fs from 'node:fs';
      export const load = (url) => ({ format: 'commonjs', shortCircuit: true, source: fs.readFileSync(new URL(url), 'utf8').replace('old', 'new') });`,
    'b.js': 'module.exports = "old"',
    'main.js': 'console.log(require("./b"), require.main === module)',
  });
  assert.equal(app.run(['--loader=./hooks.mjs', 'main.js']).stdout, 'new true\n');
});

test('synchronous hooks replace a builtin, and see it loaded once', () => {
  const app = project({
    'main.mjs': `import { createRequire, registerHooks } from 'node:module';
      const seen = [];
      registerHooks({
        load(url, context, next) {
          seen.push(url);
          return url === 'node:zlib' ? { format: 'commonjs', source: 'exports.fake = 1', shortCircuit: true } : next(url);
        },
      });
      await import('os'); await import('node:os');
      console.log(createRequire(import.meta.url)('zlib').fake, seen.join());`,
  });
  assert.equal(app.run(['main.mjs']).stdout, '1 node:os,node:zlib\n');
});

test('a resolve hook sees the query of the URL that require() comes from', () => {
  const app = project({
    'a.js': 'require("os")',
    'main.mjs': `import { createRequire, registerHooks } from 'node:module';
      registerHooks({ resolve(name, context, next) {
        console.log(new URL(context.parentURL).search);
        return { url: next(name).url + (name === './a.js' ? '?inner' : '') };
      } });
      createRequire(import.meta.url + '?outer')('./a.js');`,
  });
  assert.equal(app.run(['main.mjs']).stdout, '?outer\n?inner\n');
});

test("the hooks' thread has coverage, and no import.meta.resolve", () => {
  const app = project({
    'hooks.mjs': 'export const initialize = () => process._rawDebug(typeof import.meta.resolve);',
    'main.mjs': `${REGISTER} register('./hooks.mjs', import.meta.url);`,
  });
  assert.equal(app.run(['--no-warnings', 'main.mjs'], { env: { NODE_V8_COVERAGE: 'counts' } }).stderr, 'undefined\n');
  const names = require('node:fs').readdirSync(`${app.directory}/counts`);
  const scripts = names.flatMap((name) => app.require(`./counts/${name}`).result);
  const { functions } = scripts.find(({ url }) => url.endsWith('/hooks.mjs'));
  assert.equal(functions.find(({ functionName }) => functionName === 'initialize').ranges[0].count, 1);
});

test('a hook may give the text format without its option', () => {
  const app = project({
    'a.txt': 'words',
    'main.mjs': `import { registerHooks } from 'node:module';
      registerHooks({ load: (url, context, next) => next(url, { format: 'text' }) });
      console.log((await import('./a.txt', { with: { type: 'text' } })).default);`,
  });
  assert.equal(app.run(['main.mjs']).stdout, 'words\n');
});
