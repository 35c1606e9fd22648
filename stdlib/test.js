'use strict';
// The test runner, for one file: tests start as they are declared, and are reported as they end.

const { defineLazy } = require('internal/launch');
const { addAssertion } = require('internal/test/context');
const { currentTest, rootTest } = require('internal/test/root');
const { unavailable } = require('internal/util/unavailable');

/** @param {boolean} isSuite */
function declarer(isSuite) {
  /** @type {(args: unknown[], flags?: object) => Promise<void>} */
  function declare(args, flags) {
    const parent = currentTest() ?? rootTest();
    const finished = parent.add(args, isSuite, flags);
    // A suite's body has to end before any of its tests start.
    return parent.isSuite ? Promise.resolve() : finished;
  }
  /** @type {any} */
  const test = (...args) => declare(args);
  for (const flag of ['expectFailure', 'skip', 'todo', 'only'])
    test[flag] = (...args) => declare(args, { [flag]: true });
  return test;
}

const test = declarer(false);
const suite = declarer(true);
for (const kind of ['before', 'after', 'beforeEach', 'afterEach']) {
  test[kind] = (/** @type {Function} */ hook) => (currentTest() ?? rootTest()).addHook(kind, hook);
}
Object.assign(test, {
  test,
  it: test,
  suite,
  describe: suite,
  getTestContext: () => currentTest()?.context,
  assert: { register: addAssertion },
  ...unavailable('test.', 'run'),
  snapshot: unavailable('test.snapshot.', 'setDefaultSnapshotSerializers setResolveSnapshotPath'),
});
defineLazy(test, 'mock', () => new (require('internal/test/mock').MockTracker)());

module.exports = test;
