'use strict';
// Mock functions, methods and properties.

const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('internal/errors');
const { validateBoolean, validateFunction, validateInteger, validateObject } = require('internal/validators');

/** @import { MockOptions } from 'internal/test/types' */

/** @type {(object: object, name: PropertyKey) => PropertyDescriptor | undefined} Own or inherited. */
const findDescriptor = (object, name) =>
  object === null
    ? undefined
    : (Object.getOwnPropertyDescriptor(object, name) ?? findDescriptor(Object.getPrototypeOf(object), name));

/** @type {(object: object, name: PropertyKey, descriptor: PropertyDescriptor) => () => void} Returns the undoing. */
function replaceProperty(object, name, descriptor) {
  const own = Object.getOwnPropertyDescriptor(object, name);
  Object.defineProperty(object, name, own ? descriptor : { ...descriptor, configurable: true });
  return () => (own ? Object.defineProperty(object, name, own) : Reflect.deleteProperty(object, name));
}

/** @typedef {Function & { mock: MockFunctionContext }} Spy */
/** @typedef {Record<PropertyKey, unknown>} Holder  An object that has a member to mock. */

/** What a mock stands in with, and the record of its uses. */
class Script {
  /** @type {object[]} */
  uses = [];
  #once = new Map();

  /** @param {unknown} standing */
  constructor(standing) {
    this.standing = standing;
  }

  /** @type {(value: unknown, use: number | undefined, name: string) => void} */
  setOnce(value, use, name) {
    validateInteger(use ?? this.uses.length, name, this.uses.length);
    this.#once.set(use ?? this.uses.length, value);
  }

  next() {
    const once = this.#once.get(this.uses.length);
    return this.#once.delete(this.uses.length) ? once : this.standing;
  }
}

class MockFunctionContext {
  #script;
  #restore;

  /**
   * @param {Script} script
   * @param {() => void} restore
   */
  constructor(script, restore) {
    this.#script = script;
    this.#restore = restore;
  }

  restore() {
    this.#restore();
  }

  get calls() {
    return [...this.#script.uses];
  }

  callCount() {
    return this.#script.uses.length;
  }

  /** @param {Function} implementation */
  mockImplementation(implementation) {
    validateFunction(implementation, 'implementation');
    this.#script.standing = implementation;
  }

  /** @type {(implementation: Function, onCall?: number) => void} */
  mockImplementationOnce(implementation, onCall) {
    validateFunction(implementation, 'implementation');
    this.#script.setOnce(implementation, onCall, 'onCall');
  }

  resetCalls() {
    this.#script.uses = [];
  }
}

/** @type {(original: Function, implementation: Function, times: number, uninstall?: () => void) => Spy} */
function spyOn(original, implementation, times, uninstall) {
  if (times !== Infinity) validateInteger(times, 'options.times', 1);
  const script = new Script(implementation);
  const context = new MockFunctionContext(script, () => {
    script.standing = original;
    uninstall?.();
  });

  /** @type {<Result>(args: unknown[], receiver: unknown, target: Function | undefined, call: (current: Function) => Result) => Result} */
  function record(args, receiver, target, call) {
    const current = script.next();
    if (script.uses.length + 1 === times) context.restore();
    /** @type {{ result: ReturnType<typeof call> | undefined } & Record<string, unknown>} */
    const use = { arguments: args, error: undefined, result: undefined, stack: new Error(), target, this: receiver };
    try {
      use.result = call(current);
      if (target) use.this = use.result;
      return use.result;
    } catch (error) {
      Object.assign(use, { error });
      throw error;
    } finally {
      script.uses.push(use);
    }
  }
  return new Proxy(/** @type {Spy} */ (original), {
    apply: (_, receiver, args) =>
      record(args, receiver, undefined, (current) => Reflect.apply(current, receiver, args)),
    construct: (target, args, made) =>
      record(args, undefined, target, (current) => Reflect.construct(current, args, made)),
    get: (target, name, receiver) => (name === 'mock' ? context : Reflect.get(target, name, receiver)),
  });
}

/** @type {(args: unknown[], ...names: string[]) => [Function[], MockOptions]} Functions may be left out before the options. */
function splitArguments(args, ...names) {
  const found = args.findIndex((arg) => typeof arg === 'object' && arg !== null);
  const functions = args.slice(0, found < 0 ? names.length : Math.min(found, names.length));
  for (const [i, each] of functions.entries()) if (each !== undefined) validateFunction(each, names[i]);
  const options = args[functions.length] ?? {};
  validateObject(options, 'options');
  return [/** @type {Function[]} */ (functions), options];
}

/** @type {(object: unknown, name: unknown, keyName: string) => void} */
function validateTarget(object, name, keyName) {
  validateObject(object, 'object', { array: true, function: true });
  if (typeof name !== 'string' && typeof name !== 'symbol')
    throw ERR_INVALID_ARG_TYPE(keyName, ['string', 'symbol'], name);
}

class MockTracker {
  /** @type {Array<{ restore: () => void }>} */
  #mocks = [];
  /** @type {InstanceType<typeof import('./mock_timers').MockTimers> | undefined} */
  #timers;

