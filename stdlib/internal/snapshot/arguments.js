'use strict';
// Build time only: process.argv for code that just keeps it, keeps a slice of it, or looks for a flag in it.
// A probe hands out proxies, which end it at any other use. The real run hands out arrays that the launch fills.

const maker = require('internal/process/arguments');

const sandbox = binding('sandbox');

/** @type {Array<{ array: string[], start: number }>} */
const placeholders = [];
/** @type {Record<string, Function>} */
const originals = {
  includes: Array.prototype.includes,
  indexOf: Array.prototype.indexOf,
  slice: Array.prototype.slice,
};

const NAMES = Object.keys(originals);
const { apply, getOwnPropertyDescriptor } = Reflect;
const { makeArgv } = maker;
let isBuilding = true;

const refuse = () => sandbox.refuse('process.argv');

/** @type {(absent: unknown) => (...words: unknown[]) => unknown} */
const search =
  (absent) =>
  (...words) => {
    if (words.length !== 1 || typeof words[0] !== 'string') refuse();
    sandbox.assumeNoArgument(/** @type {string} */ (words[0]));
    return absent;
  };

/** @type {(start: number, isProbe: boolean) => string[]} */
function makePlaceholder(start, isProbe) {
  /** @type {Record<string, Function>} */
  const methods = {
    includes: search(false),
    indexOf: search(-1),
    /** @param {number[]} range */
    slice(...range) {
      const from = range[0] ?? 0;
      if (range.length > 1 || !Number.isInteger(from) || from < 0) refuse();
      return makePlaceholder(start + from, isProbe);
    },
  };
  if (!isProbe) {
    const array = /** @type {string[] & Record<string, unknown>} */ (/** @type {string[]} */ ([]));
    // structuredClone() rejects a proxy without asking it, so the probe misses that use.
    Object.defineProperty(array, 'isCopied', { get: refuse, enumerable: true, configurable: true });
    // Evaluation may stop between the fetch of a method and its call.
    for (const name of NAMES) {
      array[name] = (/** @type {unknown[]} */ ...args) =>
        apply(isBuilding ? methods[name] : originals[name], array, args);
    }
    placeholders.push({ array, start });
    return array;
  }

  // A method that is fetched but not called at once could be kept, and called at launch.
  const get = (/** @type {unknown} */ _target, /** @type {string} */ name) =>
    Object.hasOwn(methods, name) &&
    /** @type {unknown[] & Record<string, unknown>} */ (Array.prototype)[name] === originals[name] &&
    sandbox.isCalledAtOnce()
      ? methods[name]
      : refuse();
  // util.inspect() goes past a proxy, to its target, and reads the tag whatever its options.
  /** @type {string[]} */
  const target = Object.defineProperty([], Symbol.toStringTag, { get: refuse });
  return new Proxy(target, new Proxy({}, { get: (_handler, trap) => (trap === 'get' ? get : refuse) }));
}

/** process.argv is made when it is first read. Until then a probe may still become the real run. @param {boolean} isProbe */
function standInForArguments(isProbe) {
  maker.makeArgv = () => {
    maker.makeArgv = makeArgv;
    return makePlaceholder(0, isProbe);
  };
  // The program may have put a getter there, which this does not call.
  if (!isProbe) getOwnPropertyDescriptor(process, 'argv');
}

const canEndProbe = () => maker.makeArgv !== makeArgv;
const endProbe = () => standInForArguments(false);

/** Makes the placeholders ordinary empty arrays. */
function leavePlaceholders() {
  isBuilding = false;
  maker.makeArgv = makeArgv;
  for (const { array } of placeholders) {
    for (const name of ['isCopied', ...NAMES])
      delete (/** @type {unknown[] & Record<string, unknown>} */ (array)[name]);
  }
  return placeholders;
}

module.exports = { canEndProbe, endProbe, leavePlaceholders, placeholders, standInForArguments };
