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

  /** @type {(chunk: unknown) => boolean} */
  function push(chunk) {
    if (chunk === null) throw ERR_STREAM_NULL_VALUES();
    return stream.push(chunk);
  }

  /** @type {(pending?: PromiseLike<unknown>) => Promise<void>} Takes over from pumpNow() if that meets a promise. */
  async function pumpLater(pending) {
    try {
      for (let hasRoom = pending === undefined || push(await pending); hasRoom; ) {
        const { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        hasRoom = push(!isAsync && isThenable(value) ? await value : value);
      }
      isPumping = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  function pumpNow() {
    try {
      for (let hasRoom = true; hasRoom; ) {
        const { value, done } = iterator.next();
        if (done) return void stream.push(null);
        if (isThenable(value)) return void pumpLater(value);
        hasRoom = push(value);
      }
      isPumping = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  stream._read = () => {
    if (isPumping) return;
    isPumping = true;
    if (isAsync) pumpLater();
    else pumpNow();
  };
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
