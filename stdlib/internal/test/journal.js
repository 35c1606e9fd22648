'use strict';
// Turns what tests do into the events that reporters read. Results come in the order of the tests, however they end.

const { isCancellation } = require('internal/test/failure');

/** @import { EventData, Session, Test, TestEvent, TestResult } from 'internal/test/types' */

const { now } = binding('core');

/** @param {Test} test */
const identityOf = (test) => ({
  name: test.name,
  nesting: test.lineage.length - 1,
  testId: test.id,
  parentId: /** @type {Test} */ (test.parent).id,
  tags: [...test.tags],
  ...test.location,
});

/** @param {Test} test */
const typeOf = (test) => (test.isSuite ? 'suite' : 'test');

/** @param {Test} test */
function directiveOf({ skip, todo, expectation }) {
  if (skip) return { skip };
  if (todo) return { todo };
  return expectation ? { expectFailure: expectation.label } : undefined;
}

/** @param {Test} test */
const attemptOf = ({ run, earlierPass }) =>
  run.reruns && {
    attempt: run.reruns.attempt,
    ...(earlierPass && { passed_on_attempt: earlierPass.passed_on_attempt }),
  };

/** @type {(test: Test) => [string, import('./reruns').Pass]} What the process that writes the file of reruns has to know. */
function rerunEntryOf({ rerunKey, name, children, earlierPass, duration, run }) {
  const reported = children.filter((child) => child.number > 0);
  const pass = earlierPass ?? {
    name,
    children: reported.map((child) => ({
      name: child.name,
      isSuite: child.isSuite,
      ...child.location,
    })),
    passed_on_attempt: /** @type {NonNullable<Session['reruns']>} */ (run.reruns).attempt,
    duration_ms: duration,
  };
  return [/** @type {string} */ (rerunKey), pass];
}

/** @type {(test: Test, extraDetails?: { passed: boolean }) => TestResult} */
function resultOf(test, extraDetails) {
  const grouping =
    test.lineage.length > 1 ? { classname: /** @type {Test} */ (test.parent).lineage.join('.') } : undefined;
  const error = test.hasPassed ? undefined : { error: test.error };
  const details = {
    duration_ms: test.duration,
    type: typeOf(test),
    ...error,
    ...attemptOf(test),
    ...grouping,
    ...extraDetails,
  };
  return { ...identityOf(test), testNumber: test.number, details, ...grouping, ...directiveOf(test) };
}

/** @param {Test} test  A file whose process has told of its tests needs no result of its own. */
const speaksThroughItsTests = ({ options, error }) =>
  options.relayed?.hasResults && (error === undefined || error.failureType === 'subtestsFailed');

class Journal {
  #counts = { tests: 0, failed: 0, passed: 0, cancelled: 0, skipped: 0, todo: 0, topLevel: 0, suites: 0 };
  #start = now();
  #root;
  #send;
  #reruns;
  /** How many of each test's children have been reported. @type {Map<object, number>} */
  #reported = new Map();
  #announced = new WeakSet();
  isSuccess = true;

  /**
   * @param {Test} root
   * @param {(event: TestEvent) => void} send
   * @param {InstanceType<typeof import('./reruns').Reruns>} [reruns]  Where passes are recorded, unless a runner does that.
   */
  constructor(root, send, reruns) {
    this.#reruns = reruns;
    this.#root = root;
    this.#send = send;
  }

