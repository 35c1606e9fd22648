'use strict';
// Where a Buffer's memory comes from. Small ones are cut from a shared pool.

const { beforeSnapshot, cache } = require('internal/launch');
const { BASE64, BASE64URL, HEX, UTF16LE, UTF8 } = require('internal/buffer/encodings');

const { allocateUninitialized } = binding('core');
const { byteLength, encode, makeRoom, preventDetach, write } = binding('buffer');

/** Up to this length, a loop in JavaScript is quicker than a call into C++. */
const SHORT = 16;
/** V8 keeps a typed array of up to this size on its own heap, which is quicker than any allocation. */
const ON_HEAP_BYTES = 64;
/** From this size on, dead Buffers pile up faster than V8 would collect them by itself. */
const LARGE_BYTES = 4096;

/** Makes Buffers without checks: it shares its prototype with Buffer. */
/** @type {RawBufferClass} */
const RawBuffer = /** @type {never} */ (
  class RawBuffer extends Uint8Array {
    /**
     * @param {ArrayBuffer} source
     * @param {number} [offset]
     * @param {number} [length]
     */
    // biome-ignore lint/complexity/noUselessConstructor: the default one spreads its arguments, which is slower
    constructor(source, offset, length) {
      super(source, offset, length);
    }
  }
);

const pool = cache({
  /** What has `poolSize`: Buffer, once it is defined. */
  settings: { poolSize: 64 * 1024 },
  /** @type {ArrayBuffer | undefined} */
  memory: undefined,
  /** @type {Uint8Array | undefined} */
  bytes: undefined,
  size: 0,
  used: 0,
});

beforeSnapshot(() => Object.assign(pool, { memory: undefined, bytes: undefined, size: 0, used: 0 }));

function renewPool() {
  pool.memory = allocateUninitialized(pool.settings.poolSize);
  preventDetach(pool.memory);
  pool.bytes = new RawBuffer(pool.memory);
  pool.size = pool.bytes.length;
  pool.used = 0;
}

/** @type {(size: number) => Buffer} The pool's next bytes. The next Buffer starts at a multiple of 8. */
function takeFromPool(size) {
  const buffer = new RawBuffer(pool.memory, pool.used, size);
  pool.used = (pool.used + size + 7) & ~7;
  return buffer;
}

/** @type {(size: number) => Buffer} A Buffer with memory of its own, which is not zeroed. */
function allocateUnpooled(size) {
  return size <= ON_HEAP_BYTES ? new RawBuffer(size) : new RawBuffer(allocateUninitialized(Math.trunc(size)));
}

/** @type {(size: number) => Buffer} */
function allocateZeroed(size) {
  if (size >= LARGE_BYTES) makeRoom();
  return new RawBuffer(size);
}

/** @type {(size: number) => Buffer} A Buffer that is not zeroed. The size is an integer. */
function allocate(size) {
  if (size <= 0) return new RawBuffer();
  if (size >= pool.settings.poolSize >>> 1) return allocateUnpooled(size);
  if (size > pool.size - pool.used) renewPool();
  return takeFromPool(size);
}

/** @type {(bytes: Uint8Array, text: string, start: number, end: number, encoding: number) => number} */
function writeString(bytes, text, start, end, encoding) {
  const { length } = text;
  if (length <= SHORT && encoding === UTF8 && length <= end - start) {
    let i = 0;
    for (; i < length; i++) {
      const code = text.charCodeAt(i);
      if (code > 0x7f) break;
      bytes[start + i] = code;
    }
    if (i === length) return length;
  }
  return write(bytes, text, start, end, encoding);
}

/** @type {(length: number, encoding: number) => number} The most bytes that a string of this length can need. */
function mostBytes(length, encoding) {
  if (encoding === UTF8) return length * 3;
  if (encoding === UTF16LE) return length * 2;
  if (encoding === BASE64 || encoding === BASE64URL) return (length * 3) >>> 2;
  return encoding === HEX ? length >>> 1 : length;
}

/** @type {(text: string, encoding: number) => Buffer} */
function fromString(text, encoding) {
  let size = mostBytes(text.length, encoding);
  if (size === 0) return new RawBuffer();
  const limit = pool.settings.poolSize >>> 1;
  if (size >= limit || size > pool.size - pool.used) {
    if (text.length < limit) size = byteLength(text, encoding);
    if (size >= limit) return new RawBuffer(encode(text, encoding));
    if (size >= pool.size - pool.used) renewPool();
  }
  return takeFromPool(writeString(/** @type {Uint8Array} */ (pool.bytes), text, pool.used, pool.used + size, encoding));
}

/** @type {(view: ArrayBufferView) => Buffer} A Buffer over the same memory. */
function bufferOver(view) {
  return new RawBuffer(view.buffer, view.byteOffset, view.byteLength);
}

module.exports = {
  RawBuffer,
  SHORT,
  allocate,
  allocateUnpooled,
  allocateZeroed,
  bufferOver,
  fromString,
  pool,
  writeString,
};
