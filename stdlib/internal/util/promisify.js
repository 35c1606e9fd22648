'use strict';

const { validateFunction } = require('internal/validators');

const custom = Symbol.for('nodejs.util.promisify.custom');
/** On a function whose callback gets several results: their names in the object that the promise gives. */
const customPromisifyArgs = Symbol('customPromisifyArgs');

/** @type {(promised: Function) => any} Promisifying the result again gives the same function. */
const markPromisified = (promised) => Object.defineProperty(promised, custom, { value: promised, configurable: true });

/** @param {any} original */
function promisify(original) {
  validateFunction(original, 'original');
  if (original[custom]) {
    validateFunction(original[custom], 'util.promisify.custom');
    return markPromisified(original[custom]);
  }
  /** @type {string[] | undefined} */
  const names = original[customPromisifyArgs];

  /** @param {unknown[]} args */
  function promised(...args) {
    return new Promise((resolve, reject) => {
      const result = original.call(this, ...args, (error, ...values) => {
        if (error) reject(error);
        else if (names && values.length > 1) resolve(Object.fromEntries(names.map((name, i) => [name, values[i]])));
        else resolve(values[0]);
      });
      if (result instanceof Promise) {
        const message = 'Calling promisify on a function that returns a Promise is likely a mistake.';
        process.emitWarning(message, 'DeprecationWarning', 'DEP0174');
      }
    });
  }
  Object.setPrototypeOf(promised, Object.getPrototypeOf(original));
  return Object.defineProperties(markPromisified(promised), Object.getOwnPropertyDescriptors(original));
}
promisify.custom = custom;

module.exports = { customPromisifyArgs, promisify };
