'use strict';
// The many forms in which the API takes a key.

const { BINARY_TYPES, binaryToBytes, copy, isBinary, toBytes } = require('internal/crypto/bytes');
const { isKeyObject, makeKey, materialOf } = require('internal/crypto/key_object');
const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('internal/errors');
const { perLaunch } = require('internal/launch');
const { validateObject, validateString } = require('internal/validators');

const KEY_TYPES = ['string', ...BINARY_TYPES, 'KeyObject', 'CryptoKey'];

/** @type {(key: any, expected: string) => Error} */
const wrongKeyType = (key, expected) =>
  require('internal/crypto/errors').ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE(key.type, expected);

/** @type {(value: unknown) => boolean} */
const isData = (value) => typeof value === 'string' || isBinary(value);

/** @type {(value: any) => any} The KeyObject that it is or holds, if any. */
function asKeyObject(value) {
  if (isKeyObject(value)) return value;
  if (value?.[Symbol.toStringTag] !== 'CryptoKey') return undefined;
  return require('internal/crypto/subtle/crypto_key').keyObjectOf(value);
}

/** @type {(key: any, encoding?: string) => any} */
function secretBytes(key, encoding) {
  const keyObject = asKeyObject(key);
  if (keyObject === undefined) {
    if (!isData(key)) throw ERR_INVALID_ARG_TYPE('key', KEY_TYPES, key);
    return toBytes(key, 'key', encoding);
  }
  if (keyObject.type !== 'secret') throw wrongKeyType(keyObject, 'secret');
  return materialOf(keyObject);
}

// Token libraries pass the same encoded key on each call, and OpenSSL takes longer to parse a key than to use it.
const REMEMBERED_KEYS = 16;
const LONGEST_REMEMBERED_KEY = 16384;
/** @type {() => Record<string, Map<string, object>>} */
const recentKeys = perLaunch(() => ({}));

/** @type {(data: any, isPrivate: boolean, structure: string, passphrase?: Uint8Array) => object} */
function parse(data, isPrivate, structure, passphrase) {
  const { readPrivate, readPublic } = binding('crypto_key_formats');
  const read = isPrivate ? readPrivate : readPublic;
  if (passphrase !== undefined || data.length > LONGEST_REMEMBERED_KEY) {
    return read(data, structure, passphrase);
  }
  const recent = (recentKeys()[`${isPrivate} ${structure}`] ??= new Map());
  const text = typeof data === 'string' ? data : data.toString('latin1');
  let handle = recent.get(text);
  if (handle === undefined) {
    handle = read(data, structure, undefined);
    if (recent.size === REMEMBERED_KEYS) recent.delete(recent.keys().next().value);
    recent.set(text, handle);
  }
  return handle;
}

/** @type {(options: any, isPrivate: boolean) => object} */
function readRawKey({ key, format, asymmetricKeyType, namedCurve }, isPrivate) {
  const { fromRawKey, isSeeded, unsuitableEncoding } = require('internal/crypto/key_parts');
  if (isPrivate && format === 'raw-public') throw ERR_INVALID_ARG_VALUE('key.format', format);
  const bytes = binaryToBytes(key, 'key.key');
  validateString(asymmetricKeyType, 'key.asymmetricKeyType');
  if (asymmetricKeyType === 'ec') validateString(namedCurve, 'key.namedCurve');
  if (format !== 'raw-public' && (format === 'raw-seed') !== isSeeded(asymmetricKeyType)) throw unsuitableEncoding();
  return fromRawKey(asymmetricKeyType, namedCurve, bytes, format !== 'raw-public');
}

/** @type {(options: any, isPrivate: boolean) => object} */
function readEncodedKey(options, isPrivate) {
  const { key, format = 'pem', type, encoding, passphrase } = options;
  if (format === 'jwk') {
    validateObject(key, 'key.key');
    return require('internal/crypto/key_parts').fromJwk(key, isPrivate);
  }
  if (['raw-public', 'raw-private', 'raw-seed'].includes(format)) return readRawKey(options, isPrivate);
  if (!isData(key)) throw ERR_INVALID_ARG_TYPE('key.key', KEY_TYPES, key);
  if (format !== 'pem' && format !== 'der') throw ERR_INVALID_ARG_VALUE('key.format', format);
  const isKnownType = ['pkcs1', 'pkcs8', 'sec1'].includes(type) || (type === 'spki' && !isPrivate);
  if (!isKnownType && (format === 'der' || type !== undefined)) throw ERR_INVALID_ARG_VALUE('key.type', type);
  if (passphrase !== undefined && !isData(passphrase)) throw ERR_INVALID_ARG_VALUE('key.passphrase', passphrase);
  const secret = passphrase === undefined ? undefined : toBytes(passphrase, 'key.passphrase', encoding);
  return parse(toBytes(key, 'key', encoding), isPrivate, format === 'der' ? type : '', secret);
}

/** @type {(key: any, isPrivate: boolean) => object} The native handle. A private key also serves as a public one. */
function keyHandle(key, isPrivate) {
  const keyObject = asKeyObject(key) ?? asKeyObject(key?.key);
  if (keyObject !== undefined) {
    const { type } = keyObject;
    if (type === 'private' || (type === 'public' && !isPrivate)) return materialOf(keyObject);
    throw wrongKeyType(keyObject, isPrivate ? 'private' : 'private or public');
  }
  if (isData(key)) return parse(typeof key === 'string' ? key : toBytes(key, 'key'), isPrivate, '');
  if (typeof key !== 'object' || key === null) throw ERR_INVALID_ARG_TYPE('key', KEY_TYPES, key);
  return readEncodedKey(key, isPrivate);
}

/** @type {(key: any) => object} */
function createPublicKey(key) {
  const keyObject = asKeyObject(key) ?? asKeyObject(key?.key);
  if (keyObject !== undefined && keyObject.type !== 'private') throw wrongKeyType(keyObject, 'private');
  return makeKey('public', keyHandle(key, false));
}

/** @type {(key: any) => object} */
function createPrivateKey(key) {
  if (asKeyObject(key) ?? asKeyObject(key?.key)) throw ERR_INVALID_ARG_TYPE('key', ['string', ...BINARY_TYPES], key);
  return makeKey('private', keyHandle(key, true));
}

/** @type {(key: any, encoding?: string) => object} */
function createSecretKey(key, encoding) {
  return makeKey('secret', copy(toBytes(key, 'key', encoding)));
}

module.exports = { asKeyObject, createPrivateKey, createPublicKey, createSecretKey, keyHandle, secretBytes };
