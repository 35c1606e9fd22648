'use strict';
// events.on(): events as an async iterator.

const { AbortError, ERR_INVALID_ARG_TYPE } = require('internal/errors');
const { addAbortListener, listen, liveSignalOf } = require('internal/events/helpers');
const { Queue } = require('internal/util/queue');
const { validateInteger } = require('internal/validators');

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

/**
 * @param {any} source
 * @param {string | symbol} name
 * @param {Record<string, any>} [options]
 * @param {boolean} [firstArgumentOnly]  Yields each event's first argument, not an array of all.
 * @returns {AsyncIterableIterator<any>}
 */
function on(source, name, options = {}, firstArgumentOnly = false) {
  const signal = liveSignalOf(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  validateInteger(high, 'options.highWaterMark', 1);
  validateInteger(low, 'options.lowWaterMark', 1);

  const values = new Queue();
  const readers = new Queue();
  /** @type {{ error: unknown } | undefined} */
  let failure;
  let paused = false;
  let ended = false;

  /** @param {unknown} value */
  function deliver(value) {
    if (readers.length > 0) {
      readers.shift().resolve({ value, done: false });
      return;
    }
    values.push(value);
    if (!paused && values.length > high) {
      paused = true;
      source.pause();
    }
  }

  function end() {
    for (const remove of removers.splice(0)) remove();
    ended = true;
    paused = false;
    const result = { value: undefined, done: true };
    while (readers.length > 0) readers.shift().resolve(result);
    return Promise.resolve(result);
  }

  /** @param {unknown} error */
  function fail(error) {
    if (readers.length > 0) readers.shift().reject(error);
    else failure = { error };
    end();
  }

  const removers = [listen(source, name, firstArgumentOnly ? deliver : (...args) => deliver(args))];
  if (name !== 'error' && typeof source.on === 'function') removers.push(listen(source, 'error', fail));
  for (const closing of options.close ?? []) removers.push(listen(source, closing, end));
  if (signal) {
    const abort = () => fail(new AbortError(undefined, { cause: signal.reason }));
    removers.push(addAbortListener(signal, abort)[Symbol.dispose]);
  }

  const iterator = {
    __proto__: AsyncIteratorPrototype,
    next() {
      if (values.length > 0) {
        const value = values.shift();
        if (paused && values.length < low) {
          paused = false;
          source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure) {
        const { error } = failure;
        failure = undefined;
        return Promise.reject(error);
      }
      if (ended) return end();
      const reader = Promise.withResolvers();
      readers.push(reader);
      return reader.promise;
    },
    return: end,
    /** @param {unknown} error */
    throw(error) {
      if (!(error instanceof Error)) throw ERR_INVALID_ARG_TYPE('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
    [Symbol.for('nodejs.watermarkData')]: {
      low,
      high,
      get size() {
        return values.length;
      },
      get isPaused() {
        return paused;
      },
    },
  };
  return /** @type {any} */ (iterator);
}

module.exports = { on };
