'use strict';
// Buffer's methods that read and write numbers.

const { ERR_BUFFER_OUT_OF_BOUNDS, ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } = require('internal/errors');
const { validateNumber } = require('internal/validators');

/** @typedef {(this: Uint8Array, offset: number, size: number) => unknown} Reader */
/** @typedef {(this: Uint8Array, value: number & bigint, offset: number, size: number) => number} Writer Each takes one of the two. */

// Floats and 64-bit integers pass through this, in the machine's little-endian order.
const scratch = require('internal/launch').cache(new DataView(new ArrayBuffer(8)));

/** @type {(value: unknown, name: string, min: number, max: number) => never} */
function throwOutOfBounds(value, name, min, max) {
  validateNumber(value, name);
  if (Math.floor(value) !== value) throw ERR_OUT_OF_RANGE(name, 'an integer', value);
  if (max < 0) throw ERR_BUFFER_OUT_OF_BOUNDS();
  throw ERR_OUT_OF_RANGE(name, `>= ${min} and <= ${max}`, value);
}

/** @type {(bytes: Uint8Array, offset: number, size: number) => void} */
function checkOffset(bytes, offset, size) {
  if (typeof offset !== 'number' || bytes[offset] === undefined || bytes[offset + size - 1] === undefined) {
    throwOutOfBounds(offset, 'offset', 0, bytes.length - size);
  }
}

/** @type {(value: unknown, min: number | bigint, max: unknown, size: number) => never} */
function throwOutOfRange(value, min, max, size) {
  if (size <= 4) throw ERR_OUT_OF_RANGE('value', `>= ${min} and <= ${max}`, value);
  const n = typeof min === 'bigint' ? 'n' : '';
  const power = `2${n} ** ${size * 8 - (min < 0 ? 1 : 0)}${n}`;
  throw ERR_OUT_OF_RANGE('value', `>= ${min < 0 ? `-(${power})` : `0${n}`} and < ${power}`, value);
}

/** @type {(value: number, min: number, max: number, size: number) => number} */
function inRange(value, min, max, size) {
  const number = +value;
  if (number < min || number > max) throwOutOfRange(number, min, max, size);
  return number;
}

/** @type {(value: bigint, min: bigint, max: bigint) => bigint} */
function inBigRange(value, min, max) {
  if (value < min || value > max) throwOutOfRange(value, min, max, 8);
  return value & 0xffff_ffff_ffff_ffffn;
}

/** @type {(bytes: Uint8Array, at: number) => number} */
function get8(bytes, at) {
  checkOffset(bytes, at, 1);
  return bytes[at];
}

/** @type {(bytes: Uint8Array, at: number, little: boolean) => number} */
function get16(bytes, at, little) {
  checkOffset(bytes, at, 2);
  return little ? bytes[at] | (bytes[at + 1] << 8) : (bytes[at] << 8) | bytes[at + 1];
}

