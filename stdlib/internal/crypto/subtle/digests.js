'use strict';

const { BUFFER } = require('internal/buffer/encodings');
const { digestWhole } = require('internal/crypto/digests');
const idl = require('internal/crypto/subtle/idl');
const { inNextTask, inPool, notSupported, operationError } = require('internal/crypto/subtle/outcomes');

const LONGEST_DIRECT_MESSAGE = 64 << 10;

/** @type {import('./registry').Scheme & Record<string, any>} */
const fixed = {
  params: { digest: null },

  /** @type {(params: any, data: Uint8Array) => Promise<Uint8Array>} */
  digest({ name }, data) {
    if (data.length > LONGEST_DIRECT_MESSAGE) return inPool(binding('crypto_digest').digestLater, name, data);
    return inNextTask(() => digestWhole(name, data, BUFFER));
  },
};

/** @type {import('./registry').Scheme & Record<string, any>} With no name or customization, cSHAKE is SHAKE. */
const extendable = {
  params: {
    digest: idl.dictionary('CShakeParams', {
      'customization?': idl.bytes,
      'functionName?': idl.bytes,
      outputLength: idl.unsignedLong,
    }),
  },

  check({ customization, functionName, outputLength }) {
    if (customization?.length || functionName?.length)
      throw notSupported('Customized cSHAKE is not available in evpack');
    if (outputLength % 8 !== 0) throw operationError('outputLength must be a multiple of 8');
  },

  /** @type {(params: any, data: Uint8Array) => Promise<Uint8Array>} */
  digest: ({ name, outputLength }, data) =>
    inNextTask(() => digestWhole(name.slice(1), data, BUFFER, outputLength / 8)),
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
