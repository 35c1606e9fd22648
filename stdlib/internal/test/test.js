'use strict';
// A test or a suite: its hooks, its body and its children. The root of a run is one too.

const { SuiteContext, TestContext } = require('internal/test/context');
const { locationOfCaller, validateLimits } = require('internal/test/declaration');
const { asFailure, causeOf, failure, isCancellation } = require('internal/test/failure');
const { invoke, runHook, running, watchLimits } = require('internal/test/invoke');
const { isTraced, traced } = require('internal/test/tracing');

/** @import { Limits, Session, TestFailure } from 'internal/test/types' */

const { now } = binding('core');

const TURNS_BEFORE_PLAN = 2;
const ONLY_NEEDS_FLAG = "'only' and 'runOnly' require the --test-only command-line option.";

/** @typedef {import('./invoke').Hook} Hook */

class Test {
  /** In the order in which they start. @type {Test[]} */
  children = [];
  /** @type {string[]} */
  diagnostics = [];
  /** @type {TestFailure | undefined} */
  error;
  /** @type {InstanceType<typeof import('./plan').Plan> | undefined} */
  plan;
  /** @type {InstanceType<typeof import('./mock').MockTracker> | undefined} */
  mock;
  /** Its place among those of its siblings that are not left out, from 1. */
  number = 0;
  numberedChildren = 0;
  duration = 0;
  isRunning = false;
  isDone = false;
  /** Whether a descendant is marked `only`. */
  hasChosen = false;
  runsOnlyChosen = false;
  /** @type {Record<string, Hook[]>} */
  #hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  #started = 0;
  #active = 0;
  #isOpen = false;
  #isBuilt = false;
  /** For a test that was declared after its parent had ended. @type {TestFailure | undefined} */
  #lateness;
  #hasDrained = false;
  #failedAsExpected = false;
  /** A suite's body, and its inner suites'. @type {Promise<unknown> | undefined} */
  #building;
  /** The `before` hooks that have been started. @type {Promise<unknown> | undefined} */
  #settingUp;
  /** @type {InstanceType<typeof import('internal/web/abort').AbortController> | undefined} */
  #controller;
  #interruption = Promise.withResolvers();
  #finished = Promise.withResolvers();
  /** The names from the top level down to this one. @type {string[]} */
  lineage;
  /** @type {Set<string>} */
  tags;
  /** @type {number} */
  timeout;
  /** @type {number} */
  concurrency;

  /**
   * @param {Session} run
   * @param {Test | undefined} parent
   * @param {import('./declaration').Declaration} declaration
   */
  constructor(run, parent, { name, body, options, isSuite = false, location }) {
    const { concurrency = parent?.parent ? parent.concurrency : 1, tags = [] } = options;
    this.run = run;
    this.parent = parent;
    this.name = name;
    this.body = body;
    this.options = options;
    this.isSuite = isSuite;
    this.location = location;
    this.id = run.testCount++;
    this.skip = options.skip;
    /** @type {string | boolean | undefined} */
    this.todo = options.todo === '' || options.todo || parent?.todo;
    /** @type {{ label: string | true, match?: unknown } | undefined} */
    this.expectation = options.expectFailure ?? parent?.expectation;
    this.lineage = parent ? [...parent.lineage, name] : [];
    /** @type {string | undefined} */
    this.filePath = parent?.parent ? parent.filePath : run.currentFile;
    this.tags = new Set([...(parent?.tags ?? []), ...tags.map((/** @type {string} */ tag) => tag.toLowerCase())]);
    this.timeout = options.timeout ?? parent?.timeout ?? Infinity;
    this.concurrency = concurrency === true ? Infinity : concurrency || 1;
    this.context = isSuite ? new SuiteContext(this) : new TestContext(this);
    this.rerunKey = location && !options.relayed ? run.reruns?.keyFor(location, this.filePath) : undefined;
    /** @type {import('./reruns').Pass | undefined} */
    this.earlierPass = this.rerunKey === undefined ? undefined : run.reruns?.recall(this.rerunKey, name);
    if (this.earlierPass !== undefined || parent?.earlierPass !== undefined) this.#replaceBody();
  }

