// The variants of a snapshot go on from checkpoints in each other's runs. No launch can tell.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { assertSameAsNode } = require('./compare');
const { EVPACK, exec, makeTree, unlessEmulated } = require('./helpers');

// Enough for a checkpoint to follow, at any depth.
const WORK = 'globalThis.total = (globalThis.total ?? 0) + Array.from({ length: 2e5 }, (_, i) => ({ i })).length;';
const TERMINAL = "globalThis.isTerminal = require('tty').isatty(1);";
const MODE = 'globalThis.mode = process.env.NODE_ENV;';
const REPORT = 'console.log(total, globalThis.isTerminal, globalThis.mode, globalThis.seen, process.argv.slice(2));';
const LAUNCHES = [{}, { NODE_ENV: 'production' }, { NODE_ENV: 'test' }].flatMap((env) =>
  [false, true].map((terminal) => ({ env, terminal, args: ['--flag', 'word'] })),
);

const statements = (...lines) => lines.join('\n');
const countVariants = (explanation) => explanation.match(/^Evaluated ahead/gm)?.length ?? 0;

describe('each launch gets the answers of its own kind', { concurrency: 2 }, () => {
  const cases = {
    'the terminal is read first': [4, { 'main.js': statements(WORK, TERMINAL, WORK, MODE, WORK, REPORT) }],
    'NODE_ENV is read first': [4, { 'main.js': statements(WORK, MODE, WORK, TERMINAL, WORK, REPORT) }],
    'only production looks for a terminal': [
      3,
      { 'main.js': statements(WORK, MODE, WORK, `if (mode) { ${TERMINAL} }`, WORK, REPORT) },
    ],
    'the reads and the stop are in an inner module': [
      4,
      { 'main.js': "require('./inner');", 'inner.js': statements(WORK, TERMINAL, WORK, MODE, WORK, REPORT) },
    ],
    'the modules are ES modules': [
      2,
      { 'main.mjs': `import './a.mjs'; import './b.mjs'; ${REPORT}`, 'a.mjs': WORK, 'b.mjs': statements(MODE, WORK) },
    ],
    'an ES module stops in one that it requires': [
      2,
      {
        'main.mjs': `import { createRequire } from 'module';\nconst require = createRequire(import.meta.url);\n${MODE}\nrequire('./inner.cjs');`,
        'inner.cjs': statements(WORK, WORK, REPORT),
      },
    ],
  };
  for (const [name, [variants, files]] of Object.entries(cases)) {
    test(`if ${name}`, async () => {
      const { explanation } = await assertSameAsNode(files, LAUNCHES);
      assert.equal(countVariants(explanation), variants, explanation);
    });
  }
});

describe('process.argv is what it should be if, before a checkpoint, it is', { concurrency: 2 }, () => {
  const uses = {
    kept: 'globalThis.seen = process.argv.slice(2);',
    searched: "globalThis.seen = process.argv.includes('--other');",
    cloned: 'try { globalThis.seen = structuredClone(process.argv).length; } catch {}',
    'tested for a proxy': "globalThis.seen = require('util').types.isProxy(process.argv);",
    replaced: "process.argv = ['a', 'b', 'c'];",
    'given a getter': "Object.defineProperty(process, 'argv', { get: () => [0, 1, ++total] });",
    'left alone': '',
  };
  for (const [name, use] of Object.entries(uses)) {
    test(name, () => assertSameAsNode({ 'main.js': statements(WORK, use, WORK, WORK, REPORT) }, [LAUNCHES[0]]));
  }
});

test('a heap that holds too much at the stop is evaluated again, from an earlier checkpoint', async () => {
  const hash = "globalThis.hash = require('crypto').createHash('md5');";
  const files = {
    'main.js': statements(WORK, MODE, WORK, hash, WORK, WORK, REPORT, "console.log(hash.digest('hex'));"),
  };
  const { explanation } = await assertSameAsNode(files, LAUNCHES);
  assert.equal(countVariants(explanation), 2, explanation);
});

describe('the bytes are the same on one core', { skip: unlessEmulated('is started by another tool') }, () => {
  const apps = {
    'with every variant': { 'main.js': statements(WORK, TERMINAL, WORK, MODE, WORK, REPORT) },
    'if no launch needs the snapshot that is only compiled': {
      'main.js': statements("globalThis.seen = require('./data.json');", WORK, REPORT),
      'data.json': '[1]',
    },
  };
  for (const [name, files] of Object.entries(apps)) {
    test(name, async () => {
      const cwd = makeTree(files);
      const [, core] = fs.readFileSync('/proc/self/status', 'utf8').match(/Cpus_allowed_list:\s*(\d+)/);
      const outputs = [];
      for (const [file, ...words] of [[EVPACK], ['taskset', '-c', core, EVPACK]]) {
        const output = path.join(makeTree(), 'app');
        assert.equal((await exec(file, [...words, 'build', 'main.js', '-o', output], { cwd })).code, 0);
        outputs.push(fs.readFileSync(output));
      }
      assert.ok(outputs[0].equals(outputs[1]));
    });
  }
});

test('a code cache suits every snapshot of an executable', async () => {
  const make = "new (require('vm').Script)('1 + 1').createCachedData().toString('hex')";
  const { outputs } = await assertSameAsNode(
    {
      'main.js': `const { Script } = require('vm');
        const refuses = (hex) => new Script('1 + 1', { cachedData: Buffer.from(hex.trim(), 'hex') }).cachedDataRejected;
        console.log(refuses(require('child_process').execFileSync(process.execPath, ['-p', "${make}"], { encoding: 'utf8' })));
        new (require('worker_threads').Worker)(__dirname + '/worker.js').on('message', (hex) => console.log(refuses(hex)));`,
      'worker.js': `require('worker_threads').parentPort.postMessage(${make});`,
    },
    [{}],
  );
  assert.deepEqual(outputs, ['false\nfalse\n']);
});
