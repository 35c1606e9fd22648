'use strict';
// A test or a suite: its hooks, its body and its children.

const { AsyncLocalStorage } = require('async_hooks');
const { defineError } = require('internal/errors');
const { TestContext } = require('internal/test/context');
const { validateFunction, validateNumber } = require('internal/validators');
// Taken now, because a test may mock them.
const { clearTimeout, setImmediate, setTimeout } = require('timers');

const { now } = binding('core');
const running = new AsyncLocalStorage();
const ERR_TEST_FAILURE = defineError('ERR_TEST_FAILURE', Error, (message) => message);

/** @type {(body: Function, context: object) => unknown} A second parameter asks for a callback. */
function invoke(body, context) {
  if (body.length < 2) return body.call(context, context);
  const { promise, resolve, reject } = Promise.withResolvers();
  const result = body.call(context, context, (/** @type {unknown} */ error) =>
    error ? reject(error) : resolve(undefined),
  );
  if (result instanceof Promise) throw ERR_TEST_FAILURE('passed a callback but also returned a Promise');
  return promise;
}

class Test {
  /** @type {Test[]} */
  children = [];
  /** @type {Record<string, Function[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {string[]} */
  diagnostics = [];
  /** @type {{ error: unknown, cancelled?: boolean } | undefined} */
  failure;
  /** @type {any} */
  context = new TestContext(this);
  isRunning = false;
  isDone = false;
  duration = 0;
  #started = 0;
  #active = 0;
  #isOpen = false;
  /** @type {Promise<unknown>} */
  #setUp = Promise.resolve();
  #interruption = Promise.withResolvers();
  #finished = Promise.withResolvers();

  /**
   * @param {Test | undefined} parent
   * @param {string} name
   * @param {Record<string, any>} options
   * @param {Function} body
   * @param {boolean} isSuite
   */
  constructor(parent, name, options, body, isSuite) {
    if ((options.timeout ?? Infinity) !== Infinity) validateNumber(options.timeout, 'options.timeout', 0, 2 ** 31 - 1);
    this.parent = parent;
    this.name = name;
    this.options = options;
    this.body = body;
    this.isSuite = isSuite;
    this.skip = options.skip;
    this.todo = options.todo ?? parent?.todo;
    /** @type {any} */
    this.reporter = parent?.reporter;
    /** @type {number} */
    this.timeout = options.timeout ?? parent?.timeout ?? Infinity;
    /** @type {number} */
    this.concurrency =
      options.concurrency === true ? Infinity : Number(options.concurrency ?? parent?.concurrency) || 1;
  }

  /** @param {object} reporter */
  static createRoot(reporter) {
    const root = new Test(undefined, '<root>', {}, () => {}, false);
    root.reporter = reporter;
    root.#isOpen = true;
    return root;
  }

  get hasUnfinishedChildren() {
    return this.children.some((child) => !child.isDone);
  }

  /** @returns {boolean} */
  get isChosen() {
    return Boolean(this.options.only) || this.children.some((child) => child.isChosen);
  }

