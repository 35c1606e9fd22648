'use strict';
// Writes and masks WebSocket frames (RFC 6455, 5.2 and 5.3).

const { allocate } = require('internal/buffer/memory');
const { ERR_INVALID_ARG_VALUE, ERR_OUT_OF_RANGE } = require('internal/errors');
const { validateBuffer, validateInteger } = require('internal/validators');

const native = binding('websocket');

const FINAL = 0x80;
const MASKED = 0x80;
const LENGTH_IN_16_BITS = 126;
const LENGTH_IN_64_BITS = 127;
const KEY_SIZE = 4;

/** @type {(opcode: number, length: number, room: number) => Buffer} A final frame's header, and `room` unwritten bytes. */
function startFrame(opcode, length, room) {
  const code = length > 0xffff ? LENGTH_IN_64_BITS : Math.min(length, LENGTH_IN_16_BITS);
  const frame = allocate((code === LENGTH_IN_64_BITS ? 10 : code === LENGTH_IN_16_BITS ? 4 : 2) + room);
  frame[0] = FINAL | opcode;
  frame[1] = code;
  if (code === LENGTH_IN_16_BITS) frame.writeUInt16BE(length, 2);
  if (code === LENGTH_IN_64_BITS) frame.writeBigUInt64BE(BigInt(length), 2);
  return frame;
}

/** @type {(opcode: number, payload: Uint8Array) => Buffer} */
function serverFrame(opcode, payload) {
  const frame = startFrame(opcode, payload.length, payload.length);
  frame.set(payload, frame.length - payload.length);
  return frame;
}

/** @type {(opcode: number, length: number, room: number) => Buffer} The header ends with a new key. */
function startClientFrame(opcode, length, room) {
  const frame = startFrame(opcode, length, KEY_SIZE + room);
  frame[1] |= MASKED;
  return require('internal/crypto/random').fill(frame, frame.length - room - KEY_SIZE, KEY_SIZE);
}

/** @type {(opcode: number, payload: Uint8Array) => Buffer} */
function clientFrame(opcode, payload) {
  const { length } = payload;
  const frame = startClientFrame(opcode, length, length);
  const start = frame.length - length;
  native.mask(payload, frame, start - KEY_SIZE, frame, start, length);
  return frame;
}

/** @type {(opcode: number, payload: Uint8Array) => Buffer} Masks the payload where it lies, and returns its header. */
function maskInPlace(opcode, payload) {
  const header = startClientFrame(opcode, payload.length, 0);
  native.mask(payload, header, header.length - KEY_SIZE, payload, 0, payload.length);
  return header;
}

/** @param {ArrayBufferView} mask */
function validateMask(mask) {
  validateBuffer(mask, 'mask');
  if (mask.byteLength !== KEY_SIZE) throw ERR_INVALID_ARG_VALUE('mask', mask, 'must be 4 bytes long');
}

/** @type {(source: ArrayBufferView, mask: ArrayBufferView, output: ArrayBufferView, offset: number, length: number) => void} */
function websocketMask(source, mask, output, offset, length) {
  validateBuffer(source, 'source');
  validateMask(mask);
  validateBuffer(output, 'output');
  validateInteger(offset, 'offset', 0, output.byteLength);
  validateInteger(length, 'length', 0, source.byteLength);
  const room = output.byteLength - offset;
  if (length > room) throw ERR_OUT_OF_RANGE('length', `<= ${room}`, length);
  native.mask(source, mask, 0, output, offset, length);
}

/** @type {(buffer: ArrayBufferView, mask: ArrayBufferView) => void} */
function websocketUnmask(buffer, mask) {
  validateBuffer(buffer);
  validateMask(mask);
  native.mask(buffer, mask, 0, buffer, 0, buffer.byteLength);
}

module.exports = {
  FINAL,
  KEY_SIZE,
  LENGTH_IN_16_BITS,
  LENGTH_IN_64_BITS,
  MASKED,
  clientFrame,
  maskInPlace,
  serverFrame,
  websocketMask,
  websocketUnmask,
};
