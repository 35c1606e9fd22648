'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const Module = require('node:module');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { project } = require('./project');

test('files with a byte order mark, a shebang and CRLF load', async () => {
  const app = project({
    'a.js': '#!/usr/bin/env node\r\nexports.a = require("./b.json").b;\r\n',
    'b.json': '\ufeff{"b":1}\r\n',
    'c.mjs': '\ufeffexport { a } from "./a.js";\r\n',
  });
  assert.equal((await app.import('c.mjs')).a, 1);
});

test('a module that throws is forgotten, and runs again', () => {
  const app = project({
    'a.js': 'if (!module.parent.ready) { module.parent.ready = true; throw new Error("early"); }',
  });
  assert.throws(() => app.require('./a'), /early/);
  assert.deepEqual(app.require('./a'), {});
});

test('a replaced extension handler and fs.readFileSync change what is compiled', (t) => {
  const app = project({ 'a.conf': '', 'b.js': 'module.exports = 1' });
  Module._extensions['.conf'] = (loading, filename) => loading._compile('module.exports = "conf"', filename);
  t.after(() => delete Module._extensions['.conf']);
  assert.equal(app.require('./a'), 'conf');
  t.mock.method(fs, 'readFileSync', () => 'module.exports = 2');
  assert.equal(app.require('./b'), 2);
});

test('syntax tells an ES module from CommonJS', async () => {
  const app = project({ 'a.js': 'export default 1', 'b.js': 'const require = await 2;', 'c.js': 'let a b' });
  assert.deepEqual({ ...app.require('./a') }, { __esModule: true, default: 1 });
  assert.throws(() => app.require('./b'), { code: 'ERR_REQUIRE_ASYNC_MODULE' });
  assert.deepEqual(Object.keys(await app.import('b.js')), []);
  assert.throws(() => app.require('./c'), { name: 'SyntaxError', stack: /c\.js:1\nlet a b\n {6}\^/ });
});

test('require() refuses a cycle through an ES module', async () => {
  const app = project({ 'a.mjs': 'import "./b.cjs"', 'b.cjs': 'require("./c.mjs")', 'c.mjs': 'import "./a.mjs"' });
  await assert.rejects(app.import('a.mjs'), { code: 'ERR_REQUIRE_CYCLE_MODULE' });
});

test('the named exports of CommonJS include those that it passes on', async () => {
  const app = project({ 'a.cjs': 'module.exports = require("./b.cjs")', 'b.cjs': 'exports.b = 1' });
  assert.deepEqual(Object.keys(await app.import('a.cjs')), ['b', 'default', 'module.exports']);
});

test('JSON needs its attribute, and is shared with require()', async () => {
  const app = project({ 'a.json': '{}' });
  await assert.rejects(app.import('a.json'), { code: 'ERR_IMPORT_ATTRIBUTE_MISSING' });
  assert.equal((await app.import('a.json', { with: { type: 'json' } })).default, app.require('./a.json'));
});

test('a WebAssembly module imports and exports functions', async () => {
  const bytes = '0061736d010000000105016000017f020d01072e2f612e6d6a730166000007050101670000';
  const app = project({ 'a.mjs': 'export const f = () => 7', 'b.wasm': Buffer.from(bytes, 'hex') });
  assert.equal((await app.import('b.wasm')).g(), 7);
});

test("a builtin's named exports change only when they are synced", async (t) => {
  const app = project({ 'a.mjs': 'import { hostname } from "node:os"; export const read = () => hostname' });
  const { read } = await app.import('a.mjs');
  const original = os.hostname;
  t.mock.method(os, 'hostname');
  assert.equal(read(), original);
  Module.syncBuiltinESMExports();
  assert.equal(read(), os.hostname);
});

