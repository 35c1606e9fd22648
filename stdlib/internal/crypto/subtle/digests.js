'use strict';

const { Buffer } = require('buffer');
const { BUFFER } = require('internal/buffer/encodings');
const { fromBigInt } = require('internal/crypto/bytes');
const { digestWhole } = require('internal/crypto/digests');
const idl = require('internal/crypto/subtle/idl');
const { inNextTask, inPool, operationError } = require('internal/crypto/subtle/outcomes');

const LONGEST_DIRECT_MESSAGE = 64 << 10;
const NOTHING = new Uint8Array(0);

/** @type {import('./registry').Scheme & Record<string, any>} */
const fixed = {
  params: { digest: null },

  /** @type {(params: any, data: Uint8Array) => Promise<Uint8Array>} */
  digest({ name }, data) {
    if (data.length > LONGEST_DIRECT_MESSAGE) return inPool(binding('crypto_digest').digestLater, name, data);
    return inNextTask(() => digestWhole(name, data, BUFFER));
  },
};

/** @type {(number: number) => Uint8Array} NIST SP 800-185's left_encode. */
function leftEncode(number) {
  const bytes = fromBigInt(number);
  return Uint8Array.of(bytes.length, ...bytes);
}

/** @type {(params: any, data: Uint8Array) => Uint8Array} OpenSSL has cSHAKE's permutation, under the name of its user. */
function customShake({ name, outputLength, functionName = NOTHING, customization = NOTHING }, data) {
  const bits = Number(name.slice(-3));
  if (functionName.length + customization.length === 0)
    return digestWhole(`shake${bits}`, data, BUFFER, outputLength / 8);
  const rate = 200 - bits / 4;
  const head = Buffer.concat([
    leftEncode(rate),
    ...[functionName, customization].flatMap((text) => [leftEncode(8 * text.length), text]),
  ]);
  const padded = Buffer.concat([head], Math.ceil(head.length / rate) * rate);
  return digestWhole(`keccak-kmac-${bits}`, Buffer.concat([padded, data]), BUFFER, outputLength / 8);
}

/** @type {import('./registry').Scheme & Record<string, any>} */
const extendable = {
  params: {
    digest: idl.dictionary('CShakeParams', {
      'customization?': idl.bytes,
      'functionName?': idl.bytes,
      outputLength: idl.unsignedLong,
    }),
  },

  check({ outputLength }) {
    if (outputLength % 8 !== 0) throw operationError('outputLength must be a multiple of 8');
  },

  /** @type {(params: any, data: Uint8Array) => Promise<Uint8Array>} */
  digest: (params, data) => inNextTask(() => customShake(params, data)),
};

module.exports = {
  'SHA-1': fixed,
  'SHA-256': fixed,
  'SHA-384': fixed,
  'SHA-512': fixed,
  'SHA3-256': fixed,
  'SHA3-384': fixed,
  'SHA3-512': fixed,
  cSHAKE128: extendable,
  cSHAKE256: extendable,
};
