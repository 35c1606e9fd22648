'use strict';
// SubtleCrypto.supports().

const { normalize, schemeOf } = require('internal/crypto/subtle/registry');

/** @type {(operation: string, algorithm: unknown, length?: any) => boolean} */
function allows(operation, algorithm, length = null) {
  try {
    const params = normalize(algorithm, operation);
    const scheme = schemeOf(params.name);
    if (operation === 'generateKey' || operation === 'importKey') scheme.checkImport?.(params);
    else scheme.check?.(params, length);
    if (operation === 'generateKey') scheme.keyLength?.(params);
    return true;
  } catch {
    return false;
  }
}

/** @type {(algorithm: any) => any} Undefined for an unknown algorithm. */
const schemeNamed = (algorithm) => schemeOf(`${algorithm?.name ?? algorithm}`);

/** @type {(algorithm: any) => number | null | undefined} */
function keyLengthOf(algorithm) {
  try {
    const params = normalize(algorithm, 'keyLength');
    return schemeOf(params.name).keyLength(params);
  } catch {
    return undefined;
  }
}

/** @type {(operation: string, algorithm: any, extra: any) => boolean} `extra` is a length or a second algorithm. */
function supports(operation, algorithm, extra) {
  switch (operation) {
    case 'encrypt':
    case 'decrypt':
    case 'sign':
    case 'verify':
    case 'digest':
    case 'generateKey':
    case 'importKey':
    case 'deriveBits':
      return allows(operation, algorithm, extra);
    case 'exportKey':
      return Boolean(schemeNamed(algorithm)?.formats?.includes('jwk'));
    case 'getPublicKey':
      return Boolean(schemeNamed(algorithm)?.usages?.public);
    case 'deriveKey': {
      const length = keyLengthOf(extra);
      return length !== undefined && allows('importKey', extra) && allows('deriveBits', algorithm, length);
    }
    case 'wrapKey':
      return (
        (allows(operation, algorithm) || allows('encrypt', algorithm)) && (!extra || supports('exportKey', extra, null))
      );
    case 'unwrapKey':
      return (allows(operation, algorithm) || allows('decrypt', algorithm)) && (!extra || allows('importKey', extra));
    case 'encapsulateBits':
    case 'decapsulateBits':
      return allows('encapsulate', algorithm);
    case 'encapsulateKey':
    case 'decapsulateKey':
      return (
        allows('encapsulate', algorithm) && Boolean(schemeNamed(extra)?.usages?.secret) && allows('importKey', extra)
      );
    default:
      return false;
  }
}

module.exports = { supports };
