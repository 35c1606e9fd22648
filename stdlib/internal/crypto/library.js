'use strict';
// What the crypto library offers, and its settings.

const { ERR_CRYPTO_ENGINE_UNKNOWN, ERR_CRYPTO_FIPS_UNAVAILABLE } = require('internal/crypto/errors');
const { perLaunch } = require('internal/launch');
const { validateNumber, validateString } = require('internal/validators');

/** @type {(kind: string) => () => string[]} Of two names that differ only in case, the first is kept. */
function catalogue(kind) {
  const names = perLaunch(() => {
    /** @type {string[]} */
    const listed = /** @type {Record<string, Function>} */ (binding('crypto_catalogue'))[kind]();
    return [...new Map(listed.reverse().map((name) => [name.toLowerCase(), name])).values()].sort();
  });
  return () => [...names()];
}

const cipherNames = catalogue('ciphers');

module.exports = {
  getCiphers: () =>
    cipherNames()
      .map((name) => name.toLowerCase())
      .sort(),
  getCurves: catalogue('curves'),
  getHashes: catalogue('digests'),
  getFips: () => 0,

  /** @param {unknown} enabled */
  setFips(enabled) {
    if (enabled) throw ERR_CRYPTO_FIPS_UNAVAILABLE();
  },

  /** @type {(id: string, flags?: number) => never} A static executable can load no engine. */
  setEngine(id, flags) {
    validateString(id, 'id');
    if (flags) validateNumber(flags, 'flags');
    throw ERR_CRYPTO_ENGINE_UNKNOWN(id);
  },

  secureHeapUsed: () => require('internal/crypto/secure_heap').secureHeapUsed(),
};
