'use strict';
// Ties the tests to the process: stray errors, the end of the run, and the exit code.

const { perLaunch } = require('internal/launch');
const { Reporter } = require('internal/test/reporter');
const { Test, running } = require('internal/test/test');

/** @returns {any} */
const currentTest = () => running.getStore();

const rootTest = perLaunch(() => {
  const reporter = new Reporter();
  const root = Test.createRoot(reporter);

  /** @param {unknown} error */
  function blame(error) {
    const test = currentTest();
    if (test?.isRunning) test.interrupt(error);
    else reporter.strayError(test, error);
  }
  process.on('uncaughtException', blame);
  process.on('unhandledRejection', blame);
  process.on('beforeExit', () => root.cancelStalled());
  process.on('exit', () => {
    if (!reporter.finish(root.hasUnfinishedChildren)) process.exitCode ||= 1;
  });
  return root;
});

module.exports = { currentTest, rootTest };