  /** @type {(args: any[], isSuite: boolean, flags?: object) => Promise<any>} Takes [name,] [options,] [body]. */
  add(args, isSuite, flags) {
    const body = args.find((arg) => typeof arg === 'function') ?? (() => {});
    const name = (typeof args[0] === 'string' && args[0]) || body.name || '<anonymous>';
    const child = new Test(this, name, { ...args.find((arg) => typeof arg === 'object'), ...flags }, body, isSuite);
    if (this.isDone)
      child.failure = { error: ERR_TEST_FAILURE('test could not be started because its parent finished') };
    this.children.push(child);
    if (isSuite && !child.skip)
      child.#setUp = child.#guard(() => running.run(child, () => body.call(child.context, child.context)));
    if (this.#isOpen) Promise.resolve().then(() => this.#startChildren());
    return child.#finished.promise;
  }

  /** @type {(kind: string, hook: Function) => void} */
  addHook(kind, hook) {
    validateFunction(hook, 'fn');
    if (kind !== 'before' || !this.#isOpen) this.hooks[kind].push(hook);
    else this.#setUp = this.#setUp.then(() => this.#guard(() => invoke(hook, this.context)));
  }

  /** @type {(error: unknown, cancelled?: boolean) => void} Fails the test without waiting for its body. */
  interrupt(error, cancelled = false) {
    this.failure ??= { error, cancelled };
    this.#interruption.resolve(undefined);
  }

  /** The loop is empty, so the innermost tests that still wait can never end. */
  cancelStalled() {
    const waiting = this.children.filter((child) => child.isRunning);
    for (const child of waiting) child.cancelStalled();
    if (waiting.length > 0 || !this.isRunning) return;
    const error = ERR_TEST_FAILURE('Promise resolution is still pending but the event loop has already resolved');
    setImmediate(() => this.interrupt(error, true));
  }

  /** @param {() => unknown} action  What it throws fails this test. */
  async #guard(action) {
    try {
      await action();
    } catch (error) {
      this.failure ??= { error };
    }
  }

  #startChildren() {
    while (this.#active < this.concurrency && this.#started < this.children.length) {
      const child = this.children[this.#started++];
      this.#active++;
      running
        .run(child, () => child.#run())
        .then(() => {
          this.#active--;
          this.#startChildren();
        });
    }
    if (this.parent === undefined && this.#active === 0) setImmediate(() => this.#endRoot());
  }

  async #endRoot() {
    if (this.hasUnfinishedChildren) return;
    for (const hook of this.hooks.after.splice(0)) await invoke(hook, this.context);
  }

  /** @type {(kind: string) => Function[]} The ancestors' hooks: outermost first before a test, and last after it. */
  #inheritedHooks(kind) {
    if (this.parent === undefined) return [];
    const [outer, inner] = [this.parent.#inheritedHooks(kind), this.parent.hooks[kind]];
    return kind === 'beforeEach' ? [...outer, ...inner] : [...inner, ...outer];
  }

  async #perform() {
    const { context } = this;
    await this.#setUp;
    for (const hook of this.isSuite ? this.hooks.before : this.#inheritedHooks('beforeEach'))
      await invoke(hook, context);
    if (this.failure) return;
    this.#isOpen = true;
    if (this.isSuite) this.#startChildren();
    else await invoke(this.body, context);
    for (const child of this.children) await child.#finished.promise;
    TestContext.checkPlan(context);
  }

  async #performInTime() {
    const { timeout } = this;
    const { signal } = this.options;
    const expire = () => this.interrupt(ERR_TEST_FAILURE(`test timed out after ${timeout}ms`), true);
    const timer = timeout === Infinity ? undefined : setTimeout(expire, timeout);
    if (signal) require('events').addAbortListener(signal, () => this.interrupt(signal.reason, true));
    await this.#guard(() => Promise.race([this.#perform(), this.#interruption.promise]));
    clearTimeout(timer);

    for (const child of this.children.filter((each) => !each.isDone)) {
      child.interrupt(ERR_TEST_FAILURE('test did not finish before its parent and was cancelled'), true);
    }
    this.#startChildren();
    for (const child of this.children) await child.#finished.promise;
    const tearDown = [...(this.isSuite ? [] : this.#inheritedHooks('afterEach')), ...this.hooks.after];
    for (const hook of tearDown) await this.#guard(() => invoke(hook, this.context));
    TestContext.release(this.context);
  }

  #judge() {
    const failed = this.children.filter((child) => child.failure && !child.todo).length;
    if (failed > 0) this.failure ??= { error: ERR_TEST_FAILURE(`${failed} subtest${failed > 1 ? 's' : ''} failed`) };
    if (this.options.expectFailure && !this.skip) {
      this.failure = this.failure ? undefined : { error: ERR_TEST_FAILURE('test was expected to fail but passed') };
    }
  }

  async #run() {
    const { parent } = this;
    const start = now();
    await parent.#setUp;
    if (parent.parent === undefined) this.failure ??= parent.failure;
    parent.hasChosen ??= parent.children.some((sibling) => sibling.isChosen);
    const isLeftOut = (parent.hasChosen || parent.runOnly) && !this.isChosen;
    this.isRunning = true;
    if (!this.skip && !isLeftOut && !this.failure) await this.#performInTime();
    this.isRunning = false;
    this.#judge();
    this.duration = now() - start;
    this.isDone = true;
    if (!isLeftOut) this.reporter.ended(this);
    this.#finished.resolve(undefined);
  }

  /** Whether a child is marked `only`, which leaves the others out. @type {boolean | undefined} */
  hasChosen;
  runOnly = false;
}

module.exports = { Test, running };
