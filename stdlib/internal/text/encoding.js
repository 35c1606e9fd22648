'use strict';
// TextEncoder and TextDecoder.

const { Buffer } = require('buffer');
const { ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS, defineErrors } = require('internal/errors');
const { cache, perLaunch } = require('internal/launch');
const { validateObject, validateString } = require('internal/validators');
const { LATIN1, UTF16LE, UTF8 } = require('internal/buffer/encodings');
const { isAnyArrayBuffer, isUint8Array } = require('internal/buffer/kinds');
const { SHORT, writeString } = require('internal/buffer/memory');
const { defineInterface } = require('internal/web/interface');

const { encode, isAscii, isUtf8, read } = binding('buffer');
const native = binding('text');

const { ERR_ENCODING_INVALID_ENCODED_DATA, ERR_ENCODING_NOT_SUPPORTED } = defineErrors({
  ERR_ENCODING_INVALID_ENCODED_DATA: [TypeError, (name) => `The encoded data was not valid for encoding ${name}`],
  ERR_ENCODING_NOT_SUPPORTED: [RangeError, (label) => `The "${label}" encoding is not supported`],
});

const ANY_OBJECT = { nullable: true, array: true, function: true };
const NO_BYTES = new Uint8Array(0);
/** V8 makes a typed array of up to 64 bytes quickest, so short text is encoded here and then copied. */
const scratch = cache(new Uint8Array(SHORT * 12));
const MEDIUM_BYTES = 4096;
const mediumScratch = perLaunch(() => new Uint8Array(MEDIUM_BYTES));

class TextEncoder {
  #encoding = 'utf-8';

  get encoding() {
    return this.#encoding;
  }

