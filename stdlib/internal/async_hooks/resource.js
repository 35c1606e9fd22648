'use strict';

const { asyncTracking, getAsyncContext, setAsyncContext } = require('internal/async_context');
const { leave, makeToken, stack } = require('internal/async_hooks/execution');
const { defineErrors } = require('internal/errors');
const { validateFunction, validateString } = require('internal/validators');

const { ERR_ASYNC_TYPE, ERR_INVALID_ASYNC_ID } = defineErrors({
  ERR_ASYNC_TYPE: [TypeError, (type) => `Invalid name for async "type": ${type}`],
  ERR_INVALID_ASYNC_ID: [RangeError, (name, id) => `Invalid ${name} value: ${id}`],
});

// Symbols, not private fields: programs wrap resources in proxies.
const kContext = Symbol('context');
const kToken = Symbol('token');

const hooks = () => require('internal/async_hooks/hooks');

class AsyncResource {
  [kContext] = getAsyncContext();
  /** @type {import('internal/async_hooks/execution').Token} */
  // biome-ignore format: with a semicolon, the engine cannot compile the fields a second time.
  [kToken]

  /**
   * @param {string} type
   * @param {number | { triggerAsyncId?: number, requireManualDestroy?: boolean }} [options]
   */
  constructor(type, options = undefined) {
    validateString(type, 'type');
    const triggerId = typeof options === 'number' ? options : options?.triggerAsyncId;
    if (triggerId !== undefined && !(Number.isSafeInteger(triggerId) && triggerId >= -1)) {
      throw ERR_INVALID_ASYNC_ID('triggerAsyncId', triggerId);
    }
    this[kToken] = makeToken(this, triggerId);
    if (asyncTracking.observer === undefined) return;
    if (type === '') throw ERR_ASYNC_TYPE(type);
    hooks().announce(type, this[kToken], !Object(options).requireManualDestroy);
  }

  /** @type {(action: Function, type?: string, receiver?: unknown) => Function} */
  static bind(action, type, receiver) {
    validateFunction(action, 'fn');
    return new AsyncResource(type || action.name || 'bound-anonymous-fn').bind(action, receiver);
  }

  /** @type {<Result>(action: Function | ((...args: never[]) => Result), receiver?: unknown, ...args: unknown[]) => Result} */
  runInAsyncScope(action, receiver, ...args) {
    const token = this[kToken];
    const outer = getAsyncContext();
    setAsyncContext(this[kContext]);
    if (asyncTracking.observer === undefined) stack.push(token);
    else asyncTracking.observer.before(token);
    try {
      return Reflect.apply(action, receiver, args);
    } finally {
      setAsyncContext(outer);
      if (asyncTracking.observer === undefined) leave(token);
      else asyncTracking.observer.after(token);
    }
  }

  emitDestroy() {
    asyncTracking.observer?.destroy(this[kToken]);
    return this;
  }

  asyncId() {
    return this[kToken].id;
  }

  triggerAsyncId() {
    return this[kToken].triggerId;
  }

  /** @type {(action: Function, receiver?: unknown) => Function} Without a receiver, the caller's is passed on. */
  bind(action, receiver) {
    validateFunction(action, 'fn');
    const resource = this;
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    function bound(...args) {
      return resource.runInAsyncScope(action, receiver === undefined ? this : receiver, ...args);
    }
    return action.length === 0 ? bound : Object.defineProperty(bound, 'length', { value: action.length });
  }
}

/** @param {AsyncResource} resource */
const contextOf = (resource) => resource[kContext];

module.exports = { AsyncResource, contextOf };
