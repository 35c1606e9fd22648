'use strict';

const { BUFFER } = require('internal/buffer/encodings');
const { ProvidedMac, startHmac } = require('internal/crypto/digests');
const { makeKey, materialOf } = require('internal/crypto/key_object');
const { randomBytes } = require('internal/crypto/random');
const idl = require('internal/crypto/subtle/idl');
const { dataError, inNextTask, operationError } = require('internal/crypto/subtle/outcomes');
const { hashMember } = require('internal/crypto/subtle/registry');

const { equalInConstantTime } = binding('crypto_plain');

/** @typedef {import('./registry').Scheme & Record<string, any>} Scheme */

/** @type {Record<string, number>} A key is one block long unless told otherwise. */
const BLOCK_BITS = {
  'SHA-1': 512,
  'SHA-256': 512,
  'SHA-384': 1024,
  'SHA-512': 1024,
  'SHA3-256': 1088,
  'SHA3-384': 832,
  'SHA3-512': 576,
};

/**
 * @param {object} recipe
 * @param {Function} recipe.keyParams
 * @param {Function | null} recipe.signParams
 * @param {string[]} recipe.formats
 * @param {(params: any) => number} recipe.usualLength
 * @param {(algorithm: any) => string | undefined} recipe.jwkName
 * @param {(params: any, algorithm: any, key: Uint8Array) => any} recipe.start
 * @returns {Scheme}
 */
function macScheme({ keyParams, signParams, formats, usualLength, jwkName, start }) {
  /** @type {(params: any, key: any, data: Uint8Array) => Uint8Array} */
  function compute(params, { algorithm, keyObject }, data) {
    const mac = start(params, algorithm, materialOf(keyObject));
    mac.add(data, BUFFER);
    return mac.finish(BUFFER);
  }

  /** @type {(params: any) => number} */
  function keyLength(params) {
    if (params.length === 0) throw operationError('Zero-length key is not supported');
    return params.length ?? usualLength(params);
  }

  return {
    params: {
      generateKey: keyParams,
      keyLength: keyParams,
      importKey: keyParams,
      sign: signParams,
      verify: signParams,
    },
    usages: { secret: ['sign', 'verify'] },
    formats,
    keyLength,
    jwk: (algorithm) => ({ kty: 'oct', use: 'sig', alg: jwkName(algorithm) }),

    async generate(params) {
      const length = keyLength(params);
      const bytes = randomBytes(Math.ceil(length / 8));
      bytes[bytes.length - 1] &= 0xff << (-length & 7);
      return makeKey('secret', bytes);
    },

    describe({ hash, length }, { symmetricKeySize }) {
      if (length === 0) throw dataError('HmacImportParams.length cannot be 0');
      if (symmetricKeySize === 0) throw dataError('Zero-length key is not supported');
      if (length !== undefined && Math.ceil(length / 8) !== symmetricKeySize) throw dataError('Invalid key length');
      return { length: length ?? 8 * symmetricKeySize, ...(hash && { hash }) };
    },

    /** @type {(params: any, key: any, data: Uint8Array) => Promise<Uint8Array>} */
    sign: (params, key, data) => inNextTask(() => compute(params, key, data)),

    /** @type {(params: any, key: any, data: Uint8Array, signature: Uint8Array) => Promise<boolean>} */
    verify: (params, key, data, signature) =>
      inNextTask(() => equalInConstantTime(compute(params, key, data), signature)),
  };
}

const kmac = macScheme({
  keyParams: idl.dictionary('KmacKeyGenParams', { 'length?': idl.unsignedLong }),
  signParams: idl.dictionary('KmacParams', { 'customization?': idl.bytes, outputLength: idl.unsignedLong }),
  formats: ['raw-secret', 'jwk'],
  usualLength: ({ name }) => Number(name.slice(4)),
  jwkName: ({ name }) => `K${name.slice(4)}`,
  start({ name, customization, outputLength }, _, key) {
    if (outputLength % 8 !== 0) throw new RangeError('outputLength must be a multiple of 8');
    return new ProvidedMac(name, key, { custom: customization, size: outputLength / 8 });
  },
});

module.exports = {
  HMAC: macScheme({
    keyParams: idl.dictionary('HmacImportParams', { hash: hashMember, 'length?': idl.unsignedLong }),
    signParams: null,
    formats: ['raw', 'raw-secret', 'jwk'],
    usualLength: ({ hash }) => BLOCK_BITS[hash.name],
    jwkName: ({ hash }) => (hash.name.startsWith('SHA-') ? `HS${hash.name.slice(4)}` : undefined),
    start: (_, { hash }, key) => startHmac(hash.name, key),
  }),
  KMAC128: kmac,
  KMAC256: kmac,
};
