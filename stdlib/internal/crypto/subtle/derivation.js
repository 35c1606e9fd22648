'use strict';

const { hkdf, pbkdf2 } = require('internal/crypto/kdf');
const { materialOf } = require('internal/crypto/key_object');
const { view } = require('internal/crypto/bytes');
const idl = require('internal/crypto/subtle/idl');
const { inPool, operationError } = require('internal/crypto/subtle/outcomes');
const { hashMember } = require('internal/crypto/subtle/registry');

/** @type {(params: Function, derive: (params: any, secret: Uint8Array, size: number) => Promise<any>) => object} */
const derivation = (params, derive) => ({
  params: { importKey: null, keyLength: null, deriveBits: params },
  usages: { secret: ['deriveKey', 'deriveBits'] },
  formats: ['raw', 'raw-secret'],
  keyLength: () => null,
  describe: () => ({}),

  /** @type {(params: any, length: number | null) => void} */
  check({ iterations }, length) {
    if (length === null) throw operationError('length cannot be null');
    if (length % 8 !== 0) throw operationError('length must be a multiple of 8');
    if (iterations === 0) throw operationError('iterations cannot be zero');
  },

  /** @type {(params: any, key: any, length: number) => Promise<Uint8Array>} */
  derive: (params, { keyObject }, length) => derive(params, materialOf(keyObject), length / 8).then(view),
});

module.exports = {
  HKDF: derivation(
    idl.dictionary('HkdfParams', { hash: hashMember, info: idl.bytes, salt: idl.bytes }),
    ({ hash, salt, info }, secret, size) => inPool(hkdf, hash.name, secret, salt, info, size),
  ),
  PBKDF2: derivation(
    idl.dictionary('Pbkdf2Params', { hash: hashMember, iterations: idl.unsignedLong, salt: idl.bytes }),
    ({ hash, salt, iterations }, secret, size) => inPool(pbkdf2, secret, salt, iterations, size, hash.name),
  ),
};