  get timers() {
    this.#timers ??= new (require('internal/test/mock_timers').MockTimers)();
    return this.#timers;
  }

  /** @param {unknown[]} args  [original,] [implementation,] [options] */
  fn(...args) {
    const [[original = function () {}, implementation = original], { times = Infinity }] = splitArguments(
      args,
      'original',
      'implementation',
    );
    const spy = spyOn(original, implementation, times);
    this.#mocks.push(spy.mock);
    return spy;
  }

  /** @type {(object: Holder, name: PropertyKey, ...args: unknown[]) => Spy} Then [implementation,] [options]. */
  method(object, name, ...args) {
    validateTarget(object, name, 'methodName');
    const [[implementation], { getter = false, setter = false, times = Infinity }] = splitArguments(
      args,
      'implementation',
    );
    validateBoolean(getter, 'options.getter');
    validateBoolean(setter, 'options.setter');
    if (getter && setter) throw ERR_INVALID_ARG_VALUE('options.setter', setter, "cannot be used with 'options.getter'");
    const slot = getter ? 'get' : setter ? 'set' : 'value';
    // Reading it first settles a lazy export into a data property.
    const original = slot === 'value' ? object[name] : findDescriptor(object, name)?.[slot];
    if (typeof original !== 'function') throw ERR_INVALID_ARG_VALUE('methodName', original, 'must be a method');
    const spy = spyOn(original, implementation ?? original, times, () => uninstall());
    const found = findDescriptor(object, name);
    const descriptor = slot === 'value' && found?.get ? { writable: true } : found;
    // As in Node, an inherited method stays the object's own after it is restored.
    if (!Object.hasOwn(object, name)) replaceProperty(object, name, { ...descriptor, [slot]: original });
    const uninstall = replaceProperty(object, name, { ...descriptor, [slot]: spy });
    this.#mocks.push(spy.mock);
    return spy;
  }

  /** @type {(object: Holder, name: PropertyKey, ...args: unknown[]) => Spy} */
  getter(object, name, ...args) {
    return this.#accessor('getter', object, name, args);
  }

  /** @type {(object: Holder, name: PropertyKey, ...args: unknown[]) => Spy} */
  setter(object, name, ...args) {
    return this.#accessor('setter', object, name, args);
  }

  /** @type {(kind: 'getter' | 'setter', object: Holder, name: PropertyKey, args: unknown[]) => Spy} */
  #accessor(kind, object, name, args) {
    const [[implementation], options] = splitArguments(args, 'implementation');
    if (options[kind] === false) throw ERR_INVALID_ARG_VALUE(`options.${kind}`, false, 'cannot be false');
    return this.method(object, name, implementation, { ...options, [kind]: true });
  }

  /** @type {(object: Holder, name: PropertyKey, ...value: unknown[]) => unknown} */
  property(object, name, ...given) {
    validateTarget(object, name, 'propertyName');
    if (!(name in object)) throw ERR_INVALID_ARG_VALUE('propertyName', name, 'is not a property of the object');
    const isReadOnly = findDescriptor(object, name)?.writable === false;
    const script = new Script(given.length > 0 ? given[0] : object[name]);
    /** @type {(type: string, value: unknown) => unknown} */
    function record(type, value) {
      script.uses.push({ type, value, stack: new Error() });
      return value;
    }
    /** @param {unknown} value */
    function set(value) {
      if (isReadOnly) throw ERR_INVALID_ARG_VALUE('propertyName', name, 'cannot be set');
      script.standing = record('set', value);
    }
    const context = {
      get accesses() {
        return [...script.uses];
      },
      accessCount: () => script.uses.length,
      mockImplementation: set,
      mockImplementationOnce: (/** @type {unknown} */ value, /** @type {number} */ use) =>
        script.setOnce(value, use, 'onAccess'),
      resetAccesses: () => script.uses.splice(0),
      restore: replaceProperty(object, name, { get: () => record('get', script.next()), set }),
    };
    this.#mocks.push(context);
    return new Proxy(object, { get: (target, key) => (key === 'mock' ? context : target[key]) });
  }

  /** As in Node, a program has this only with a flag. */
  get module() {
    if (!require('internal/options').getOption('--experimental-test-module-mocks')) return undefined;
    return (/** @type {string | { href: string }} */ specifier, /** @type {object} */ options) => {
      const context = require('internal/test/mock_module').mockModule(specifier, options);
      this.#mocks.push(context);
      return context;
    };
  }

  restoreAll() {
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#mocks = [];
  }
}

module.exports = { MockTracker, replaceProperty };