  /** @param {unknown} [input] */
  encode(input = '') {
    if (!(#encoding in this)) throw ERR_INVALID_THIS('TextEncoder');
    const text = `${input}`;
    if (text.length * 3 > scratch.length) {
      if (text.length * 3 > MEDIUM_BYTES) return new Uint8Array(encode(text, UTF8));
      const room = mediumScratch();
      return room.slice(0, writeString(room, text, 0, MEDIUM_BYTES, UTF8));
    }
    const bytes = new Uint8Array(writeString(scratch, text, 0, scratch.length, UTF8));
    for (let i = 0; i < bytes.length; i++) bytes[i] = scratch[i];
    return bytes;
  }

  /** @type {(source: string, destination: Uint8Array) => { read: number, written: number }} */
  encodeInto(source, destination) {
    if (!(#encoding in this)) throw ERR_INVALID_THIS('TextEncoder');
    validateString(source, 'src');
    if (!isUint8Array(destination)) throw ERR_INVALID_ARG_TYPE('dest', 'Uint8Array', destination);
    const written = writeString(destination, source, 0, destination.length, UTF8);
    const surelyFitted = destination.length - written >= 4;
    return { read: surelyFitted ? source.length : native.unitsIn(destination, written), written };
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    return { encoding: this.#encoding };
  }
}

/** @type {(input: unknown) => Uint8Array} */
function bytesOf(input) {
  if (isUint8Array(input)) return input;
  if (ArrayBuffer.isView(input)) {
    return /** @type {ArrayBuffer} */ (input.buffer).detached
      ? NO_BYTES
      : new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  }
  if (isAnyArrayBuffer(input)) return input.byteLength === 0 ? NO_BYTES : new Uint8Array(input);
  throw ERR_INVALID_ARG_TYPE('input', ['SharedArrayBuffer', 'ArrayBuffer', 'ArrayBufferView'], input);
}

/** @type {(bytes: Uint8Array) => number} Where a character starts that more bytes could still complete, or the length. */
function endOfWholeCharacters(bytes) {
  const { length } = bytes;
  let start = length - 1;
  while (start > 0 && start > length - 3 && (bytes[start] & 0xc0) === 0x80) start--;
  const lead = bytes[start];
  if (!(lead >= 0xc2 && lead <= 0xf4) || length - start >= Math.clz32(~lead << 24)) return length;
  // These leads allow fewer second bytes: the rest would be overlong, a surrogate, or past U+10FFFF.
  const second = bytes[start + 1];
  const isTooLow = (lead === 0xe0 && second < 0xa0) || (lead === 0xf0 && second < 0x90);
  const isTooHigh = (lead === 0xed && second > 0x9f) || (lead === 0xf4 && second > 0x8f);
  return isTooLow || isTooHigh ? length : start;
}

class TextDecoder {
  #encoding;
  #fatal;
  #ignoreBOM;
  #isAtStart = true;
  /** @type {Uint8Array | undefined} The start of a UTF-8 character. */
  #held;
  /** @type {object | undefined} ICU's converter. Made on first use, as a snapshot cannot hold one. */
  #converter;

  /**
   * @param {unknown} [label]
   * @param {{ fatal?: boolean, ignoreBOM?: boolean } | null} [options]
   */
  constructor(label = 'utf-8', options = null) {
    const name = `${label}`;
    validateObject(options, 'options', ANY_OBJECT);
    const encoding =
      name === 'utf-8' || name === 'utf8' ? 'utf-8' : require('internal/text/labels').encodingOfLabel(name);
    if (encoding === undefined) throw ERR_ENCODING_NOT_SUPPORTED(name);
    this.#encoding = encoding;
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
  }

  /** @type {(value: TextDecoder) => TextDecoder} */
  static #checked(value) {
    if (Object(value) !== value || !(#encoding in value)) throw ERR_INVALID_THIS('TextDecoder');
    return value;
  }

  get encoding() {
    return TextDecoder.#checked(this).#encoding;
  }

  get fatal() {
    return TextDecoder.#checked(this).#fatal;
  }

  get ignoreBOM() {
    return TextDecoder.#checked(this).#ignoreBOM;
  }

  /** @type {(input?: unknown, options?: { stream?: boolean } | null) => string} */
  decode(input = NO_BYTES, options = null) {
    const encoding = TextDecoder.#checked(this).#encoding;
    const bytes = bytesOf(input);
    if (options !== null) validateObject(options, 'options', ANY_OBJECT);
    const isLast = !options?.stream;
    const text = encoding === 'utf-8' ? this.#decodeUtf8(bytes, isLast) : this.#decodeOther(bytes, isLast);
    const wasAtStart = this.#isAtStart;
    this.#isAtStart = isLast || text === undefined || (wasAtStart && text === '');
    if (text === undefined) throw ERR_ENCODING_INVALID_ENCODED_DATA(encoding);
    const hasMark = wasAtStart && text !== '' && text.charCodeAt(0) === 0xfeff && encoding.startsWith('utf-');
    return hasMark && !this.#ignoreBOM ? text.slice(1) : text;
  }

  /** @type {(input: Uint8Array, isLast: boolean) => string | undefined} */
  #decodeUtf8(input, isLast) {
    const bytes = this.#held === undefined ? input : Buffer.concat([this.#held, input]);
    const end = isLast ? bytes.length : endOfWholeCharacters(bytes);
    this.#held = undefined;
    if (this.#fatal && !isUtf8(end === bytes.length ? bytes : bytes.subarray(0, end))) return undefined;
    if (end < bytes.length) this.#held = new Uint8Array(bytes.subarray(end));
    return read(bytes, 0, end, UTF8);
  }

  /** @type {(bytes: Uint8Array, isLast: boolean) => string | undefined} */
  #decodeOther(bytes, isLast) {
    const encoding = this.#encoding;
    if (encoding === 'x-user-defined' || (encoding === 'windows-1252' && isAscii(bytes))) {
      const text = read(bytes, 0, bytes.length, LATIN1);
      return text.replace(/[\x80-\xff]/g, (/** @type {string} */ high) =>
        String.fromCharCode(0xf700 + high.charCodeAt(0)),
      );
    }
    if (encoding === 'utf-16le' && isLast && this.#converter === undefined && bytes.length % 2 === 0) {
      const text = read(bytes, 0, bytes.length, UTF16LE);
      return this.#fatal && !text.isWellFormed() ? undefined : text.toWellFormed();
    }
    // The standard decodes GBK as its superset.
    this.#converter ??= native.open(encoding === 'gbk' ? 'gb18030' : encoding, this.#fatal);
    if (this.#converter === undefined) throw ERR_ENCODING_NOT_SUPPORTED(encoding);
    return native.decode(this.#converter, bytes, isLast);
  }
}

defineInterface(TextEncoder);
defineInterface(TextDecoder, ['encoding', 'fatal', 'ignoreBOM']);

module.exports = { TextDecoder, TextEncoder };
