'use strict';
// Requiring this module loads none of its parts: each is loaded by the first use of one of its exports.

const { defineLazy, defineLazyFrom } = require('internal/launch');

const PARTS = {
  hash: 'createHash createHmac hash timingSafeEqual Hash Hmac',
  random: 'randomBytes randomFill randomFillSync randomInt randomUUID randomUUIDv7 getRandomValues',
  cipher: 'createCipheriv createDecipheriv getCipherInfo Cipheriv Decipheriv',
  mac: 'createMac getMacs',
  key_object: 'KeyObject',
  key_input: 'createPrivateKey createPublicKey createSecretKey',
  keygen: 'generateKey generateKeySync generateKeyPair generateKeyPairSync',
  signature: 'createSign createVerify sign verify Sign Verify',
  key_operations: 'privateDecrypt privateEncrypt publicDecrypt publicEncrypt diffieHellman encapsulate decapsulate',
  kdf: 'argon2 argon2Sync hkdf hkdfSync pbkdf2 pbkdf2Sync scrypt scryptSync',
  diffie_hellman: 'createDiffieHellman createDiffieHellmanGroup getDiffieHellman DiffieHellman DiffieHellmanGroup',
  ecdh: 'createECDH ECDH',
  primes: 'checkPrime checkPrimeSync generatePrime generatePrimeSync',
  x509: 'X509Certificate parsePKCS12',
  spkac: 'Certificate',
  library: 'getCiphers getCurves getHashes getFips setFips setEngine secureHeapUsed',
  constants: 'constants',
  webcrypto: 'webcrypto subtle',
};

/** @type {Record<string, any>} */
const crypto = module.exports;

for (const [part, names] of Object.entries(PARTS)) defineLazyFrom(crypto, `internal/crypto/${part}`, names);
for (const name of ['prng', 'pseudoRandomBytes', 'rng']) defineLazy(crypto, name, () => crypto.randomBytes, false);
Object.defineProperty(crypto, 'fips', { get: () => crypto.getFips(), set: (enabled) => crypto.setFips(enabled) });
