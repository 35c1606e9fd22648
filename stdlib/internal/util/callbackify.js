'use strict';

const { defineError } = require('internal/errors');
const { validateFunction } = require('internal/validators');

const ERR_FALSY_VALUE_REJECTION = defineError('ERR_FALSY_VALUE_REJECTION', Error, function (reason) {
  this.reason = reason;
  return 'Promise was rejected with falsy value';
});

/** @param {Function} original */
function callbackify(original) {
  validateFunction(original, 'original');
  /** @param {any[]} args */
  function callbackified(...args) {
    const last = args.pop();
    validateFunction(last, 'last argument');
    const callback = last.bind(this);
    /** @param {unknown} reason */
    const fail = (reason) => callback(reason || ERR_FALSY_VALUE_REJECTION(reason));
    // The ticks keep what the callback throws out of the promise.
    Reflect.apply(original, this, args).then(
      (/** @type {unknown} */ result) => process.nextTick(callback, null, result),
      (/** @type {unknown} */ reason) => process.nextTick(fail, reason),
    );
  }
  /** @type {PropertyDescriptorMap} */
  const properties = Object.getOwnPropertyDescriptors(original);
  if (typeof properties.length?.value === 'number') properties.length.value++;
  if (typeof properties.name?.value === 'string') properties.name.value += 'Callbackified';
  return Object.defineProperties(callbackified, properties);
}

module.exports = { callbackify };
