// A worker that the build foresees boots a snapshot of its own modules, which shows only as speed.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { pack } = require('./helpers');

const TRACE = { EVPACK_TRACE: 'startup' };

// Gives what the app prints, the workers' snapshots that it boots, and the app's sources that it reads.
async function trace(app, { env, ...launch } = {}) {
  const { stdout, stderr, code } = await app.run({ env: { ...TRACE, ...env }, ...launch });
  assert.equal(code, 0, stderr);
  const all = (pattern) => Array.from(stderr.matchAll(pattern), (match) => match[1]);
  return { stdout, booted: all(/worker boots snapshot\/worker\/(\S+)/g), read: all(/source read: (?!js\/)(\S+)/g) };
}

// Only a launch with an argument starts the worker, so no rehearsal does.
const FILES = {
  'main.js': `const fs = require('fs'), threads = require('worker_threads');
    if (process.argv[2]) {
      const { change, watch, ...options } = JSON.parse(process.argv[2]);
      if (change) fs.writeFileSync(__dirname + '/part.js', 'exports.value = () => "changed";');
      if (watch) {
        const session = new (require('inspector').Session)();
        session.connect();
        session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
      }
      threads.setEnvironmentData('shared', 'given');
      new threads.Worker(__dirname + '/job.js', { name: 'one', workerData: { n: 2 }, ...options })
        .on('message', (message) => console.log(message.join(' ')));
    }`,
  'job.js': `const threads = require('worker_threads');
    threads.parentPort.postMessage([threads.isMainThread, threads.threadId, threads.threadName, threads.workerData.n,
      threads.getEnvironmentData('shared'), require('./part').value(), require('dual'), process.env.WORD, globalThis.preloaded]);`,
  'part.js': 'exports.value = () => "built";',
  'node_modules/dual/package.json': '{ "exports": { "red": "./red.js", "default": "./plain.js" } }',
  'node_modules/dual/red.js': 'module.exports = "red";',
  'node_modules/dual/plain.js': 'module.exports = "plain";',
};
const USUAL = 'false 1 one 2 given built plain  \n';
const withOptions = (options, env) => ({ args: [JSON.stringify(options)], env });

test('a worker that the analysis sees has its modules compiled, and its own identity', async () => {
  const app = await pack(FILES);
  const { stdout, booted, read } = await trace(app, withOptions({}));
  assert.deepEqual([stdout, booted, read.filter((name) => name !== 'main.js')], [USUAL, ['job'], []]);
  assert.ok(fs.readFileSync(app.path).equals(fs.readFileSync((await pack(FILES)).path)), 'two builds differ');
});

test("a worker's own variables, preloads and limits act as they do without a snapshot", async () => {
  const app = await pack(FILES);
  const preload = ['--import', 'data:text/javascript,globalThis.preloaded="first"'];
  for (const [options, stdout, booted] of [
    [{ env: { WORD: 'own' }, execArgv: preload }, 'false 1 one 2 given built plain own first\n', ['job']],
    [{ resourceLimits: { stackSizeMb: 0.3 } }, USUAL, ['job']],
    [{ resourceLimits: { maxOldGenerationSizeMb: 4 } }, USUAL, []],
    [{ execArgv: ['--frozen-intrinsics'] }, USUAL, []],
    [{ env: { NODE_V8_COVERAGE: 'coverage' } }, USUAL, []],
    [{ watch: true }, USUAL, []],
    [{ change: true }, USUAL.replace('built', 'changed'), []],
    [{}, USUAL.replace('built', 'changed'), []],
  ]) {
    const seen = await trace(app, withOptions(options));
    assert.deepEqual([seen.stdout, seen.booted], [stdout, booted], JSON.stringify(options));
  }
});

test("a worker resolves by its own conditions, not by the build's", async () => {
  const app = await pack(FILES, { args: ['--node-option=--conditions=red', '--asset=node_modules/dual/*.js'] });
  assert.equal(await app.stdout(withOptions({})), USUAL.replace('plain', 'red'));
  assert.equal(await app.stdout(withOptions({ execArgv: ['--conditions=blue'] })), USUAL);
});

test("a worker's snapshot holds no hidden source", async () => {
  const app = await pack(FILES, { args: ['--hide-source'] });
  const { stdout, booted } = await trace(app, withOptions({}));
  assert.deepEqual([stdout, booted], [USUAL, ['job']]);
});

