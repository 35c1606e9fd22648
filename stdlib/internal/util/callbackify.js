'use strict';

const { defineError } = require('internal/errors');
const { validateFunction } = require('internal/validators');

const ERR_FALSY_VALUE_REJECTION = defineError('ERR_FALSY_VALUE_REJECTION', Error, function (reason) {
  this.reason = reason;
  return 'Promise was rejected with falsy value';
});

/** @type {(callback: Function, reason: unknown) => void} */
function fail(callback, reason) {
  const error = reason || ERR_FALSY_VALUE_REJECTION(reason);
  if (!reason) Error.captureStackTrace(/** @type {Error} */ (error), fail);
  callback(error);
}

/** @param {Function} original */
function callbackify(original) {
  validateFunction(original, 'original');
  /** @param {any[]} args */
  function callbackified(...args) {
    const last = args.pop();
    validateFunction(last, 'last argument');
    const callback = last.bind(this);
    // The ticks keep what the callback throws out of the promise.
    Reflect.apply(original, this, args).then(
      (/** @type {unknown} */ result) => process.nextTick(callback, null, result),
      (/** @type {unknown} */ reason) => process.nextTick(fail, callback, reason),
    );
  }
  /** @type {PropertyDescriptorMap} */
  const properties = Object.getOwnPropertyDescriptors(original);
  if (typeof properties.length?.value === 'number') properties.length.value++;
  if (typeof properties.name?.value === 'string') properties.name.value += 'Callbackified';
  return Object.defineProperties(callbackified, properties);
}

module.exports = { callbackify };
