'use strict';
const assert = require('node:assert/strict');
const { execSync } = require('node:child_process');
const { test } = require('node:test');
const { project } = require('./project');

const app = project({
  'main.js': 'require("./b")',
  'b.js': '',
  'first.env': 'A=first\r\nB=first\r\nexport NODE_OPTIONS="--stack-trace-limit=3 --expose-gc"\r\n',
  'second.env': 'A=second # a comment\n',
});

test('--v8-options lists the flags of the engine', () => {
  const { status, stdout } = app.run(['--v8-options']);
  assert.equal(status, 0);
  assert.match(stdout, /^ {2}--expose-gc \(/m);
});

test('a later --env-file wins, the environment wins over both, and NODE_OPTIONS in one applies', () => {
  const code = '[process.env.A, process.env.B, Error.stackTraceLimit, typeof gc].join()';
  const { stdout } = app.run(['--env-file=first.env', '--env-file', 'second.env', '-p', code], { env: { B: 'given' } });
  assert.equal(stdout, 'second,given,3,function\n');
});

test('--env-file reads a pipe', () => {
  const command = `echo A=piped | "${process.execPath}" --env-file=/dev/stdin -p process.env.A`;
  assert.equal(`${execSync(command)}`, 'piped\n');
});

test('NODE_OPTIONS refuses what belongs on the command line, and an open quote', () => {
  for (const [NODE_OPTIONS, message] of [
    ['--eval=1', /--eval= is not allowed in NODE_OPTIONS/],
    ['-v', /-v is not allowed in NODE_OPTIONS/],
    ['--title="a', /unterminated string/],
    ['--require', /--require requires an argument/],
  ]) {
    const { status, stderr } = app.run(['main.js'], { env: { NODE_OPTIONS } });
    assert.equal(status, 9);
    assert.match(stderr, message);
  }
});

test('the command line undoes a switch of NODE_OPTIONS', () => {
  const env = { NODE_OPTIONS: '--no-deprecation' };
  assert.equal(app.run(['--deprecation', '-p', 'Boolean(process.noDeprecation)'], { env }).stdout, 'false\n');
});

test('NODE_DEBUG=module logs each require()', () => {
  assert.match(app.run(['main.js'], { env: { NODE_DEBUG: 'module' } }).stderr, /^MODULE \d+: .*REQUEST \.\/b parent/m);
});

test('options that need or exclude another are refused', () => {
  for (const [option, words] of [
    ['--heap-prof-dir=a', '--heap-prof-dir must be used with --heap-prof'],
    ['--cpu-prof-interval=5', '--cpu-prof-interval must be used with --cpu-prof'],
    ['--use-openssl-ca --use-system-ca', 'can be used, not both'],
    ['--use-largepages=maybe', 'invalid value for --use-largepages'],
  ]) {
    const { status, stderr } = app.run([...option.split(' '), 'b.js']);
    assert.deepEqual([status, stderr.includes(words)], [9, true], option);
  }
});

test('--frozen-intrinsics freezes the language, and its heirs can still override it', () => {
  const code = `class Failure extends Error { constructor() { super(); this.name = 'Failure'; } }
    const hidden = [[].values(), async () => {}, new Uint8Array(0).constructor].map(Object.getPrototypeOf);
    const isFrozen = [Array.prototype, Object, Math, JSON, console, ...hidden].every(Object.isFrozen);
    console.group(); console.time(); console.countReset(); console.groupEnd();
    let error; try { Array.prototype.map = null; } catch (thrown) { error = thrown; }
    fetch('data:,text').then((response) => response.text()).then((text) =>
      console.log(isFrozen, error.name, new Failure().name, text, require('util').inspect(new URL('a:b').href)));`;
  assert.equal(app.run(['--frozen-intrinsics', '-e', code]).stdout, "true TypeError Failure text 'a:b'\n");
});

test('--disable-proto holds in the contexts of vm', () => {
  const code = 'vm.runInNewContext("try { typeof ({}).__proto__ } catch (error) { error.code }")';
  assert.equal(app.run(['--disable-proto=delete', '-p', code]).stdout, 'undefined\n');
  assert.equal(app.run(['--disable-proto=throw', '-p', code]).stdout, 'ERR_PROTO_ACCESS\n');
});

test('--eval takes an ES module in TypeScript', () => {
  assert.equal(
    app.run(['-e', 'import os from "os"; const end: string = os.EOL; console.log(end.length)']).stdout,
    '1\n',
  );
});

test('the callbacks of a FinalizationRegistry that are due run before the process ends', () => {
  const code = 'globalThis.kept = new FinalizationRegistry(console.log); kept.register({}, "gone"); setImmediate(gc)';
  assert.equal(app.run(['--expose-gc', '-e', code]).stdout, 'gone\n');
});

test('--enable-source-maps applies to named eval code', () => {
  const map = btoa(JSON.stringify({ version: 3, sources: ['/original.ts'], names: [], mappings: 'AAAA' }));
  const source = `throw new Error()\n//# sourceURL=made.js\n//# sourceMappingURL=data:application/json;base64,${map}`;
  const { stderr } = project({ 'main.js': `eval(${JSON.stringify(source)})` }).run(['--enable-source-maps', 'main.js']);
  assert.match(stderr, /at .*\/original\.ts:1:1/);
});

test('--trace-env names each access, and no value', () => {
  const code = 'process.env.TRACED = "hush"; process.env.TRACED; "TRACED" in process.env; delete process.env.TRACED';
  const { stderr } = app.run(['--trace-env', '-e', code]);
  assert.deepEqual(stderr.match(/\w+(?= "TRACED")/g), ['set', 'get', 'query', 'delete']);
  assert.doesNotMatch(stderr, /hush/);
});

test('--trace-promises tells where promises are made and resolved', () => {
  const { stderr } = project({ 'main.js': 'Promise.resolve().then(() => {})' }).run(['--trace-promises', 'main.js']);
  assert.match(stderr, /\] resolved promise #(\d+)\n +at .*main\.js:1:9\n.*\] promise #\1 created promise #\d+\n/s);
});

test('--trace-require-module can leave packages out', () => {
  const mixed = project({
    'main.js': 'require("./own.mjs"); require("package")',
    'own.mjs': '',
    'node_modules/package/index.js': 'require("./inner.mjs")',
    'node_modules/package/inner.mjs': '',
  });
  const traced = (mode) => mixed.run([`--trace-require-module=${mode}`, 'main.js']).stderr.match(/\w+(?=\.mjs using)/g);
  assert.equal(traced('all')[0], 'own');
  assert.deepEqual(traced('no-node-modules'), ['own']);
});

test('--no-experimental-sqlite hides the module', () => {
  assert.match(
    app.run(['--no-experimental-sqlite', '-e', 'require("node:sqlite")']).stderr,
    /ERR_UNKNOWN_BUILTIN_MODULE/,
  );
});

test('NODE_PRESERVE_SYMLINKS and NODE_PENDING_DEPRECATION act as their options, in a worker too', () => {
  const linked = project({ 'real.js': 'console.log(require("path").basename(__filename))' });
  require('node:fs').symlinkSync('real.js', `${linked.directory}/link.js`);
  const env = { NODE_PRESERVE_SYMLINKS: '1' };
  assert.equal(linked.run(['-e', 'require("./link.js")'], { env }).stdout, 'link.js\n');
  const inWorker = `new worker_threads.Worker('require("./link.js")', { eval: true, env: ${JSON.stringify(env)} })`;
  assert.equal(linked.run(['-e', inWorker]).stdout, 'link.js\n');
  assert.equal(linked.run(['link.js'], { env: { NODE_PRESERVE_SYMLINKS_MAIN: '1' } }).stdout, 'link.js\n');
  assert.match(app.run(['-e', 'process.binding("uv")'], { env: { NODE_PENDING_DEPRECATION: '1' } }).stderr, /DEP0111/);
});

test('an experimental option that Node does not have is refused', () => {
  for (const option of ['--experimental-vm-module', '--no-experimental-nothing', '--experimental-transform-types']) {
    for (const { status, stderr } of [
      app.run([option, 'b.js']),
      app.run(['b.js'], { env: { NODE_OPTIONS: option } }),
    ]) {
      assert.deepEqual([status, stderr.includes(option)], [9, true], option);
    }
  }
  assert.equal(app.run(['--experimental-fetch', '--experimental_vm_modules', 'b.js']).status, 0);
  assert.ok(process.allowedNodeEnvironmentFlags.has('--experimental-vm-modules'));
});

test('--require loads an absolute path when the working directory is gone', () => {
  const command = `mkdir gone; cd gone; rmdir ../gone; "${process.execPath}" -r "${app.directory}/b.js" -p 1`;
  assert.equal(`${execSync(command, { cwd: app.directory })}`, '1\n');
});

test('--secure-heap holds private keys, and its sizes are powers of two', () => {
  const code = `const before = require('crypto').secureHeapUsed(), key = require('crypto').createECDH('prime256v1');
    key.generateKeys(); [before.total, before.min, before.used, require('crypto').secureHeapUsed().used > 0].join()`;
  assert.equal(app.run(['--secure-heap=32768', '--secure-heap-min=8', '-p', code]).stdout, '32768,8,0,true\n');
  const { status, stderr } = app.run(['--secure-heap=1000', 'b.js']);
  assert.equal(status, 9);
  assert.match(stderr, /--secure-heap must be a power of 2/);
});

test('an option that would protect nothing ends the process', () => {
  const outcomes = [
    ['--allow-fs-read=/', 1, /--permission is required/],
    ['--security-revert=CVE-0', 12, /unknown CVE \[CVE-0\]/],
    ['--debug', 9, /use `node --inspect`/],
  ];
  for (const [option, code, words] of outcomes) {
    const { status, stderr } = app.run([option, 'b.js']);
    assert.equal(status, code, option);
    assert.match(stderr, words);
  }
});

test('--max-old-space-size-percentage wins over a size that follows it', () => {
  const limit = (...options) => app.run([...options, '-p', 'v8.getHeapStatistics().heap_size_limit']).stdout;
  const share = '--max-old-space-size-percentage=1';
  assert.equal(limit(share, '--max-old-space-size=3001'), limit(share));
});

test('--help has colours only where they are wanted', () => {
  const [coloured, plain] = ['1', '0'].map((level) => app.run(['--help'], { env: { FORCE_COLOR: level } }).stdout);
  assert.notEqual(coloured, plain);
  assert.equal(require('node:util').stripVTControlCharacters(coloured), plain);
});

test('--trace-sync-io names the blocking calls that come after the start', () => {
  const { stderr } = app.run(['--trace-sync-io', '-e', 'fs.existsSync("."); setImmediate(() => fs.readdirSync("."))']);
  assert.match(stderr, /WARNING: Detected use of sync API\n {4}at readdirSync/);
  assert.doesNotMatch(stderr, /existsSync/);
});

test('the time of each require() goes to NODE_DEBUG and to the trace log', () => {
  const env = { NODE_DEBUG: 'module_timer' };
  const { stderr } = app.run(['--trace-event-categories=node.module_timer', 'main.js'], { env });
  assert.match(stderr, /^MODULE_TIMER \d+:? \[.*\] \[\.\/b\]: [\d.]+ms$/m);
  const { traceEvents } = JSON.parse(require('node:fs').readFileSync(`${app.directory}/node_trace.1.log`));
  assert.deepEqual(
    traceEvents.filter(({ name }) => name === "require('./b')").map(({ ph }) => ph),
    ['b', 'e'],
  );
});