  /** A test that passed in an earlier attempt only has its children reported again. */
  #replaceBody() {
    this.options = { ...this.options, plan: undefined };
    this.expectation = undefined;
    this.body = () => {
      for (const { name, isSuite, line, column, file } of this.earlierPass?.children ?? []) {
        this.add({ name, isSuite, body() {}, options: {}, location: { line, column, file } });
      }
    };
  }

  get signal() {
    this.#controller ??= new (require('internal/web/abort').AbortController)();
    if (this.isDone) this.#controller.abort();
    return this.#controller.signal;
  }

  get hasPassed() {
    return this.error === undefined || this.#failedAsExpected;
  }

  get isIdle() {
    return this.#active === 0 && this.#started === this.children.length;
  }

  /** @type {(declaration: import('./declaration').Declaration) => Promise<unknown>} Settles when the child has ended. */
  add(declaration) {
    const isLate = (this.isDone || this.#isBuilt) && this.parent !== undefined;
    const parent = isLate ? this.run.root : this;
    const child = new Test(this.run, parent, declaration);
    if (isLate)
      child.#lateness = failure('parentAlreadyFinished', 'test could not be started because its parent finished');
    parent.children.push(child);
    if (child.options.only) parent.#markChosen();
    if (!parent.isSuite || parent.#isOpen) this.run.journal.queued(child);
    const isUnwanted = child.skip || child.options.signal?.aborted || this.run.selection.refuses(child);
    if (child.isSuite && !isUnwanted) child.#building = child.#build();
    // A draw is among all that are declared together.
    if (parent.#isOpen && this.run.selection.isRandom) Promise.resolve().then(() => parent.#startChildren());
    else if (parent.#isOpen) parent.#startChildren();
    return child.#finished.promise;
  }

  /** A test that runs chooses among its subtests with runOnly() alone. */
  #markChosen() {
    if (this.parent !== undefined && !this.isSuite) return;
    this.hasChosen = true;
    if (this.parent !== undefined) this.parent.#markChosen();
  }

  /** @type {(kind: string, body?: Function, limits?: Limits) => void} */
  addHook(kind, body, limits) {
    validateLimits(limits ?? {});
    if (typeof body !== 'function') return;
    const hook = {
      kind,
      body,
      limits: { signal: limits?.signal, timeout: limits?.timeout ?? this.timeout },
      owner: this,
      location: locationOfCaller(),
    };
    if (kind !== 'before' || (this.isSuite && !this.#isOpen)) {
      this.#hooks[kind].push(hook);
      return;
    }
    // As in Node, it does not wait for an earlier one.
    this.#settingUp = Promise.all([this.#settingUp, this.#guard(() => runHook(hook, this))]);
  }

  /** Lets the children start. */
  open() {
    this.#isOpen = true;
    this.#startChildren();
  }

  /** Each runs once, even if another fails. */
  async runAfterHooks() {
    await this.#settingUp;
    for (const hook of this.#hooks.after.splice(0)) await this.#runOwnHook(hook);
  }

  /** @param {Hook} hook  The root has no place but that of the hook that failed it. */
  #runOwnHook(hook) {
    return this.#guard(() =>
      runHook(hook, this).catch((error) => {
        if (this.parent === undefined) this.location ??= hook.location;
        throw error;
      }),
    );
  }

  get hasAfterHooks() {
    return this.#hooks.after.length > 0;
  }

  /** @param {TestFailure} error  Fails the test without waiting for its body. */
  interrupt(error) {
    this.#fail(error);
    if (isCancellation(error)) this.#controller?.abort();
    this.#interruption.resolve(undefined);
  }

  /** @returns {Test[]} The innermost that are running. */
  runningLeaves() {
    const inner = this.children.filter((child) => child.isRunning).flatMap((child) => child.runningLeaves());
    return inner.length === 0 && this.isRunning ? [this] : inner;
  }

  /** @param {unknown} thrown */
  #fail(thrown) {
    if (this.error !== undefined) return;
    this.error = asFailure(thrown);
    if (this.expectation === undefined || this.isSuite || this.error.failureType === 'cancelledByParent') return;
    try {
      const { match } = this.expectation;
      const rethrow = () => {
        throw causeOf(thrown);
      };
      if (match !== undefined) require('assert').throws(rethrow, match);
      this.#failedAsExpected = true;
    } catch (mismatch) {
      this.error = failure(
        'testCodeFailure',
        mismatch,
        'The test failed, but the error did not match the expected validation',
      );
    }
  }

  /** @param {() => unknown} action  What it throws fails this test. */
  async #guard(action) {
    try {
      await action();
    } catch (error) {
      this.#fail(error);
    }
  }

  get #scope() {
    return { test: this, context: this.context };
  }

  async #build() {
    await this.#guard(() => running.run(this.#scope, this.body.bind(this.context, this.context)));
    this.#isBuilt = true;
    for (const child of this.children) await child.#building;
  }

  #startChildren() {
    while (this.#active < this.concurrency && this.#started < this.children.length) {
      this.run.selection.drawNext(this.children, this.#started);
      const child = this.children[this.#started++];
      this.#active++;
      // Few frames, so that a failure's short stack still reaches the code that declared the test.
      const scope = running.withScope(child.#scope);
      child.#start();
      scope.dispose();
    }
    if (this.parent === undefined && this.isIdle) this.run.onIdle();
  }

  /** @type {(kind: string) => Hook[]} The ancestors' hooks: outermost first before a test, and last after it. */
  #inheritedHooks(kind) {
    if (this.parent === undefined || this.earlierPass !== undefined) return [];
    const [outer, inner] = [this.parent.#inheritedHooks(kind), this.parent.#hooks[kind]];
    return kind === 'beforeEach' ? [...outer, ...inner] : [...inner, ...outer];
  }

  async #performSuite() {
    for (const hook of this.#hooks.before) await runHook(hook, this);
    if (this.error !== undefined) return;
    for (const child of this.children) this.run.journal.queued(child);
    this.open();
    await this.#childrenEnded();
  }

  async #childrenEnded() {
    for (const child of this.children) await child.#finished.promise;
  }

  async #performTest() {
    for (const hook of this.#inheritedHooks('beforeEach')) await runHook(hook, this);
    if (this.error !== undefined) return;
    if (this.options.plan !== undefined)
      /** @type {InstanceType<typeof TestContext>} */ (this.context).plan(this.options.plan);
    this.open();
    await invoke(this.body, this.context);
    // As in Node, a test that has once awaited all its subtests is not made to wait for later ones.
    if (!this.#hasDrained) await this.#childrenEnded();
    // Node looks this many promise jobs later, and tests count on the assertions that come meanwhile.
    for (let turn = 0; turn < TURNS_BEFORE_PLAN; turn++) await undefined;
    if (this.plan !== undefined) await this.plan.check();
  }

  async #perform() {
    // The run's own limit is for each test, and not for a suite of them.
    const timeout = this.isSuite && this.timeout === this.run.root.timeout ? this.options.timeout : this.timeout;
    const endWatch = watchLimits({ timeout, signal: this.options.signal }, (error) => this.interrupt(error));
    const work = this.isSuite ? this.#performSuite() : this.#performTest();
    await this.#guard(() => Promise.race([work, this.#interruption.promise]));
    endWatch();
    if (!this.isSuite) {
      for (const hook of this.#inheritedHooks('afterEach')) await this.#guard(() => runHook(hook, this));
    }
    await this.runAfterHooks();
  }

  async #cancelChildren() {
    for (const child of this.children) {
      if (child.isDone) continue;
      const { signal } = child.options;
      if (signal?.aborted) child.interrupt(failure('testAborted', signal.reason));
      else child.interrupt(failure('cancelledByParent', 'test did not finish before its parent and was cancelled'));
    }
    this.open();
    await this.#childrenEnded();
  }

  #judge() {
    this.error = this.#lateness ?? this.error;
    const failed = this.children.filter((child) => child.number > 0 && !child.hasPassed && !child.todo).length;
    if (failed > 0) this.error ??= failure('subtestsFailed', `${failed} subtest${failed > 1 ? 's' : ''} failed`);
    if (this.expectation !== undefined && !this.isSuite && !this.skip) {
      this.error ??= failure('expectedFailure', 'test was expected to fail but passed');
    }
  }

  async #start() {
    const { run } = this;
    const parent = /** @type {Test} */ (this.parent);
    if (this.#building) await this.#building;
    const isLeftOut = !run.selection.includes(this) && !(this.isSuite && this.error);
    if (!isLeftOut) {
      this.number = ++parent.numberedChildren;
      this.isRunning = true;
      if (run.selection.overlooksOnly(this)) this.diagnostics.push(ONLY_NEEDS_FLAG);
      run.journal.started(this);
      if (parent.#settingUp) await Promise.race([parent.#settingUp, this.#interruption.promise]);
      if (this.options.signal?.aborted) this.interrupt(failure('testAborted', this.options.signal.reason));
      if (parent.error?.failureType === 'hookFailed') this.error ??= parent.error;
      const start = isCancellation(this.error) ? undefined : now();
      if (this.error === undefined && !this.skip)
        await (isTraced() ? traced(this, () => this.#perform()) : this.#perform());
      if (!this.isIdle) await this.#cancelChildren();
      this.#judge();
      if (start !== undefined) this.duration = this.earlierPass?.duration_ms ?? now() - start;
    }
    this.isRunning = false;
    await this.#guard(() => this.mock?.reset());
    this.isDone = true;
    this.#controller?.abort();
    run.journal.ended(this);
    this.#finished.resolve(undefined);
    parent.#active--;
    parent.#hasDrained ||= parent.isIdle;
    parent.#startChildren();
  }
}

module.exports = { Test };
