'use strict';
// A stdlib module's top level runs at build time and is saved in the snapshot, so it only defines things.
// What differs between launches goes through these helpers.

const { setHook } = binding('core');

/** @type {Array<() => void>} */
const resets = [];

/**
 * A value computed on first use in each process, and forgotten before a snapshot is taken.
 * @template T
 * @param {() => T} compute
 * @returns {() => T}
 */
function perLaunch(compute) {
  /** @type {T | undefined} */
  let value;
  let known = false;
  resets.push(() => {
    value = undefined;
    known = false;
  });
  return () => {
    if (!known) {
      value = compute();
      known = true;
    }
    return value;
  };
}

/**
 * Registers work that drops a cache or a pool before a snapshot is taken.
 * @param {() => void} reset
 */
function beforeSnapshot(reset) {
  resets.push(reset);
}

function forgetLaunchState() {
  for (const reset of resets) reset();
}

/**
 * Defines a property whose value is made on first read. It then becomes an ordinary writable property.
 * @param {object} target
 * @param {PropertyKey} name
 * @param {() => unknown} make
 * @param {boolean} [enumerable]
 */
function defineLazy(target, name, make, enumerable = true) {
  /** @type {(holder: object, value: unknown) => boolean} */
  const settle = (holder, value) =>
    Reflect.defineProperty(holder, name, { value, enumerable, writable: true, configurable: true });
  Object.defineProperty(target, name, {
    enumerable,
    configurable: true,
    get() {
      const value = make();
      settle(target, value);
      return value;
    },
    set(value) {
      settle(this ?? target, value);
    },
  });
}

module.exports = {
  beforeSnapshot,
  defineLazy,
  forgetLaunchState,
  perLaunch,
  /** @type {(name: string, value: unknown) => void} Stores a value that C++ reads with Env::hook(). */
  setHook,
};
