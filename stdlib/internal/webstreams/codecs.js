'use strict';
// The streams that encode and decode text, and that compress and decompress.

const { ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS, codedError } = require('internal/errors');
const { isArrayBuffer } = require('internal/buffer/kinds');
const { TextDecoder, TextEncoder } = require('internal/text/encoding');
const { describe } = require('internal/webstreams/common');
const { TransformStream } = require('internal/webstreams/transform');

/** @import { Controller } from 'internal/webstreams/types' */

/** @import * as web from 'internal/webstreams/types' */

/** @type {Record<string, [string, string]>} */
const ZLIB_KINDS = {
  gzip: ['Gzip', 'Gunzip'],
  deflate: ['Deflate', 'Inflate'],
  'deflate-raw': ['DeflateRaw', 'InflateRaw'],
  brotli: ['BrotliCompress', 'BrotliDecompress'],
};

/** @type {(convert: (chunk: unknown) => ArrayLike<unknown>, finish: () => ArrayLike<unknown>) => web.WebPair} Empty results are left out. */
function converting(convert, finish) {
  /** @type {(controller: Controller, output: ArrayLike<unknown>) => void} */
  const emit = (controller, output) => output.length > 0 && controller.enqueue(output);
  return new TransformStream({
    transform: (/** @type {unknown} */ chunk, /** @type {Controller} */ controller) =>
      void emit(controller, convert(chunk)),
    flush: (/** @type {Controller} */ controller) => void emit(controller, finish()),
  });
}

function encodingPair() {
  const encoder = new TextEncoder();
  let leadSurrogate = '';
  /** @param {unknown} chunk */
  const convert = (chunk) => {
    const text = `${leadSurrogate}${chunk}`;
    leadSurrogate = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.slice(-1) : '';
    return encoder.encode(leadSurrogate ? text.slice(0, -1) : text);
  };
  return converting(convert, () => encoder.encode(leadSurrogate));
}

/** @type {(chunk: unknown) => Uint8Array} */
function bytesOf(chunk) {
  if (isArrayBuffer(chunk)) return new Uint8Array(chunk);
  if (typeof chunk === 'string' || (ArrayBuffer.isView(chunk) && isArrayBuffer(chunk.buffer)))
    return /** @type {Uint8Array} */ (chunk);
  if (chunk === null) throw codedError('ERR_STREAM_NULL_VALUES', TypeError, 'May not write null values to stream');
  throw ERR_INVALID_ARG_TYPE(
    'chunk',
    [ArrayBuffer.isView(chunk) ? 'ArrayBuffer' : 'string', 'Buffer', 'TypedArray', 'DataView'],
    chunk,
  );
}

/** @type {(format: unknown, direction: 0 | 1) => web.WebPair} */
function zlibPair(format, direction) {
  const name = `${format}`;
  if (!Object.hasOwn(ZLIB_KINDS, name)) {
    const place = `Failed to construct '${direction === 0 ? 'Compression' : 'Decompression'}Stream'`;
    const message = `${place}: 1st argument '${name}' is not a valid enum value of type CompressionFormat.`;
    throw codedError('ERR_INVALID_ARG_VALUE', TypeError, message);
  }
  const stream = new (Reflect.get(require('internal/zlib/streams'), ZLIB_KINDS[name][direction]))({
    rejectGarbageAfterEnd: true,
  });
  // Closing must fail if the data was cut short, which only the last flush shows.
  if (direction === 1) stream._final = require('stream').Transform.prototype._final;
  /** @type {(error: CodedError) => unknown} The standard asks for a TypeError where the data is bad. */
  const mapError = (error) =>
    error.errno ? Object.assign(new TypeError(error.message, { cause: error }), { code: error.code }) : error;
  const { readableToWeb, writableToWeb } = require('internal/webstreams/to_web');
  const strategy = {
    highWaterMark: stream.readableHighWaterMark,
    size: (/** @type {Uint8Array} */ bytes) => bytes.length,
  };
  return {
    readable: readableToWeb(stream, { strategy }, { mapError }),
    writable: writableToWeb(stream, { mapError, mapChunk: bytesOf }),
  };
}

/** @type {(Class: new (...args: never[]) => object, stateOf: (stream: object) => object | false) => void} */
function describeCodec(Class, stateOf) {
  describe(Class, (stream) => {
    const state = stateOf(Object(stream));
    if (!state) throw ERR_INVALID_THIS(Class.name);
    return { ...state };
  });
}

class TextEncoderStream {
  #state;

  constructor() {
    const { readable, writable } = encodingPair();
    this.#state = { encoding: 'utf-8', readable, writable };
  }

  get encoding() {
    return this.#state.encoding;
  }

  get readable() {
    return this.#state.readable;
  }

  get writable() {
    return this.#state.writable;
  }

  static {
    describeCodec(TextEncoderStream, (stream) => #state in stream && stream.#state);
  }
}

class TextDecoderStream {
  #state;

  /**
   * @param {string} [label]
   * @param {object} [options]
   */
  constructor(label = 'utf-8', options = undefined) {
    const decoder = new TextDecoder(label, options);
    const { encoding, fatal, ignoreBOM } = decoder;
    const convert = (/** @type {unknown} */ chunk) => decoder.decode(chunk ?? null, { stream: true });
    const { readable, writable } = converting(convert, () => decoder.decode());
    this.#state = { encoding, fatal, ignoreBOM, readable, writable };
  }

  get encoding() {
    return this.#state.encoding;
  }

  get fatal() {
    return this.#state.fatal;
  }

  get ignoreBOM() {
    return this.#state.ignoreBOM;
  }

  get readable() {
    return this.#state.readable;
  }

  get writable() {
    return this.#state.writable;
  }

  static {
    describeCodec(TextDecoderStream, (stream) => #state in stream && stream.#state);
  }
}

class CompressionStream {
  #state;

  /** @param {string} format */
  constructor(format) {
    this.#state = zlibPair(format, 0);
  }

  get readable() {
    return this.#state.readable;
  }

  get writable() {
    return this.#state.writable;
  }

  static {
    describeCodec(CompressionStream, (stream) => #state in stream && stream.#state);
  }
}

class DecompressionStream {
  #state;

  /** @param {string} format */
  constructor(format) {
    this.#state = zlibPair(format, 1);
  }

  get readable() {
    return this.#state.readable;
  }

  get writable() {
    return this.#state.writable;
  }

  static {
    describeCodec(DecompressionStream, (stream) => #state in stream && stream.#state);
  }
}

module.exports = { CompressionStream, DecompressionStream, TextDecoderStream, TextEncoderStream };
