'use strict';

const { argon2, hkdf, pbkdf2 } = require('internal/crypto/kdf');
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

const ARGON2_VERSION = 0x13;

const argon = {
  ...derivation(
    idl.dictionary('Argon2Params', {
      'associatedData?': idl.bytes,
      memory: idl.unsignedLong,
      nonce: idl.bytes,
      parallelism: idl.unsignedLong,
      passes: idl.unsignedLong,
      'secretValue?': idl.bytes,
      'version?': idl.octet,
    }),
    ({ name, secretValue, version = ARGON2_VERSION, ...costs }, message, tagLength) => {
      if (version !== ARGON2_VERSION) throw operationError(`${version} is not a valid Argon2 version`);
      return inPool(argon2, name.toLowerCase(), { ...costs, message, secret: secretValue, tagLength });
    },
  ),
  formats: ['raw-secret'],
};

module.exports = {
  Argon2d: argon,
  Argon2i: argon,
  Argon2id: argon,
  HKDF: derivation(
    idl.dictionary('HkdfParams', { hash: hashMember, info: idl.bytes, salt: idl.bytes }),
    ({ hash, salt, info }, secret, size) => inPool(hkdf, hash.name, secret, salt, info, size),
  ),
  PBKDF2: derivation(
    idl.dictionary('Pbkdf2Params', { hash: hashMember, iterations: idl.unsignedLong, salt: idl.bytes }),
    ({ hash, salt, iterations }, secret, size) => inPool(pbkdf2, secret, salt, iterations, size, hash.name),
  ),
};
