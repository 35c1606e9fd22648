'use strict';
// One run of tests, from the root's opening to the summary.

const { LONGEST_TIMEOUT } = require('internal/test/declaration');
const { failure, inspectSafely } = require('internal/test/failure');
const { clearTimeout, importForRun, running, setImmediate, setInterval } = require('internal/test/invoke');
const { Journal } = require('internal/test/journal');
const { holdOutput } = require('internal/test/output');
const { placeOf } = require('internal/test/reporters/text');
const { Selection } = require('internal/test/selection');
const { Test } = require('internal/test/test');
const { traced } = require('internal/test/tracing');

/** @import { Settings, TestEvent } from 'internal/test/types' */

/** @type {(test: InstanceType<typeof Test> | undefined, error: unknown, event: string) => string} */
function describeStray(test, error, event) {
  const shown = error instanceof Error ? `${error}` : inspectSafely(error);
  const what = `generated asynchronous activity after the test ended. This activity created the error "${shown}"`;
  const hook = running.getStore()?.hook;
  if (hook === undefined && test?.parent === undefined)
    return `Error: A resource ${what} which triggered an ${event} event, caught by the test runner.`;
  const location = (hook ?? test)?.location;
  const who = `${hook ? `Test hook "${hook.kind}"` : `Test "${test?.name}"`}${location ? ` at ${placeOf(location)}` : ''}`;
  return `Error: ${who} ${what} and would have caused the test to fail, but instead triggered an ${event} event.`;
}

class Session {
  testCount = 0;
  /** The file whose tests are being declared. @type {string | undefined} */
  currentFile = process.argv[1];
  isFinished = false;
  /** Called when the tests declared so far, and the root's `after` hooks, have ended. @type {() => void} */
  onDrained = () => {};
  /** @type {string[]} */
  #notes = [];
  /** @type {Record<string, (value: unknown) => void>} */
  #listeners = {};
  #settings;
  /** @type {object | undefined} */
  #keepAlive;
  /** @type {(() => unknown) | undefined} */
  #tearDown;

  /**
   * @param {Settings} settings
   * @param {(event: TestEvent) => void} send
   * @param {{ concurrency?: number, timeout?: number }} rootOptions
   */
  constructor(settings, send, rootOptions) {
    this.#settings = settings;
    this.selection = new Selection(settings);
    const { rerunFailuresFilePath: rerunFile, cwd, isChild } = settings;
    /** @type {InstanceType<typeof import('./reruns').Reruns> | undefined} */
    this.reruns = rerunFile ? new (require('internal/test/reruns').Reruns)(rerunFile, cwd) : undefined;
    this.root = new Test(this, undefined, { name: '<root>', body() {}, options: rootOptions });
    this.journal = new Journal(this.root, send, isChild ? undefined : this.reruns);
    this.coverage = settings.coverage ? new (require('internal/test/coverage').Coverage)(settings) : undefined;
    if (settings.randomSeed !== undefined && !isChild)
      this.#notes.push(`Randomized test order seed: ${settings.randomSeed}`);
  }

  /** Runs the global setup's module, if there is one. */
  async setUp() {
    const file = this.#settings.globalSetupPath;
    if (file === undefined) return;
    const loaded = await importForRun(require('internal/url').pathToFileURL(file).href);
    const { globalSetup, globalTeardown } = { ...loaded.default, ...loaded };
    for (const [name, hook] of Object.entries({ globalSetup, globalTeardown })) {
      const validators = require('internal/validators');
      if (hook !== undefined) validators.validateFunction(hook, `globalSetupModule.${name}`);
    }
    await globalSetup?.();
    this.#tearDown = globalTeardown;
  }

  /** For tests that run in this process: blames them for stray errors, and ends the run when the loop is empty. */
  watchProcess() {
    this.#listeners = {
      uncaughtException: (error) => this.#blame(error, 'uncaughtException'),
      unhandledRejection: (error) => this.#blame(error, 'unhandledRejection'),
      beforeExit: () => this.#onLoopEmpty(),
    };
    for (const [event, listener] of Object.entries(this.#listeners)) process.on(event, listener);
  }

  /** More tests may be declared by the code that waits for the last one, so this looks again later. */
  onIdle() {
    clearTimeout(this.#keepAlive);
    this.#keepAlive = undefined;
    const releaseOutput = this.root.hasAfterHooks ? holdOutput() : undefined;
    setImmediate(async () => {
      releaseOutput?.();
      if (this.root.isIdle) await traced(this.root, () => this.root.runAfterHooks());
      if (this.root.isIdle) this.onDrained();
    });
  }

  /** For Ctrl-C: ends the process, and those of the files. */
  interrupt() {
    this.journal.interrupted(this.root.runningLeaves());
    // The reporters get a turn to say so.
    setImmediate(() => process.exit(1));
    for (const test of this.root.children)
      if (!test.isDone) test.interrupt(failure('cancelledByParent', 'the run was interrupted'));
  }

  async finish() {
    if (this.isFinished) return;
    this.isFinished = true;
    const { root, journal } = this;
    for (const [event, listener] of Object.entries(this.#listeners)) process.off(event, listener);
    if (root.error !== undefined && journal.isSuccess) journal.rootFailed(this.currentFile ?? root.name);
    const coverage = this.#summarizeCoverage();
    journal.writeTotals([...root.diagnostics, ...this.#notes]);
    if (coverage !== undefined) this.coverage?.report(coverage, journal);
    if (!this.#settings.isChild) this.reruns?.save();
    try {
      if (this.#tearDown !== undefined) await this.#tearDown();
    } catch (error) {
      journal.note(require('internal/util/inspect').inspect(error), 'error');
      journal.isSuccess = false;
    }
    journal.writeSummary(this.#settings.summaryFile);
  }

  #summarizeCoverage() {
    try {
      return this.coverage?.summarize();
    } catch (error) {
      this.#notes.push(`Warning: Could not report code coverage. ${error}`);
      this.journal.isSuccess = false;
      process.exitCode = 1;
      return undefined;
    }
  }

  /** @type {(error: unknown, event: string) => void} */
  #blame(error, event) {
    const test = running.getStore()?.test;
    if (test?.isRunning) {
      test.interrupt(failure(event, error));
    } else {
      this.#notes.push(describeStray(test, error, event));
      this.journal.isSuccess = false;
    }
  }

  /** A test may be waiting for a timer or a socket that does not keep the loop alive. */
  #onLoopEmpty() {
    if (this.root.isIdle) this.finish();
    else this.#keepAlive ??= setInterval(() => {}, LONGEST_TIMEOUT);
  }
}

module.exports = { Session };
