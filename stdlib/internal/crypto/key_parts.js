'use strict';
// Asymmetric keys to and from their bare parts: raw bytes, and JSON Web Keys (RFC 7517, 7518 and 8037).

const { Buffer } = require('buffer');
const { toBigInt } = require('internal/crypto/bytes');
const { convertPoint, curveNamed, publicPoint } = require('internal/crypto/curves');
const {
  ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS,
  ERR_CRYPTO_INVALID_JWK,
  ERR_CRYPTO_JWK_UNSUPPORTED_CURVE,
  ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE,
} = require('internal/crypto/errors');
const { materialOf } = require('internal/crypto/key_object');
const { ERR_FEATURE_UNAVAILABLE_ON_PLATFORM, defineError } = require('internal/errors');

const native = binding('crypto_key');

const invalidKeyData = defineError('ERR_INVALID_ARG_VALUE', TypeError, 'Invalid key data');
const unsuitableEncoding = () => ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS('is incompatible with the key type');

/** @type {Record<string, string>} The JWK names of the key types that are just a string of bytes. */
const OCTET_TYPES = { __proto__: null, ed25519: 'Ed25519', ed448: 'Ed448', x25519: 'X25519', x448: 'X448' };

/** @type {Record<string, string>} */
const JWK_CURVES = {
  __proto__: null,
  prime256v1: 'P-256',
  secp256k1: 'secp256k1',
  secp384r1: 'P-384',
  secp521r1: 'P-521',
};

/** OpenSSL's name for each member of an RSA JWK. The first two are public. */
const RSA_PARTS = Object.entries({
  n: 'n',
  e: 'e',
  d: 'd',
  p: 'rsa-factor1',
  q: 'rsa-factor2',
  dp: 'rsa-exponent1',
  dq: 'rsa-exponent2',
  qi: 'rsa-coefficient1',
});

/** @type {(type: string) => void} */
function rejectPostQuantum(type) {
  if (/^(ml-kem|ml-dsa|slh-dsa)-/i.test(type)) throw ERR_FEATURE_UNAVAILABLE_ON_PLATFORM(type.toUpperCase());
}

/** @type {(key: any, pointForm?: string) => any} */
function rawPublicKey(key, pointForm) {
  const type = key.asymmetricKeyType;
  if (type !== 'ec' && !OCTET_TYPES[type]) throw unsuitableEncoding();
  const bytes = native.bytesPart(materialOf(key), 'pub');
  return type === 'ec' ? convertPoint(curveNamed(key.asymmetricKeyDetails.namedCurve), bytes, pointForm) : bytes;
}

/** @type {(key: any) => any} */
function rawPrivateKey(key) {
  const handle = materialOf(key);
  if (OCTET_TYPES[key.asymmetricKeyType]) return native.bytesPart(handle, 'priv');
  if (key.asymmetricKeyType !== 'ec') throw unsuitableEncoding();
  return native.integerPart(handle, 'priv', Math.ceil(native.bits(handle) / 8));
}

/** @type {(type: string, curveName: string | undefined, bytes: any, isPrivate: boolean) => object} Gives a handle. */
function fromRawKey(type, curveName, bytes, isPrivate) {
  rejectPostQuantum(type);
  if (type !== 'ec' && !OCTET_TYPES[type]) throw unsuitableEncoding();
  const curve = type === 'ec' ? curveNamed(curveName) : undefined;
  const parts = { group: curve?.name, [isPrivate ? 'priv' : 'pub']: bytes };
  if (curve) {
    parts.pub = isPrivate ? publicPoint(curve, bytes) : convertPoint(curve, bytes);
    if (!(parts.pub?.length > 1)) throw invalidKeyData();
    if (isPrivate) parts.priv = toBigInt(bytes);
  }
  try {
    return native.fromParts(type, parts, isPrivate);
  } catch {
    throw invalidKeyData();
  }
}

