'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { spawnSync } = require('node:child_process');

const run = (source) =>
  spawnSync(process.execPath, ['-e', `const { test, describe, before, afterEach } = require('node:test'); ${source}`], {
    encoding: 'utf8',
  });

test('each way of failing gives exit code 1', () => {
  const failures = [
    'test(() => { throw 1; })',
    'test((t) => t.test(async () => { throw 1; }))',
    'test((t, done) => setTimeout(() => { throw 1; }))',
    'test({ timeout: 1 }, () => new Promise(() => {}))',
    'test({ timeout: 1 }, (t, done) => setTimeout(done, 50))',
    'test((t) => t.plan(1))',
    'describe(() => { before(() => { throw 1; }); test(() => {}); })',
  ];
  for (const source of failures) assert.equal(run(source).status, 1, source);
});

test('skipped and unfinished work does not fail the run', () => {
  assert.equal(run('test.skip(() => { throw 1; }); test.todo(() => { throw 1; })').status, 0);
});

test('hooks run around the tests of a suite', () => {
  const source = `describe(() => {
    before(() => console.error('before')); afterEach(() => console.error('each'));
    test(() => console.error('one')); test(() => console.error('two'));
  })`;
  assert.equal(run(source).stderr, 'before\none\neach\ntwo\neach\n');
});

test('a mocked method records its calls and is put back', (t) => {
  const object = { double: (number) => number * 2 };
  const { mock } = t.mock.method(object, 'double', () => 0);
  assert.equal(object.double(4), 0);
  assert.deepEqual(mock.calls[0].arguments, [4]);
  mock.restore();
  assert.equal(object.double(4), 8);
});

test('mocked timers fire when the test moves the clock', (t) => {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'], now: 100 });
  const fired = [];
  setTimeout(() => fired.push(Date.now()), 5000);
  t.mock.timers.tick(4999);
  t.mock.timers.tick(1);
  assert.deepEqual(fired, [5100]);
});

test('a test waits for the subtests that it does not await', () => {
  assert.equal(run('test((t) => { t.test(() => new Promise(setImmediate)); t.test(() => {}); })').status, 0);
});

test("a store that is bound to the tracing channel reaches the test's code", () => {
  const source = `const store = new (require('async_hooks').AsyncLocalStorage)();
    require('diagnostics_channel').tracingChannel('node.test').start.bindStore(store, ({ name }) => name);
    test('traced', () => console.error(store.getStore()));`;
  assert.equal(run(source).stderr, 'traced\n');
});

test('a mocked timer that is too long fires at once, and a read-only property stays so', (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const fired = t.mock.fn();
  setTimeout(fired, 2 ** 31);
  t.mock.timers.tick(1);
  assert.equal(fired.mock.callCount(), 1);
  const object = Object.defineProperty({}, 'fixed', { value: 1, configurable: true });
  t.mock.property(object, 'fixed', 2);
  assert.throws(() => Object.assign(object, { fixed: 3 }), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('a plan counts the assertions of the next four promise jobs', () => {
  const source = (jobs) => `test((t) => {
    t.plan(1);
    let chain = Promise.resolve();
    for (let i = 1; i < ${jobs}; i++) chain = chain.then();
    chain.then(() => t.assert.ok(true));
  })`;
  assert.deepEqual([run(source(4)).status, run(source(5)).status], [0, 1]);
});

const tapOf = (source, ...flags) =>
  spawnSync(
    process.execPath,
    [...flags, '--test-reporter=tap', '-e', `const { test, describe } = require('node:test'); ${source}`],
    {
      encoding: 'utf8',
    },
  ).stdout;
const resultsOf = (...args) => tapOf(...args).match(/(not )?ok \d.*|(?<=failureType: ')\w+/g);

test('what tests print without waiting comes before the report, which an exit does not lose', () => {
  assert.match(tapOf('test("a", () => console.log(1)); test("b", () => console.log(2))'), /^1\n2\nTAP version 13\n/);
  assert.match(tapOf('test("a"); test("b", () => setImmediate(process.exit))'), /^ok 1 - a$/m);
});

test('a thrown value that cannot be inspected fails its own test alone', () => {
  const source = 'test("a", () => { throw { [Symbol.for("nodejs.util.inspect.custom")]() { throw 1; } }; }); test("b")';
  assert.deepEqual(resultsOf(source), ['not ok 1 - a', 'testCodeFailure', 'ok 2 - b']);
});

test('--test-timeout limits each test, and not their suite', () => {
  const source = 'describe("s", () => { test("a", (t, done) => {}); test("b", { timeout: Infinity }); })';
  assert.deepEqual(resultsOf(`${source}; setTimeout(() => {}, 50)`, '--test-timeout=5').slice(0, 3), [
    'not ok 1 - a',
    'testTimeoutFailure',
    'ok 2 - b',
  ]);
});

test('runOnly(false) lets later subtests run, and `only: false` keeps a suite from being built', () => {
  const source = `describe('never', { only: false }, () => { throw 1; });
    test.only('p', async (t) => { t.runOnly(true); await t.test('a'); await t.test('b', { only: true }); t.runOnly(false); await t.test('c'); })`;
  assert.deepEqual(resultsOf(source, '--test-only'), ['ok 1 - b', 'ok 2 - c', 'ok 1 - p']);
});

test("a test that is declared after its suite's body has ended fails by itself", () => {
  const source =
    'test("first", () => new Promise((r) => setImmediate(() => setImmediate(r)))); describe("s", () => { setImmediate(() => test("late")); })';
  assert.deepEqual(resultsOf(source), ['ok 1 - first', 'ok 2 - s', 'not ok 3 - late', 'parentAlreadyFinished']);
});

test("a subtest's stack reaches the line that declared it", () => {
  const source = 'test(function outer(t) { t.test(function inner() { throw new Error("x"); }); })';
  assert.match(tapOf(source), /TestContext.inner .*TestContext.outer /s);
});

test('an empty string marks a test as todo, or as expected to fail', () => {
  assert.equal(run('for (const key of ["todo", "expectFailure"]) test({ [key]: "" }, () => { throw 1; })').status, 0);
});

test('a stray error is laid at the hook that caused it', () => {
  const { stdout } = run('before(() => void setTimeout(() => { throw new Error("late"); })); test("a")');
  assert.match(stdout, /Test hook "before" .*generated asynchronous activity .*"Error: late"/);
});

test('an inherited method is an own one after its mock is restored', (t) => {
  const child = Object.create({ greet: () => 'hello' });
  t.mock.method(child, 'greet', () => 'mocked').mock.restore();
  assert.equal(Object.getOwnPropertyDescriptor(child, 'greet').value(), 'hello');
});