test('a pool that a rehearsal starts has the modules compiled that its messages name, and runs none ahead', async () => {
  const app = await pack({
    'main.mjs': `import pool from 'pool';
      for (const round of [1, 2]) console.log(await pool(new URL('./task.mjs', import.meta.url).href));`,
    'task.mjs': `globalThis.runs = (globalThis.runs ?? 0) + 1;
      const chance = Math.random();
      export default (n) => [n * 2, globalThis.runs, process.env.WORD, chance].join(' ');`,
    'node_modules/pool/index.js': `const { MessageChannel, Worker } = require('worker_threads');
      module.exports = (task) => new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel(), signal = new Int32Array(new SharedArrayBuffer(4));
        port1.once('message', resolve).postMessage(21);
        new Worker(require.resolve('./thread'), { workerData: { task } }).postMessage({ port: port2, signal }, [port2]);
      });`,
    'node_modules/pool/thread.js': `const { parentPort, receiveMessageOnPort, workerData } = require('worker_threads');
      parentPort.once('message', async ({ port, signal }) => {
        Atomics.wait(signal, 0, 1);
        port.postMessage((await import(workerData.task)).default(receiveMessageOnPort(port).message));
      });`,
  });
  const { stdout, booted, read } = await trace(app, { env: { WORD: 'launch' } });
  const [, first, second] = /^42 1 launch (\S+)\n42 1 launch (\S+)\n$/.exec(stdout);
  assert.notEqual(first, second);
  assert.deepEqual(booted, ['node_modules/pool/thread', 'node_modules/pool/thread']);
  assert.deepEqual(
    read.filter((name) => /task|thread/.test(name)),
    [],
  );
});

test("a script that is given to a library's Worker is compiled for that library's threads", async () => {
  const app = await pack({
    'main.js': "new (require('queue').Worker)('mail', __dirname + '/send.js').run(process.argv[2]);",
    'send.js': 'module.exports = (text) => console.log("sent", text);',
    'node_modules/queue/package.json': '{ "name": "queue" }',
    'node_modules/queue/index.js': `exports.Worker = class {
        constructor(name, task) { this.task = task; this.script = __dirname + '/thread.js'; }
        run(job) { if (job) new (require('worker_threads').Worker)(this.script).postMessage([this.task, job]); }
      };`,
    'node_modules/queue/thread.js':
      "require('worker_threads').parentPort.once('message', ([task, job]) => task && require(task)(job));",
  });
  const { stdout, booted } = await trace(app, { args: ['it'] });
  assert.deepEqual([stdout, booted], ['sent it\n', ['node_modules/queue/thread']]);
});

test('a script may be named without its real extension, or from the folder of the app', async () => {
  const app = await pack({
    'main.ts': `import { Worker } from 'worker_threads';
      if (process.argv[2]) new Worker(new URL('./job.js', import.meta.url)).on('exit', () => new Worker('./other.cjs'));`,
    'job.ts': 'const word: string = "typed"; console.log(word);',
    'other.cjs': 'console.log("relative");',
  });
  const { stdout, booted } = await trace(app, { args: ['go'], cwd: path.dirname(app.path) });
  assert.deepEqual([stdout, booted], ['typed\nrelative\n', ['job', 'other']]);
});

test("a worker's own inspector counts the blocks of the modules that it loads afterwards", async () => {
  const app = await pack({
    'main.js': "new (require('worker_threads').Worker)(__dirname + '/job.js', { argv: process.argv.slice(2) });",
    'job.js': `const session = process.argv[2] && new (require('inspector').Session)();
      session?.connect();
      session?.post('Profiler.enable');
      session?.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
      require('./sign')(1);
      session?.post('Profiler.takePreciseCoverage', (error, { result }) => {
        const functions = result.filter(({ url }) => url.endsWith('sign.js')).flatMap((script) => script.functions);
        console.log(functions.filter((it) => it.functionName === 'sign').map((it) => it.ranges.map(({ count }) => count)).join(' '));
      });`,
    'sign.js': 'module.exports = function sign(n) { return n < 0 ? -1 : 1; };',
  });
  const { stdout, booted } = await trace(app, { args: ['count'] });
  assert.deepEqual([stdout, booted], ['1,0\n', ['job']]);
});

test('data that is large or has cycles does not keep a worker from its rehearsal', async () => {
  const app = await pack({
    'main.js': `const data = { rows: Array.from({ length: 9000 }, (_, id) => ({ id, text: '\\ud800' })), task: require.resolve('./task') };
      data.rows[0].all = data;
      new (require('worker_threads').Worker)(__dirname + '/job.js', { workerData: data });`,
    'job.js': "const { rows, task } = require('worker_threads').workerData; console.log(require(task)(rows));",
    'task.js': 'module.exports = (rows) => rows.length;',
  });
  const { stdout, read } = await trace(app);
  assert.deepEqual([stdout, read.includes('task.js')], ['9000\n', false]);
});

test('an app has no snapshot for a worker that only a package could start', async () => {
  const app = await pack({
    'main.js': "require('logger');",
    'node_modules/logger/index.js':
      "exports.start = () => new (require('worker_threads').Worker)(__dirname + '/thread.js');",
    'node_modules/logger/thread.js': '',
  });
  assert.equal(fs.readFileSync(app.path).includes('snapshot/worker/node_modules'), false);
});
