'use strict';

const { defineLazyFrom } = require('internal/launch');
const { validateNumber } = require('internal/validators');
const { Buffer, MAX_LENGTH } = require('internal/buffer/constructor');
const { inspection } = require('internal/buffer/methods');

const MAX_STRING_LENGTH = 2 ** 29 - 24;

module.exports = {
  Buffer,
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  get INSPECT_MAX_BYTES() {
    return inspection.maxBytes;
  },
  set INSPECT_MAX_BYTES(value) {
    validateNumber(value, 'INSPECT_MAX_BYTES', 0);
    inspection.maxBytes = value;
  },
};

defineLazyFrom(module.exports, 'internal/buffer/extras', 'transcode isUtf8 isAscii btoa atob');
defineLazyFrom(module.exports, 'internal/buffer/blob', 'Blob File resolveObjectURL');
