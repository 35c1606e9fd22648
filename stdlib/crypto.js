'use strict';
// Requiring this module loads none of its parts: each is loaded by the first use of one of its exports.

const { defineLazy } = require('internal/launch');

/** The functions of each part. The digit after a name is its `length`. */
const FUNCTIONS = {
  hash: 'createHash:2 createHmac:3 hash:3 timingSafeEqual:0',
  random: 'randomBytes:2 randomFill:4 randomFillSync:1 randomInt:3 randomUUID:1 randomUUIDv7:1 getRandomValues:1',
  cipher: 'createCipheriv:4 createDecipheriv:4 getCipherInfo:1',
  mac: 'createMac:3 getMacs:0',
  key_input: 'createPrivateKey:1 createPublicKey:1 createSecretKey:2',
  keygen: 'generateKey:3 generateKeySync:2 generateKeyPair:3 generateKeyPairSync:2',
  signature: 'createSign:2 createVerify:2 sign:4 verify:5',
  key_operations:
    'privateDecrypt:2 privateEncrypt:2 publicDecrypt:2 publicEncrypt:2 diffieHellman:2 encapsulate:2 decapsulate:3',
  kdf: 'argon2:3 argon2Sync:2 hkdf:6 hkdfSync:5 pbkdf2:6 pbkdf2Sync:5 scrypt:4 scryptSync:3',
  diffie_hellman: 'createDiffieHellman:4 createDiffieHellmanGroup:1 getDiffieHellman:1',
  ecdh: 'createECDH:1',
  primes: 'checkPrime:1 checkPrimeSync:1 generatePrime:3 generatePrimeSync:1',
  x509: 'parsePKCS12:1',
  library: 'getCiphers:0 getCurves:0 getHashes:0 getFips:0 setFips:1 setEngine:2 secureHeapUsed:0',
};

const VALUES = {
  hash: 'Hash Hmac',
  cipher: 'Cipheriv Decipheriv',
  key_object: 'KeyObject',
  signature: 'Sign Verify',
  diffie_hellman: 'DiffieHellman DiffieHellmanGroup',
  ecdh: 'ECDH',
  x509: 'X509Certificate',
  spkac: 'Certificate',
  constants: 'constants',
  webcrypto: 'webcrypto subtle',
};

/**
 * A function is a plain property, not a getter, so that importing or mocking it loads nothing.
 * @type {(part: string, name: string, length: number) => Function}
 */
function forwarder(part, name, length) {
  /** @type {Function} */
  let target;
  /** @param {unknown[]} args */
  function forward(...args) {
    target ??= require(`internal/crypto/${part}`)[name];
    return target(...args);
  }
  return Object.defineProperties(forward, { name: { value: name }, length: { value: length } });
}

/** @type {Record<string, any>} */
const crypto = module.exports;

for (const [part, words] of Object.entries(FUNCTIONS)) {
  for (const word of words.split(' ')) {
    const name = word.slice(0, -2);
    crypto[name] = forwarder(part, name, +word.at(-1));
  }
}
for (const [part, names] of Object.entries(VALUES)) {
  for (const name of names.split(' ')) defineLazy(crypto, name, () => require(`internal/crypto/${part}`)[name]);
}
for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  Object.defineProperty(crypto, name, { value: crypto.randomBytes, writable: true, configurable: true });
}
Object.defineProperty(crypto, 'fips', { get: crypto.getFips, set: crypto.setFips });
Object.defineProperty(crypto.generateKeyPair, require('internal/util/promisify').customPromisifyArgs, {
  value: ['publicKey', 'privateKey'],
});