  /** @type {<Type extends keyof EventData>(type: Type, data: EventData[Type]) => void} */
  emit(type, data) {
    if (type === 'test:pass' || type === 'test:fail')
      this.#count(/** @type {TestResult} */ (data), type === 'test:pass');
    if (type === 'test:rerun' && this.#reruns !== undefined)
      Reflect.apply(this.#reruns.record, this.#reruns, /** @type {EventData['test:rerun']} */ (data).entry);
    else this.#send(/** @type {TestEvent} */ ({ type, data }));
  }

  /** @type {(message: string, level?: string) => void} About the run as a whole. */
  note(message, level = 'info') {
    this.emit('test:diagnostic', { nesting: 0, message, level });
  }

  /** @param {Test} test */
  queued(test) {
    this.emit('test:enqueue', { ...identityOf(test), type: typeOf(test) });
  }

  /** @param {Test} test */
  started(test) {
    this.emit('test:dequeue', { ...identityOf(test), type: typeOf(test) });
  }

  /** @type {(test: Test, message: string, data: unknown) => void} */
  logged(test, message, data) {
    this.emit('test:log', { ...(test.parent ? identityOf(test) : { nesting: 0 }), message, data });
  }

  /** @param {Test[]} tests */
  interrupted(tests) {
    this.emit('test:interrupted', { tests: tests.map(identityOf) });
    this.#send = () => {};
  }

  /** @param {string} name  A top-level hook is no test, and is not counted as one. */
  rootFailed(name) {
    const { error, location } = this.#root;
    const testNumber = this.#counts.topLevel + 1;
    const data = { name, nesting: 0, testNumber, details: { duration_ms: 0, error }, ...location };
    this.isSuccess = false;
    this.#send({ type: 'test:fail', data });
  }

  /** @param {Test} test */
  ended(test) {
    if (test.number > 0) this.emit('test:complete', resultOf(test, { passed: test.hasPassed }));
    this.reportDue();
  }

  /** @param {Test} parent */
  reportDue(parent = this.#root) {
    for (let index = this.#reported.get(parent) ?? 0; index < parent.children.length; index++) {
      const child = parent.children[index];
      for (const { type, data } of child.options.relayed?.events.splice(0) ?? []) this.emit(type, data);
      this.reportDue(child);
      if (!child.isDone) return;
      this.#reported.set(parent, index + 1);
      if (child.number > 0 && !speaksThroughItsTests(child)) this.#report(child);
      else if (child.number > 0 && child.error) this.isSuccess = false;
    }
  }

  /** @type {(notes: string[]) => void} */
  writeTotals(notes) {
    const { tests, suites, passed, failed, cancelled, skipped, todo, topLevel } = this.#counts;
    this.emit('test:plan', { nesting: 0, count: topLevel });
    for (const note of notes) this.note(note);
    const totals = { tests, suites, pass: passed, fail: failed, cancelled, skipped, todo, duration_ms: this.#duration };
    for (const [name, value] of Object.entries(totals)) this.note(`${name} ${value}`);
  }

  /** @param {string | undefined} file */
  writeSummary(file) {
    this.emit('test:summary', { success: this.isSuccess, counts: this.#counts, duration_ms: this.#duration, file });
  }

  get #duration() {
    return Number((now() - this.#start).toFixed(6));
  }

  /** @type {(result: TestResult, hasPassed: boolean) => void} */
  #count(result, hasPassed) {
    const { nesting, details, skip, todo } = result;
    const counts = this.#counts;
    if (nesting === 0) result.testNumber = ++counts.topLevel;
    if (!hasPassed && !todo) this.isSuccess = false;
    counts[details.type === 'suite' ? 'suites' : 'tests']++;
    if (details.type === 'suite') return;
    if (skip) counts.skipped++;
    else if (todo) counts.todo++;
    else if (hasPassed) counts.passed++;
    else counts[isCancellation(details.error) ? 'cancelled' : 'failed']++;
  }

  /** @param {Test} test */
  #announce(test) {
    if (test.parent === undefined || this.#announced.has(test)) return;
    this.#announce(test.parent);
    this.#announced.add(test);
    this.emit('test:start', identityOf(test));
  }

  /** @param {Test} test */
  #report(test) {
    const { location, numberedChildren: count } = test;
    const nesting = test.lineage.length - 1;
    this.#announce(test);
    if (count > 0) this.emit('test:plan', { nesting: nesting + 1, count, ...location });
    this.emit(test.hasPassed ? 'test:pass' : 'test:fail', resultOf(test));
    if (test.hasPassed && test.rerunKey !== undefined) this.emit('test:rerun', { entry: rerunEntryOf(test) });
    for (const message of test.diagnostics)
      this.emit('test:diagnostic', { nesting, message, level: 'info', ...location });
  }
}

module.exports = { Journal };