/** @type {(bytes: Uint8Array, at: number, little: boolean) => number} Signed. */
function get32(bytes, at, little) {
  checkOffset(bytes, at, 4);
  if (little) return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  return (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
}

/** @type {(bytes: Uint8Array, at: number, little: boolean) => DataView} */
function load32(bytes, at, little) {
  scratch.setInt32(0, get32(bytes, at, little), true);
  return scratch;
}

/** @type {(bytes: Uint8Array, at: number, little: boolean) => DataView} */
function load64(bytes, at, little) {
  checkOffset(bytes, at, 8);
  scratch.setInt32(little ? 0 : 4, get32(bytes, at, little), true);
  scratch.setInt32(little ? 4 : 0, get32(bytes, at + 4, little), true);
  return scratch;
}

/** @type {(bytes: Uint8Array, value: number, at: number) => number} */
function put8(bytes, value, at) {
  checkOffset(bytes, at, 1);
  bytes[at] = value;
  return at + 1;
}

/** @type {(bytes: Uint8Array, value: number, at: number, little: boolean) => number} */
function put16(bytes, value, at, little) {
  checkOffset(bytes, at, 2);
  bytes[at] = little ? value : value >> 8;
  bytes[at + 1] = little ? value >> 8 : value;
  return at + 2;
}

/** @type {(bytes: Uint8Array, value: number, at: number, little: boolean) => number} */
function put32(bytes, value, at, little) {
  checkOffset(bytes, at, 4);
  bytes[at] = little ? value : value >> 24;
  bytes[at + 1] = value >> (little ? 8 : 16);
  bytes[at + 2] = value >> (little ? 16 : 8);
  bytes[at + 3] = little ? value >> 24 : value;
  return at + 4;
}

/** @type {(bytes: Uint8Array, value: number, at: number, little: boolean) => number} */
function putFloat(bytes, value, at, little) {
  scratch.setFloat32(0, value, true);
  return put32(bytes, scratch.getInt32(0, true), at, little);
}

/** @type {(bytes: Uint8Array, at: number, little: boolean) => number} */
function store64(bytes, at, little) {
  checkOffset(bytes, at, 8);
  put32(bytes, scratch.getInt32(little ? 0 : 4, true), at, little);
  return put32(bytes, scratch.getInt32(little ? 4 : 0, true), at + 4, little);
}

/** @type {(bytes: Uint8Array, value: number, at: number, little: boolean) => number} */
function putDouble(bytes, value, at, little) {
  scratch.setFloat64(0, value, true);
  return store64(bytes, at, little);
}

/** @type {(bytes: Uint8Array, value: bigint, at: number, little: boolean, signed: boolean) => number} */
function putBig(bytes, value, at, little, signed) {
  const bits = signed
    ? inBigRange(value, -0x8000_0000_0000_0000n, 0x7fff_ffff_ffff_ffffn)
    : inBigRange(value, 0n, 0xffff_ffff_ffff_ffffn);
  scratch.setBigUint64(0, bits, true);
  return store64(bytes, at, little);
}

/** @type {(size: number) => number} How many values an integer of that many bytes has. */
function spanOf(size) {
  if (!(Number.isInteger(size) && size >= 1 && size <= 6)) throwOutOfBounds(size, 'byteLength', 1, 6);
  return size > 3 ? 0x1000000 * (1 << (size * 8 - 24)) : 1 << (size * 8);
}

/** @type {(bytes: Uint8Array, at: number, size: number, little: boolean, signed: boolean) => number} */
function getSized(bytes, at, size, little, signed) {
  if (at === undefined) throw ERR_INVALID_ARG_TYPE('offset', 'number', at);
  const span = spanOf(size);
  checkOffset(bytes, at, size);
  // Two halves of three bytes keep the loop to integers.
  let high = 0;
  let low = 0;
  for (let i = 0; i < size; i++) {
    high = (high << 8) | (low >> 16);
    low = ((low & 0xffff) << 8) | bytes[little ? at + size - 1 - i : at + i];
  }
  const value = high * 0x1000000 + low;
  return signed && value >= span / 2 ? value - span : value;
}

/** @type {(bytes: Uint8Array, value: number, at: number, size: number, little: boolean, signed: boolean) => number} */
function putSized(bytes, value, at, size, little, signed) {
  const span = spanOf(size);
  const min = signed ? -span / 2 : 0;
  let rest = Math.trunc(inRange(value, min, min + span - 1, size));
  checkOffset(bytes, at, size);
  for (let i = 0; i < size; i++) {
    bytes[little ? at + i : at + size - 1 - i] = rest;
    rest = Math.floor(rest / 256);
  }
  return at + size;
}

/** @type {Record<string, Reader>} */
const readers = {
  readUInt8(at = 0) {
    return get8(this, at);
  },
  readInt8(at = 0) {
    return (get8(this, at) << 24) >> 24;
  },
  readUInt16LE(at = 0) {
    return get16(this, at, true);
  },
  readUInt16BE(at = 0) {
    return get16(this, at, false);
  },
  readInt16LE(at = 0) {
    return (get16(this, at, true) << 16) >> 16;
  },
  readInt16BE(at = 0) {
    return (get16(this, at, false) << 16) >> 16;
  },
  readUInt32LE(at = 0) {
    return get32(this, at, true) >>> 0;
  },
  readUInt32BE(at = 0) {
    return get32(this, at, false) >>> 0;
  },
  readInt32LE(at = 0) {
    return get32(this, at, true);
  },
  readInt32BE(at = 0) {
    return get32(this, at, false);
  },
  readFloatLE(at = 0) {
    return load32(this, at, true).getFloat32(0, true);
  },
  readFloatBE(at = 0) {
    return load32(this, at, false).getFloat32(0, true);
  },
  readDoubleLE(at = 0) {
    return load64(this, at, true).getFloat64(0, true);
  },
  readDoubleBE(at = 0) {
    return load64(this, at, false).getFloat64(0, true);
  },
  readBigUInt64LE(at = 0) {
    return load64(this, at, true).getBigUint64(0, true);
  },
  readBigUInt64BE(at = 0) {
    return load64(this, at, false).getBigUint64(0, true);
  },
  readBigInt64LE(at = 0) {
    return load64(this, at, true).getBigInt64(0, true);
  },
  readBigInt64BE(at = 0) {
    return load64(this, at, false).getBigInt64(0, true);
  },
  readUIntLE(at, size) {
    return getSized(this, at, size, true, false);
  },
  readUIntBE(at, size) {
    return getSized(this, at, size, false, false);
  },
  readIntLE(at, size) {
    return getSized(this, at, size, true, true);
  },
  readIntBE(at, size) {
    return getSized(this, at, size, false, true);
  },
};

/** @type {Record<string, Writer>} */
const writers = {
  writeUInt8(value, at = 0) {
    return put8(this, inRange(value, 0, 0xff, 1), at);
  },
  writeInt8(value, at = 0) {
    return put8(this, inRange(value, -0x80, 0x7f, 1), at);
  },
  writeUInt16LE(value, at = 0) {
    return put16(this, inRange(value, 0, 0xffff, 2), at, true);
  },
  writeUInt16BE(value, at = 0) {
    return put16(this, inRange(value, 0, 0xffff, 2), at, false);
  },
  writeInt16LE(value, at = 0) {
    return put16(this, inRange(value, -0x8000, 0x7fff, 2), at, true);
  },
  writeInt16BE(value, at = 0) {
    return put16(this, inRange(value, -0x8000, 0x7fff, 2), at, false);
  },
  writeUInt32LE(value, at = 0) {
    return put32(this, inRange(value, 0, 0xffff_ffff, 4), at, true);
  },
  writeUInt32BE(value, at = 0) {
    return put32(this, inRange(value, 0, 0xffff_ffff, 4), at, false);
  },
  writeInt32LE(value, at = 0) {
    return put32(this, inRange(value, -0x8000_0000, 0x7fff_ffff, 4), at, true);
  },
  writeInt32BE(value, at = 0) {
    return put32(this, inRange(value, -0x8000_0000, 0x7fff_ffff, 4), at, false);
  },
  writeFloatLE(value, at = 0) {
    return putFloat(this, value, at, true);
  },
  writeFloatBE(value, at = 0) {
    return putFloat(this, value, at, false);
  },
  writeDoubleLE(value, at = 0) {
    return putDouble(this, value, at, true);
  },
  writeDoubleBE(value, at = 0) {
    return putDouble(this, value, at, false);
  },
  writeBigUInt64LE(value, at = 0) {
    return putBig(this, value, at, true, false);
  },
  writeBigUInt64BE(value, at = 0) {
    return putBig(this, value, at, false, false);
  },
  writeBigInt64LE(value, at = 0) {
    return putBig(this, value, at, true, true);
  },
  writeBigInt64BE(value, at = 0) {
    return putBig(this, value, at, false, true);
  },
  writeUIntLE(value, at, size) {
    return putSized(this, value, at, size, true, false);
  },
  writeUIntBE(value, at, size) {
    return putSized(this, value, at, size, false, false);
  },
  writeIntLE(value, at, size) {
    return putSized(this, value, at, size, true, true);
  },
  writeIntBE(value, at, size) {
    return putSized(this, value, at, size, false, true);
  },
};

// Each name with "UInt" may also be spelled with "Uint".
for (const [name, method] of Object.entries({ ...readers, ...writers })) {
  Object.assign(exports, { [name]: method, [name.replace('UInt', 'Uint')]: method });
}