test('TypeScript runs with its lines and columns kept', async () => {
  const app = project({ 'a.ts': 'type T = 1;\nexport const e: Error = new Error();', 'b.cts': 'enum A {}' });
  assert.match((await app.import('a.ts')).e.stack, /a\.ts:2:25/);
  assert.throws(() => app.require('./b.cts'), { code: 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX' });
});

test('synchronous hooks serve both require() and import', async () => {
  const hooks = Module.registerHooks({
    resolve: (name, context, next) => (name.startsWith('v:') ? { url: name, shortCircuit: true } : next(name, context)),
    load: (url, context, next) =>
      url.startsWith('v:')
        ? { format: 'commonjs', source: `exports.url = "${url}"`, shortCircuit: true }
        : next(url, context),
  });
  assert.equal(require('v:a').url, 'v:a');
  assert.equal((await import('v:b')).url, 'v:b');
  hooks.deregister();
  assert.throws(() => require('v:c'), { code: 'MODULE_NOT_FOUND' });
});

test('a main ES module runs promise jobs before ticks, and exits with 13 if it never finishes', () => {
  const { status, stderr, stdout } = project({
    'main.mjs': `process.nextTick(console.log, 'tick'); Promise.resolve(import.meta.main).then(console.log);
      await new Promise(() => {});`,
  }).run(['main.mjs']);
  assert.deepEqual([status, stdout], [13, 'true\ntick\n']);
  assert.match(stderr, /unsettled top-level await at .*main\.mjs:2/);
});

test('code comes from --print and stdin, after the preloads', () => {
  const app = project({ 'a.cjs': 'globalThis.a = 1', 'b.mjs': 'globalThis.b = await 2' });
  assert.equal(app.run(['-r', './a.cjs', '--import', './b.mjs', '-p', 'a + b + path.sep']).stdout, '3/\n');
  assert.equal(app.run(['-p', 'typeof crypto.createHash']).stdout, 'function\n');
  assert.equal(app.run(['-'], { input: 'import { sep } from "path"; console.log(sep)' }).stdout, '/\n');
});

test('a source map moves the places in a stack', () => {
  const map = { version: 3, sources: ['original.ts'], names: [], mappings: 'AASA' };
  const app = project({
    'a.js': 'console.log(Error().stack)\n//# sourceMappingURL=a.map',
    'a.map': JSON.stringify(map),
  });
  assert.match(app.run(['--enable-source-maps', 'a.js']).stdout, /original\.ts:10:1\)/);
});

test('findPackageJSON finds the root of a package and the scope of a file', () => {
  const { directory } = project({ 'package.json': '{}', 'node_modules/p/package.json': '{}', 'lib/a.js': '' });
  assert.equal(Module.findPackageJSON('p', `${directory}/lib/a.js`), `${directory}/node_modules/p/package.json`);
  assert.equal(Module.findPackageJSON('./a.js', `${directory}/lib/a.js`), `${directory}/package.json`);
});

test('asynchronous hooks get their data, and their errors keep their code', () => {
  const { stdout, stderr } = project({
    'hooks.mjs': `let answer;
      export const initialize = async (data) => { answer = data; };
      export const load = async (url, context, next) =>
        url === 'v:a' ? { format: 'module', source: 'export default ' + answer, shortCircuit: true } : next(url);`,
    'main.mjs': `import { register } from 'node:module';
      register('./hooks.mjs', import.meta.url, { data: 42 });
      console.log((await import('v:a')).default, await import('./absent.mjs').catch((error) => error.code));`,
  }).run(['main.mjs']);
  assert.equal(stdout, '42 ERR_MODULE_NOT_FOUND\n', stderr);
});

test('createRequire refuses a file URL with a host', () => {
  assert.throws(() => Module.createRequire('file://host/a.js'), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.equal(Module.createRequire('file://localhost/a/b.js').resolve.paths('./c')[0], '/a');
});

test('the source map of generated code applies when it is asked for', (t) => {
  t.after(() => Module.setSourceMapsSupport(false));
  Module.setSourceMapsSupport(true, { generatedCode: true });
  const map = btoa(JSON.stringify({ version: 3, sources: ['original.ts'], names: [], mappings: 'AASA' }));
  const comments = [`sourceMappingURL=data:application/json;base64,${map}`, 'sourceURL=file:///made/generated.js'];
  // biome-ignore lint/security/noGlobalEval: it is the subject
  const { stack } = eval(['new Error()', ...comments].join('\n//# '));
  assert.match(stack, /at eval \(\/made\/original\.ts:10:1\)/);
});

test('a failed import names what require() would have found', async () => {
  const app = project({ 'a.js': '', 'b#/index.js': '', 'node_modules/p/sub/index.js': '' });
  const hints = { './a': './a.js', './b#': './b%23/index.js', 'p/sub': 'p/sub/index.js' };
  for (const [index, [specifier, hint]] of Object.entries(hints).entries()) {
    fs.writeFileSync(path.join(app.directory, `${index}.mjs`), `import '${specifier}'`);
    await assert.rejects(app.import(`${index}.mjs`), ({ message }) => message.endsWith(`mean to import "${hint}"?`));
  }
});

test('a cycle through require() names the import that closes it', () => {
  const app = project({ 'a.mjs': 'import "./b.cjs"', 'b.cjs': 'require("./a.mjs")' });
  assert.throws(
    () => app.require('./b.cjs'),
    /Cannot import CommonJS Module \.\/b\.cjs in a cycle\. \(from .*a\.mjs\)/,
  );
});

test('the top-level await that stops a require() is shown on request', () => {
  const app = project({ 'a.mjs': 'async () => { await 1 };\n  await 2;', 'main.js': 'require("./a.mjs")' });
  const { stderr } = app.run(['--experimental-print-required-tla', 'main.js']);
  assert.match(stderr, /a\.mjs:2\n\n {2}await 2;\n {2}\^/);
  assert.doesNotMatch(stderr, /a\.mjs:1/);
});

test('a source-phase import gives a WebAssembly module without its imports', async () => {
  const importsMissing = Buffer.from('0061736d01000000010401600000020701016d01660000', 'hex');
  const app = project({
    'a.wasm': importsMissing,
    'a.mjs': 'import source a from "./a.wasm"; export const both = [a, await import.source("./a.wasm")];',
    'b.mjs': 'import source a from "./a.mjs";',
  });
  const [first, second] = (await app.import('a.mjs')).both;
  assert.ok(first instanceof WebAssembly.Module && first === second);
  await assert.rejects(app.import('b.mjs'), SyntaxError);
});

test('deprecated ways of resolving warn', () => {
  const app = project({
    'node_modules/p/package.json': '{ "type": "module", "main": "main" }',
    'node_modules/p/main.js': '',
    'node_modules/q/package.json': '{ "exports": { "./*": "./*" } }',
    'node_modules/q/a/b.js': '',
    'main.mjs': 'import "p"; import "q/a//b.js";',
  });
  assert.deepEqual(app.run(['main.mjs']).stderr.match(/DEP\d+/g), ['DEP0151', 'DEP0166']);
});

test('a package map stands in for node_modules', () => {
  const packages = { app: { url: './app', dependencies: { p: 'two' } }, two: { url: './store/2' } };
  const app = project({
    'map.json': JSON.stringify({ packages }),
    'store/2/index.js': 'module.exports = 2',
    'app/main.js': 'import("p").then((p) => console.log(p.default, require("p")))',
  });
  assert.equal(app.run(['--experimental-package-map=map.json', 'app/main.js']).stdout, '2 2\n');
});

test('a named import of a builtin is the original, even one that is made on first use', () => {
  const app = project({
    'patch.mjs': 'import c from "crypto"; c.hash = c.randomUUID; c.randomUUID = function patched() {};',
    'main.mjs':
      'import "./patch.mjs"; import { hash, randomUUID } from "crypto"; console.log(hash.name, randomUUID.name)',
  });
  assert.equal(app.run(['main.mjs']).stdout, 'hash randomUUID\n');
});

test('the compile cache is used by the next run, and never for changed source', () => {
  const app = project({ 'main.js': 'import("./b.mjs"); console.log(1)', 'b.mjs': 'console.log("b")' });
  const run = () => app.run(['main.js'], { env: { NODE_COMPILE_CACHE: 'cache', NODE_DEBUG_NATIVE: 'COMPILE_CACHE' } });
  assert.equal(run().stderr.match(/was accepted/g), null);
  assert.equal(run().stderr.match(/was accepted/g).length, 2);
  fs.writeFileSync(path.join(app.directory, 'main.js'), 'import("./b.mjs"); console.log(2)');
  assert.equal(run().stdout, '2\nb\n');
  for (const entry of fs.readdirSync(path.join(app.directory, 'cache'), { recursive: true, withFileTypes: true })) {
    if (entry.isFile()) fs.truncateSync(path.join(entry.parentPath, entry.name), 100);
  }
  assert.equal(run().stdout, '2\nb\n');
});

test('Module._readPackage gives the fields that resolution uses', () => {
  const { directory } = project({ 'package.json': '\ufeff{ "name": "a", "main": "b.js", "version": "1.0.0" }' });
  const pjsonPath = path.join(directory, 'package.json');
  assert.deepEqual(
    { ...Module._readPackage(directory) },
    { name: 'a', main: 'b.js', type: 'none', exports: undefined, imports: undefined, exists: true, pjsonPath },
  );
  assert.equal(Module._readPackage(path.join(directory, 'absent')).exists, false);
});

test('require() follows a replaced Module._readPackage', () => {
  const app = project({
    'main.js': `const Module = require('module');
      const original = Module._readPackage;
      Module._readPackage = (folder) => {
        if (folder.endsWith('by-main')) return { exists: true, main: 'chosen.js', pjsonPath: folder + '/package.json' };
        if (folder.endsWith('by-exports')) return { exists: true, exports: './chosen.js', pjsonPath: folder + '/package.json' };
        return original(folder);
      };
      console.log(require('./by-main'), require('by-exports'), require('./plain'));`,
    'by-main/index.js': 'module.exports = "index"',
    'by-main/chosen.js': 'module.exports = 1',
    'node_modules/by-exports/index.js': 'module.exports = "index"',
    'node_modules/by-exports/chosen.js': 'module.exports = 2',
    'plain/package.json': '{ "main": "start.js" }',
    'plain/start.js': 'module.exports = 3',
  });
  const { stdout, stderr } = app.run(['main.js']);
  assert.equal(stdout, '1 2 3\n');
  assert.match(stderr, /ExperimentalWarning: Module._readPackage/);
});

test('import() finds what the same module has imported statically, though the file is gone', () => {
  const app = project({
    'main.mjs': `import * as first from './gone.mjs'; import { rmSync } from 'node:fs';
      rmSync(new URL('gone.mjs', import.meta.url));
      console.log((await import('./gone.mjs')) === first);`,
    'gone.mjs': '',
  });
  assert.equal(app.run(['main.mjs']).stdout, 'true\n');
});

test('import follows a "main" that is an absolute path', () => {
  const target = project({ 'far.js': 'console.log("far")' });
  const app = project({ 'node_modules/near/package.json': JSON.stringify({ main: `${target.directory}/far.js` }) });
  assert.equal(app.run(['--input-type=module', '-e', 'import "near"']).stdout, 'far\n');
});

test('a package.json that may not be read is an error, and is not passed over', () => {
  const app = project({
    'node_modules/closed/package.json': '{ "main": "real.js" }',
    'node_modules/closed/index.js': 'console.log("decoy")',
  });
  for (const folder of [app.directory, path.dirname(app.directory)]) fs.chmodSync(folder, 0o755);
  fs.chmodSync(`${app.directory}/node_modules/closed/package.json`, 0);
  const { stdout, stderr } = app.run(['-e', 'if (process.getuid() === 0) process.setuid(65534); require("closed")']);
  assert.equal(stdout, '');
  assert.match(stderr, /Cannot read package config .*closed\/package\.json/);
});

test('import knows WebAssembly without an extension by its first bytes', async () => {
  const app = project({ empty: '\0asm\x01\0\0\0' });
  assert.deepEqual(Object.keys(await app.import('empty')), []);
});

test('with --no-require-module, only the entry is an ES module by its syntax', () => {
  const app = project({ 'a.js': 'export {}; console.log("ran")' });
  assert.equal(app.run(['--no-require-module', 'a.js']).stdout, 'ran\n');
  assert.match(
    app.run(['--no-require-module', '-e', 'require("./a")']).stderr,
    /SyntaxError: Unexpected token 'export'/,
  );
});

test('import() works after the iterator of arrays has been deleted', () => {
  const app = project({
    'a.mjs': 'import { join } from "node:path"; import { name } from "./b.cjs"; export default join("a", name);',
    'b.cjs': 'exports.name = "b";',
    'main.js': `const prototype = Object.getPrototypeOf([].values()), { next } = prototype;
      delete Array.prototype[Symbol.iterator];
      delete prototype.next;
      import('./a.mjs').then((a) => {
        const wasGone = !(Symbol.iterator in []);
        Array.prototype[Symbol.iterator] = [].values;
        prototype.next = next;
        console.log(a.default, wasGone);
      });`,
  });
  assert.equal(app.run(['main.js']).stdout, 'a/b true\n');
});

test('the error of require() for a module that waits lists the places', () => {
  const app = project({ 'a.mjs': 'const f = async () => await 1;\r\n  await f();\r\n' });
  const code = 'try { require("./a.mjs") } catch (error) { JSON.stringify(error.topLevelAwaitLocations) }';
  const [{ url, ...place }, ...others] = JSON.parse(app.run(['--experimental-print-required-tla', '-p', code]).stdout);
  assert.match(url, /^file:.*a\.mjs$/);
  assert.deepEqual([place, others], [{ line: 2, column: 3, sourceLine: '  await f();' }, []]);
});

test('TypeScript that has been stripped is named by its URL, and -e says why an enum cannot run', () => {
  const app = project({ 'a.cts': 'const stack: string = new Error().stack; console.log(stack);' });
  assert.match(app.run(['a.cts']).stdout, /\(file:\/\/\/.*a\.cts:1:23\)/);
  assert.match(app.run(['-e', 'enum E {}']).stderr, /^\[eval\]:1\n.*\n\^+\n.*enum is not supported.*\n\nSyntaxError: /);
});

test('a mapped frame takes its name from the call, where the map has none for the function', () => {
  const map = { version: 3, sources: ['a.src.js'], names: ['longName'], mappings: 'AAAA;AACAA' };
  const comment = `//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`;
  const app = project({ 'a.js': `function n() { console.log(new Error().stack); }\nn();\n${comment}` });
  assert.match(app.run(['--enable-source-maps', 'a.js']).stdout, /^Error\n {4}at longName \(.*a\.src\.js:1:1\)/);
});
