'use strict';
// Readables over iterables, and over streams that only emit events.

const { Buffer } = require('buffer');
const { ERR_INVALID_ARG_TYPE, combineErrors } = require('internal/errors');
const { nextTick } = require('internal/tasks');
const { ERR_STREAM_NULL_VALUES } = require('internal/streams/errors');
const { fail } = require('internal/streams/lifecycle');

/** @type {(value: any) => boolean} */
const isThenable = (value) => typeof value?.then === 'function';

/** @type {(iterator: any, error: unknown) => Promise<void>} Lets the iterator see the error, then ends it. */
async function closeIterator(iterator, error) {
  if (error !== undefined && error !== null && typeof iterator.throw === 'function') {
    const { value, done } = await iterator.throw(error);
    await value;
    if (done) return;
  }
  if (typeof iterator.return === 'function') await (await iterator.return()).value;
}

/** @type {(Kind: any, iterable: any, options?: any) => any} */
function fromIterable(Kind, iterable, options) {
  if (typeof iterable === 'string' || iterable instanceof Buffer) {
    /** @this {any} */
    function read() {
      this.push(iterable);
      this.push(null);
    }
    return new Kind({ objectMode: true, ...options, read });
  }
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) throw ERR_INVALID_ARG_TYPE('iterable', ['Iterable'], iterable);
  const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Kind({ objectMode: true, highWaterMark: 1, ...options });
  let isPumping = false;

  // Up to its first await this runs at once, so a plain iterable never waits.
  async function pump() {
    isPumping = true;
    try {
      for (let hasRoom = true; hasRoom; ) {
        const { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        const chunk = !isAsync && isThenable(value) ? await value : value;
        if (chunk === null) throw ERR_STREAM_NULL_VALUES();
        hasRoom = stream.push(chunk);
      }
      isPumping = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  stream._read = () => isPumping || pump();
  const destroyFirst = stream._destroy;
  /** @type {(reason: unknown, callback: Function) => void} */
  stream._destroy = (reason, callback) => {
    destroyFirst.call(stream, reason, (/** @type {unknown} */ failure) => {
      const error = failure || reason;
      closeIterator(iterator, error).then(
        () => nextTick(callback, error),
        (thrown) => nextTick(callback, combineErrors(error, thrown)),
      );
    });
  };
  return stream;
}

/** @type {(stream: any, source: any) => void} */
function adoptLegacy(stream, source) {
  let isPaused = false;
  source.on('data', (/** @type {unknown} */ chunk) => {
    if (stream.push(chunk) || !source.pause) return;
    isPaused = true;
    source.pause();
  });
  source.on('end', () => stream.push(null));
  source.on('error', (/** @type {unknown} */ error) => fail(stream, error));
  source.on('close', () => stream.destroy());
  source.on('destroy', () => stream.destroy());
  stream._read = () => {
    if (!isPaused || !source.resume) return;
    isPaused = false;
    source.resume();
  };
  for (const name of Object.keys(source)) {
    if (stream[name] === undefined && typeof source[name] === 'function') stream[name] = source[name].bind(source);
  }
}

/** @type {(Kind: any, source: any, options?: any) => any} */
function fromLegacy(Kind, source, options) {
  /** @type {(error: unknown, callback: Function) => void} */
  const destroy = (error, callback) => {
    require('internal/streams/abort').destroyAny(source, error);
    callback(error);
  };
  const objectMode = source.readableObjectMode ?? source.objectMode ?? true;
  return new Kind({ objectMode, ...options, destroy }).wrap(source);
}

module.exports = { adoptLegacy, fromIterable, fromLegacy, isThenable };
