'use strict';
// The `t` that a test is given.

const { unavailable } = require('internal/util/unavailable');
const { validateFunction, validateString, validateUint32 } = require('internal/validators');
const { setTimeout } = require('timers');

const { now } = binding('core');

/** @type {Record<string, Function>} */
const customAssertions = {};

/** @type {(name: string, check: Function) => void} */
function addAssertion(name, check) {
  validateString(name, 'name');
  validateFunction(check, 'fn');
  customAssertions[name] = check;
}

const snapshotChecks = unavailable('t.assert.', 'snapshot fileSnapshot');

class TestContext {
  #test;
  /** @type {any} */
  #mock;
  /** @type {any} */
  #controller;
  /** @type {Record<string, Function> | undefined} */
  #assert;
  /** @type {number | undefined} */
  #planned;
  #counted = 0;

  /** @param {any} test */
  constructor(test) {
    this.#test = test;
    for (const kind of Object.keys(test.hooks)) this[kind] = (/** @type {Function} */ hook) => test.addHook(kind, hook);
  }

  /** @param {TestContext} context */
  static checkPlan(context) {
    if (context.#planned === undefined || context.#planned === context.#counted) return;
    throw new Error(`plan expected ${context.#planned} assertions but received ${context.#counted}`);
  }

  /** @param {TestContext} context */
  static release(context) {
    context.#mock?.reset();
    context.#controller?.abort();
  }

  get name() {
    return this.#test.name;
  }

  /** @returns {string} */
  get fullName() {
    const { parent } = this.#test;
    return parent?.parent ? `${parent.context.fullName} > ${this.name}` : this.name;
  }

  get filePath() {
    return process.argv[1];
  }

  get passed() {
    return this.#test.failure === undefined;
  }

  get error() {
    return this.#test.failure?.error ?? null;
  }

  get signal() {
    this.#controller ??= new (require('internal/web/abort').AbortController)();
    return this.#controller.signal;
  }

  get mock() {
    this.#mock ??= new (require('internal/test/mock').MockTracker)();
    return this.#mock;
  }

  get assert() {
    if (this.#assert === undefined) {
      const { Assert, AssertionError, strict, ...checks } = { ...require('assert') };
      this.#assert = {};
      for (const [name, check] of Object.entries({
        ...checks,
        ...snapshotChecks,
        ...customAssertions,
      })) {
        this.#assert[name] = (...args) => {
          this.#counted++;
          return Reflect.apply(check, this, args);
        };
      }
    }
    return this.#assert;
  }

  /** @param {number} count */
  plan(count) {
    validateUint32(count, 'count');
    this.#planned = count;
  }

  /** @param {string} message */
  diagnostic(message) {
    this.#test.diagnostics.push(message);
  }

  /** @param {string} [reason] */
  skip(reason) {
    this.#test.skip = reason || true;
  }

  /** @param {string} [reason] */
  todo(reason) {
    this.#test.todo = reason || true;
  }

  /** @param {boolean} enabled */
  runOnly(enabled) {
    this.#test.runOnly = enabled;
  }

  /** @param {unknown[]} args */
  test(...args) {
    this.#counted++;
    return this.#test.add(args, false);
  }

  /** @type {(condition: Function, options?: { interval?: number, timeout?: number }) => Promise<unknown>} */
  async waitFor(condition, { interval = 50, timeout = 1000 } = {}) {
    validateFunction(condition, 'condition');
    for (const deadline = now() + timeout; ; await new Promise((resolve) => setTimeout(resolve, interval))) {
      try {
        return await condition();
      } catch (cause) {
        if (now() >= deadline) throw new Error('waitFor() timed out', { cause });
      }
    }
  }
}

module.exports = { TestContext, addAssertion };
