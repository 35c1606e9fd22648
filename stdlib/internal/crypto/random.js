'use strict';

const { Buffer } = require('buffer');
const { nameNextJob } = require('internal/async_context');
const { isBinary } = require('internal/crypto/bytes');
const { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE, domException } = require('internal/errors');
const { beforeSnapshot } = require('internal/launch');
const { validateBoolean, validateFunction, validateNumber, validateObject } = require('internal/validators');

const native = binding('crypto_random');

const MAX_SIZE = 2 ** 31 - 1;
const MAX_RANGE = 2 ** 48 - 1;
const MAX_WEB_SIZE = 65536;

// Small requests share one system call. The pool grows, so that a program that makes just one waits for few bytes.
const MAX_POOLED = 128;
const MAX_POOL_SIZE = 8192;
let pool = new Uint8Array(0);
let poolUsed = 0;
beforeSnapshot(() => {
  pool = new Uint8Array(0);
  poolUsed = 0;
});

/** @type {(size: number) => number} Where in `pool` that many unused bytes start. */
function draw(size) {
  if (poolUsed + size > pool.length) {
    const fresh = pool.length < MAX_POOL_SIZE ? new Uint8Array(Math.max(4 * pool.length, 4 * MAX_POOLED)) : pool;
    native.fill(fresh, 0, fresh.length);
    pool = fresh;
    poolUsed = 0;
  }
  poolUsed += size;
  return poolUsed - size;
}

/** @type {<T extends Binary>(target: T, offset: number, size: number) => T} */
function fill(target, offset, size) {
  if (size > MAX_POOLED || !(target instanceof Uint8Array)) {
    native.fill(target, offset, size);
    return target;
  }
  const start = draw(size);
  for (let i = 0; i < size; i++) {
    target[offset + i] = pool[start + i];
    pool[start + i] = 0;
  }
  return target;
}

/** @type {(count: unknown, name: string, unit: number, limit: number) => number} */
function byteCount(count, name, unit, limit) {
  validateNumber(count, name);
  const bytes = count * unit;
  if (!(bytes >= 0 && bytes <= limit)) throw ERR_OUT_OF_RANGE(name, `>= 0 && <= ${limit}`, bytes);
  return bytes >>> 0;
}

/** @type {(target: Binary & { BYTES_PER_ELEMENT?: number }, offset: number, size: number | undefined) => [number, number]} Takes elements, and gives bytes. */
function byteRange(target, offset, size) {
  if (!isBinary(target)) throw ERR_INVALID_ARG_TYPE('buf', ['ArrayBuffer', 'ArrayBufferView'], target);
  const unit = target.BYTES_PER_ELEMENT ?? 1;
  const start = byteCount(offset, 'offset', unit, Math.min(target.byteLength, MAX_SIZE));
  if (size === undefined) return [start, target.byteLength - start];
  const length = byteCount(size, 'size', unit, MAX_SIZE);
  if (start + length > target.byteLength)
    throw ERR_OUT_OF_RANGE('size + offset', `<= ${target.byteLength}`, start + length);
  return [start, length];
}

/** @type {<T extends Binary>(target: T, offset?: number, size?: number) => T} */
function randomFillSync(target, offset = 0, size = undefined) {
  const [start, length] = byteRange(target, offset, size);
  return fill(target, start, length);
}

/** @type {(target: Binary, offset: number | Function, size?: number | Function, callback?: Function) => void} */
function randomFill(target, offset, size, callback) {
  if (typeof offset === 'function') return randomFill(target, 0, undefined, offset);
  if (typeof size === 'function') return randomFill(target, offset, undefined, size);
  const [start, length] = byteRange(target, offset, size);
  validateFunction(callback, 'callback');
  if (/** @type {ArrayBuffer} */ (/** @type {ArrayBufferView} */ (target).buffer ?? target).resizable) {
    // resize() could unmap the memory under a pool thread.
    fill(target, start, length);
    return void require('internal/timers/immediates').answerSoon(callback, null, target);
  }
  nameNextJob('RANDOMBYTESREQUEST');
  native.fillLater(target, start, length, (/** @type {Error} */ error) =>
    error ? callback(error) : callback(null, target),
  );
}

/**
 * @overload
 * @param {number} size
 * @returns {Buffer}
 */
/**
 * @overload
 * @param {number} size
 * @param {Function} callback
 * @returns {void}
 */
/**
 * @param {number} size
 * @param {Function} [callback]
 */
function randomBytes(size, callback) {
  const bytes = Buffer.allocUnsafeSlow(byteCount(size, 'size', 1, MAX_SIZE));
  return callback === undefined ? fill(bytes, 0, bytes.length) : randomFill(bytes, 0, undefined, callback);
}

/** @type {(range: number) => number} Draws again past the last whole multiple of the range, to have no bias. */
function uniformBelow(range) {
  // Three bytes keep the arithmetic in small integers.
  const size = range <= 0x100000 ? 3 : 6;
  const span = size === 3 ? 0x1000000 : MAX_RANGE + 1;
  const limit = span - (span % range);
  for (;;) {
    const start = draw(size);
    let value = 0;
    for (let i = 0; i < size; i++) value = value * 256 + pool[start + i];
    if (value < limit) return value % range;
  }
}

/** @type {(min: number, max?: number | Function, callback?: unknown) => number | undefined} */
function randomInt(min, max, callback) {
  if (max === undefined || typeof max === 'function') {
    callback = max;
    max = min;
    min = 0;
  }
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (!Number.isSafeInteger(min)) throw ERR_INVALID_ARG_TYPE('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) throw ERR_INVALID_ARG_TYPE('max', 'a safe integer', max);
  if (max <= min) throw ERR_OUT_OF_RANGE('max', `greater than the value of "min" (${min})`, max);
  if (max - min > MAX_RANGE) throw ERR_OUT_OF_RANGE(min === 0 ? 'max' : 'max - min', `<= ${MAX_RANGE}`, max - min);
  const value = min + uniformBelow(max - min);
  if (callback === undefined) return value;
  process.nextTick(callback, undefined, value);
}

/** @type {(version: 4 | 7, options: { disableEntropyCache?: boolean } | undefined) => string} */
function makeUuid(version, options) {
  if (options !== undefined) validateObject(options, 'options');
  const bypassesPool = options?.disableEntropyCache;
  if (bypassesPool !== undefined) validateBoolean(bypassesPool, 'options.disableEntropyCache');
  const start = bypassesPool ? 0 : draw(16);
  const source = bypassesPool ? fill(new DataView(new ArrayBuffer(16)), 0, 16) : pool;
  if (version === 7) Buffer.from(source.buffer, start, 6).writeUIntBE(Date.now(), 0, 6);
  return native.formatUuid(source, start, version);
}

/** @type {(array: ArrayBufferView) => ArrayBufferView} */
function getRandomValues(array) {
  const type = require('internal/util/kinds').typedArrayName(array);
  if (type === undefined || type.startsWith('Float')) {
    throw domException('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
  }
  if (array.byteLength > MAX_WEB_SIZE) {
    throw new (require('internal/web/dom_exception').QuotaExceededError)('The requested length exceeds 65,536 bytes');
  }
  return fill(array, 0, array.byteLength);
}

module.exports = {
  fill,
  getRandomValues,
  randomBytes,
  randomFill,
  randomFillSync,
  randomInt,
  /** @type {(options?: object) => string} */
  randomUUID: (options) => makeUuid(4, options),
  /** @type {(options?: object) => string} */
  randomUUIDv7: (options) => makeUuid(7, options),
};
