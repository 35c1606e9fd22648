'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { after, run, test } = require('node:test');
const reporters = require('node:test/reporters');

const cwd = fs.realpathSync(fs.mkdtempSync(`${tmpdir()}/reports-`));
after(() => fs.rmSync(cwd, { recursive: true }));

function write(name, source) {
  fs.writeFileSync(
    `${cwd}/${name}`,
    `const { test, describe } = require('node:test'); const assert = require('assert');\n${source}`,
  );
  return name;
}
const launch = (...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
const textOf = async (reporter, options) =>
  (
    await run({ cwd, ...options })
      .compose(reporter)
      .toArray()
  ).join('');

const mixed = write(
  'mixed.test.js',
  `describe('group', { concurrency: 2 }, () => {
    test('slow', () => new Promise(setImmediate));
    test('bad', () => { console.log('said'); assert.strictEqual(1, 2); });
  });
  test.skip('left');`,
);

test('results come in the order of the tests, under their suites', () => {
  const lines = launch(mixed)
    .stdout.replace(/ \(.*ms\)/g, '')
    .split('\n');
  assert.deepEqual(lines.slice(0, 7), [
    'said',
    '▶ group',
    '  ✔ slow',
    '  ✖ bad',
    '✖ group',
    '﹣ left # SKIP',
    'ℹ tests 3',
  ]);
});

test("run() passes on each file's results, output and errors", async () => {
  const events = await run({ cwd, files: [mixed, write('broken.js', 'throw 1')] }).toArray();
  const failed = events.filter(({ type }) => type === 'test:fail').map(({ data }) => data);
  assert.deepEqual(
    failed.map(({ name }) => name),
    ['bad', 'group', 'broken.js'],
  );
  assert.equal(failed[0].details.error.cause.expected, 2);
  assert.ok(events.some(({ type, data }) => type === 'test:stdout' && data.message === 'said\n'));
  const counts = { tests: 4, failed: 2, passed: 1, cancelled: 0, skipped: 1, todo: 0, topLevel: 3, suites: 1 };
  assert.deepEqual({ ...events.at(-1).data.counts }, counts);
});

test('each reporter has its format', async () => {
  assert.match(await textOf(reporters.tap, { files: [mixed] }), /^TAP version 13\n.*^ {4}not ok 2 - bad\n.*^1\.\.2$/ms);
  assert.match(await textOf(reporters.dot, { files: [mixed] }), /^\.XX\.\n/);
  assert.match(await textOf(reporters.junit, { files: [mixed] }), /<testsuite name="group".* tests="2" failures="1"/);
});

test('--test finds the test files, and a pattern chooses among their tests', () => {
  const { status, stdout } = launch('--test', '--test-name-pattern=group slow');
  assert.equal(status, 0);
  assert.match(stdout, /✔ slow.*ℹ tests 1\n/s);
});

test('coverage is summed over the processes', async () => {
  fs.writeFileSync(
    `${cwd}/sign.js`,
    'exports.of = (n) => {\n  if (n > 0)\n    return 1;\n  if (n < 0)\n    return -1;\n  return 0;\n};\n',
  );
  const files = [1, -1].map((n) => write(`sign${n}.js`, `test(() => require('./sign').of(${n}));`));
  const text = await textOf(reporters.lcov(), { files, coverage: true, coverageIncludeGlobs: '**/sign.js' });
  assert.match(text, /^DA:1,2\n.*^DA:5,1\nDA:6,0\n/ms);
});

test('a snapshot is saved on request, and compared afterwards', () => {
  const file = write('snap.js', "test('a `b`', (t) => t.assert.snapshot({ text: process.argv[2] }));");
  assert.match(launch(file, '${x}').stdout, /Cannot read snapshot file/);
  launch('--test-update-snapshots', file, '${x}');
  assert.deepEqual([launch(file, '${x}').status, launch(file, 'other').status], [0, 1]);
});

test('a mocked module stands in for both loaders until it is restored', () => {
  const file = write(
    'modules.js',
    `test(async (t) => {
      const mock = t.mock.module('node:os', { exports: { EOL: 'mocked' } });
      assert.deepStrictEqual([require('os').EOL, (await import('node:os')).EOL], ['mocked', 'mocked']);
      mock.restore();
      assert.deepStrictEqual([require('os').EOL, (await import('node:os')).EOL], ['\\n', '\\n']);
    });`,
  );
  const { status, stdout } = launch('--experimental-test-module-mocks', file);
  assert.equal(status, 0, stdout);
});

test('a test may wait for a timer that does not keep the process alive', () => {
  const { status, stdout } = launch(write('unref.js', 'test((t, done) => void setTimeout(done, 30).unref());'));
  assert.equal(status, 0, stdout);
});

test('a global setup runs before all files, and its teardown after them', () => {
  const setup = write(
    'setup.js',
    `exports.globalSetup = async () => { await new Promise(setImmediate); process.env.GIFT = 'given'; };
    exports.globalTeardown = () => console.log('torn down');`,
  );
  const file = write('gift.js', 'test(() => console.log(process.env.GIFT));');
  for (const mode of [[], ['--test']]) {
    assert.match(launch(...mode, `--test-global-setup=${setup}`, file).stdout, /^given$.*^torn down$/ms);
  }
});

test('a rerun runs only the tests that have not passed, and reports them all', () => {
  const file = write(
    'flaky.js',
    `test('steady', (t) => t.test('inner', () => console.log('ran inner')));
    describe('group', () => {
      for (const n of [0, 1]) test('try ' + n, (t) => { console.log('ran', n); assert(t.attempt >= n); });
    });`,
  );
  const [first, second] = [0, 1].map(() => launch('--test', '--test-rerun-failures=state.json', file));
  assert.deepEqual([first.status, first.stdout.match(/^ran .*/gm)], [1, ['ran inner', 'ran 0', 'ran 1']]);
  assert.deepEqual([second.status, second.stdout.match(/^ran .*/gm)], [0, ['ran 1']]);
  assert.match(second.stdout, /✔ inner .*\(passed on attempt 0\).*ℹ pass 4\n/s);
});

test('coverage follows source maps, and can include files that were never loaded', () => {
  const text = '// one\n// two\nfunction unused() {\n  return 1;\n}\n';
  const map = { version: 3, sources: ['mapped.ts'], sourcesContent: [text], names: [], mappings: 'AAEA;AACA;AACA' };
  fs.writeFileSync(`${cwd}/mapped.ts`, text);
  fs.writeFileSync(`${cwd}/mapped.js.map`, JSON.stringify(map));
  fs.writeFileSync(`${cwd}/mapped.js`, `${text.slice(14)}//# sourceMappingURL=mapped.js.map`);
  fs.writeFileSync(`${cwd}/never.js`, 'never();\n');
  const flags =
    '--test --experimental-test-coverage --enable-source-maps --test-coverage-include-all --test-reporter=lcov';
  const { stdout } = launch(...flags.split(' '), write('uses.js', "test(() => require('./mapped'));"));
  const recordOf = (name) => stdout.split('end_of_record').find((record) => record.includes(`SF:${name}\n`));
  assert.match(recordOf('mapped.ts'), /^FN:3,unused$.*^DA:4,0$/ms);
  assert.match(recordOf('never.js'), /^DA:1,0$/m);
});

test('coverage of a file that is run directly counts its top level', () => {
  const file = write('direct.js', 'test(() => {});\nif (!test) {\n  test();\n}\n');
  const { stdout } = launch('--experimental-test-coverage', '--test-reporter=lcov', file);
  assert.match(stdout, /^DA:2,1\n.*^DA:4,0$/ms);
});

test('with no isolation, a module of --import may declare tests', () => {
  const preload = write('preload.cjs', "test('preloaded', () => {});");
  const { stdout } = launch(
    '--test',
    '--test-isolation=none',
    `--import=./${preload}`,
    write('own.js', "test('own');"),
  );
  assert.match(stdout, /✔ preloaded.*✔ own/s);
});

test("the options may give a test's name and function", () => {
  const { stdout } = launch(write('named.js', "test('no', { name: 'yes', fn() {} }, assert.fail);"));
  assert.match(stdout, /^✔ yes/);
});

test('the table of coverage fits the terminal, and the dot reporter shows it when a threshold is missed', () => {
  const unused = Array.from({ length: 20 }, (_, i) => `function f${i}() {\n  return ${i};\n}`).join('\n\n');
  const file = write(
    'a-name-that-is-longer-than-half-of-the-screen.js',
    `process.stdout.columns = 80; test('a');\n${unused}`,
  );
  const { stdout, status } = launch(
    '--experimental-test-coverage',
    '--test-coverage-lines=99',
    '--test-reporter=dot',
    file,
  );
  assert.equal(status, 1);
  assert.match(stdout, /^\.\nℹ Error: [\d.]+% line coverage does not meet threshold of 99%/);
  assert.match(stdout, /^ℹ ….*screen\.js \| .* \| 3-5 …$/m);
  assert.equal(Math.max(...stdout.split('\n').map((line) => line.length)), 80);
});

test('coverage says which source map is missing', () => {
  const file = write('unmapped.test.js', "test('a');\n//# sourceMappingURL=absent.map");
  const { stdout, status } = launch('--test', '--enable-source-maps', '--experimental-test-coverage', file);
  assert.equal(status, 1);
  assert.match(stdout, /Could not report code coverage.*unmapped\.test\.js' does not exist or is corrupt/);
});

test('a reporter that throws ends the run with code 7, and keeps what it wrote', () => {
  const reporter = write(
    'broken.js',
    'module.exports = async function* () { yield "so far"; throw Error("broken"); };',
  );
  const failing = write('failing.js', 'test("a", () => assert.fail());');
  const { status, stdout, stderr } = launch('--test', `--test-reporter=./${reporter}`, failing);
  assert.deepEqual([status, stdout], [7, 'so far']);
  assert.match(stderr, /Error: broken/);
});

test('without isolation, an error that comes after the last test is reported', () => {
  const late = write('late.js', 'test("a", () => { setTimeout(assert.fail, 50, "late"); });');
  const { status, stdout } = launch('--test', '--test-isolation=none', late);
  assert.equal(status, 1);
  assert.match(stdout, /Test "a" .* generated asynchronous activity/);
});

test('a mocked module reads its default export on each load, and is asked for as the original is', () => {
  fs.writeFileSync(`${cwd}/data.json`, '0');
  const file = write(
    'mocked_json.js',
    `test(async (t) => {
      let reads = 0;
      t.mock.module('./data.json', { exports: { get default() { return ++reads; } } });
      await assert.rejects(import('./data.json'), { code: 'ERR_IMPORT_ATTRIBUTE_MISSING' });
      assert.throws(() => require('file://' + __dirname + '/data.json'), { code: 'MODULE_NOT_FOUND' });
      const imported = await import('./data.json', { with: { type: 'json' } });
      assert.deepStrictEqual([imported.default, require('./data.json')], [1, 2]);
    });`,
  );
  const { status, stdout } = launch('--experimental-test-module-mocks', file);
  assert.equal(status, 0, stdout);
});

test("a seed gives Node's order, in each suite and among subtests", () => {
  const file = write(
    'seeded.js',
    `const note = (name) => test(name, () => process._rawDebug(name));
    describe(() => [...'abcde'].forEach(note));
    test(() => Promise.all([...'wxyz'].map(note)));`,
  );
  assert.equal(launch('--test-random-seed=5', file).stderr.replaceAll('\n', ''), 'yzwxdeacb');
});

test('a top-level after hook runs before the reports, and its failure is no test', () => {
  const file = write(
    'after.js',
    "test('only'); require('node:test').after(() => { console.log('cleaning'); throw new Error('dirty'); });",
  );
  const { stdout } = launch('--test-reporter=tap', file);
  assert.match(
    stdout,
    /^cleaning\n.*\nok 1 - only\n.*\nnot ok 2 - .*location: '.*after\.js:2:\d+'.*\n1\.\.1\n# tests 1\n/s,
  );
});

test('a test that eval() declares has no location', () => {
  const file = write('evaluated.js', `eval("test(() => { throw 1; })")`);
  assert.doesNotMatch(launch('--test-reporter=tap', file).stdout, /location/);
});

test('lines that a bundler has dropped are not covered', () => {
  const original = 'import type { A } from "a";\nkept();\n\nfunction dropped() {\n  return 1;\n}\n';
  const map = { version: 3, sources: ['shaken.src.ts'], sourcesContent: [original], mappings: 'AACA' };
  const comment = `//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`;
  fs.writeFileSync(`${cwd}/shaken.js`, `Date.now();\n${comment}`);
  const file = write('shaken.test.js', "require('./shaken.js'); test('a');");
  const { stdout } = launch('--test', '--enable-source-maps', '--experimental-test-coverage', file);
  assert.match(stdout, /shaken\.src\.ts .*\| 4-6\n/);
});