/** @type {(key: any) => Record<string, string>} */
function toJwk(key) {
  const type = key.asymmetricKeyType;
  const isPrivate = key.type === 'private';
  if (type === 'rsa') {
    const members = RSA_PARTS.slice(0, isPrivate ? undefined : 2).map(([member, part]) => [
      member,
      native.integerPart(materialOf(key), part, 0).toString('base64url'),
    ]);
    return { kty: 'RSA', ...Object.fromEntries(members) };
  }
  if (type !== 'ec' && !OCTET_TYPES[type]) throw ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE();
  const { namedCurve } = key.asymmetricKeyDetails;
  if (type === 'ec' && !JWK_CURVES[namedCurve]) throw ERR_CRYPTO_JWK_UNSUPPORTED_CURVE(namedCurve);
  const point = rawPublicKey(key);
  const secret = isPrivate && { d: rawPrivateKey(key).toString('base64url') };
  if (type !== 'ec') return { kty: 'OKP', crv: OCTET_TYPES[type], x: point.toString('base64url'), ...secret };
  const middle = (point.length + 1) / 2;
  const [x, y] = [point.toString('base64url', 1, middle), point.toString('base64url', middle)];
  return { kty: 'EC', x, y, crv: JWK_CURVES[namedCurve], ...secret };
}

/** @type {(text: unknown) => any} */
function decodeMember(text) {
  if (typeof text !== 'string') throw invalidKeyData();
  return Buffer.from(text, 'base64url');
}

/** @type {(jwk: any, isPrivate: boolean) => object} */
function fromRsaJwk(jwk, isPrivate) {
  const parts = RSA_PARTS.slice(0, isPrivate ? undefined : 2).map(([member, part]) => [
    part,
    toBigInt(decodeMember(jwk[member])),
  ]);
  return native.fromParts('RSA', Object.fromEntries(parts), isPrivate);
}

/** @type {(type: string, jwk: any, point: any, isPrivate: boolean) => object} The halves of a key must agree. */
function fromCurveJwk(type, jwk, point, isPrivate) {
  const handle = fromRawKey(type, jwk.crv, isPrivate ? decodeMember(jwk.d) : point, isPrivate);
  if (!native.bytesPart(handle, 'pub').equals(point)) throw invalidKeyData();
  return handle;
}

/** @type {(jwk: any) => any} */
function ecPoint(jwk) {
  const digits = 2 * curveNamed(jwk.crv).fieldBytes;
  const [x, y] = [jwk.x, jwk.y].map((text) => toBigInt(decodeMember(text)).toString(16).padStart(digits, '0'));
  return Buffer.from(`04${x}${y}`, 'hex');
}

/** @type {(jwk: any, isPrivate: boolean) => object} Gives a handle. */
function fromJwk(jwk, isPrivate) {
  const { kty, crv } = jwk;
  if (kty === 'AKP') rejectPostQuantum(`${jwk.alg}`);
  if (typeof kty !== 'string') throw ERR_CRYPTO_INVALID_JWK('Invalid JWK format');
  if (!['RSA', 'EC', 'OKP'].includes(kty)) throw ERR_CRYPTO_INVALID_JWK(`${kty} is not a supported JWK key type`);
  if (kty === 'EC' && typeof crv === 'string') curveNamed(crv);
  if (isPrivate && jwk.d === undefined) throw ERR_CRYPTO_INVALID_JWK('JWK does not contain private key material');
  try {
    if (kty === 'RSA') return fromRsaJwk(jwk, isPrivate);
    if (kty === 'EC') return fromCurveJwk('ec', jwk, ecPoint(jwk), isPrivate);
    return fromCurveJwk(crv.toLowerCase(), jwk, decodeMember(jwk.x), isPrivate);
  } catch {
    throw ERR_CRYPTO_INVALID_JWK(`Invalid JWK ${kty} key`);
  }
}

module.exports = {
  OCTET_TYPES,
  fromJwk,
  fromRawKey,
  rawPrivateKey,
  rawPublicKey,
  rejectPostQuantum,
  toJwk,
  unsuitableEncoding,
};
