'use strict';
// What the asymmetric signature algorithms share.

const { materialOf } = require('internal/crypto/key_object');
const { inPool } = require('internal/crypto/subtle/outcomes');

const { signLater, verifyLater } = binding('crypto_signature');

/** @type {(choose: (params: any, algorithm: any) => { digest?: string, params?: object, width?: number }) => object} */
function signingMethods(choose) {
  /** @type {(params: any, key: any) => unknown[]} */
  function settings(params, { algorithm, keyObject }) {
    const chosen = choose(params, algorithm);
    return [materialOf(keyObject), chosen.params, chosen.width ?? 0, chosen.digest ?? ''];
  }

  return {
    /** @type {(params: any, key: any, data: Uint8Array) => Promise<Uint8Array>} */
    sign: (params, key, data) => inPool(signLater, ...settings(params, key), data),

    /** @type {(params: any, key: any, data: Uint8Array, signature: Uint8Array) => Promise<boolean>} */
    verify: (params, key, data, signature) => inPool(verifyLater, ...settings(params, key), data, signature),
  };
}

module.exports = { SIGNING_USAGES: { public: ['verify'], private: ['sign'] }, signingMethods };
