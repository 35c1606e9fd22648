'use strict';
// tls.createSecureContext().

const { copy, view } = require('internal/crypto/bytes');
const { ERR_FEATURE_UNAVAILABLE_ON_PLATFORM, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('internal/errors');
const { perLaunch } = require('internal/launch');
const { defaultsVersion } = require('internal/tls/authorities');
const {
  ERR_TLS_INVALID_PROTOCOL_METHOD,
  ERR_TLS_INVALID_PROTOCOL_VERSION,
  ERR_TLS_PROTOCOL_VERSION_CONFLICT,
} = require('internal/tls/errors');
const { settings } = require('internal/tls/settings');
const { ownOptions } = require('internal/util/own_options');
const {
  validateBuffer,
  validateInt32,
  validateInteger,
  validateObject,
  validateString,
} = require('internal/validators');

/** @import { Methods } from 'internal/net/types' */
/** @import { Context, Options, Pem, SecureContext as Secured } from 'internal/tls/types' */

const native = binding('tls_context');

/** @type {Record<string, number>} */
const VERSIONS = {
  __proto__: /** @type {never} */ (null),
  TLSv1: 0x301,
  'TLSv1.1': 0x302,
  'TLSv1.2': 0x303,
  'TLSv1.3': 0x304,
};
const CIPHER_SERVER_PREFERENCE = 0x400000;
const TICKET_KEYS_SIZE = 48;

/** @type {(value: unknown) => boolean} */
const isGiven = (value) => value !== undefined && value !== null;

/** What `secureContext.context` is. Packages call its methods, so they keep Node's names. */
class ContextHandle {
  sessionIdContext = '';

  /** @param {[min: number, max: number]} versions */
  constructor(versions) {
    this.native = native.create(...versions);
  }

  addRootCerts() {
    defaultsVersion();
    native.addRootCerts(this.native);
  }

  /** @param {string} id */
  setSessionIdContext(id) {
    native.setSessionIdContext(this.native, id);
    this.sessionIdContext = id;
  }

  /** @returns {Uint8Array | null} */
  getCertificate() {
    return native.certificateAndIssuer(this.native)[0] ?? null;
  }

  /** @returns {Uint8Array | null} */
  getIssuer() {
    return native.certificateAndIssuer(this.native)[1] ?? null;
  }
}

const FORWARDED =
  'addCACert addCRL loadPKCS12 setAllowPartialTrustChain setCert setCipherSuites setCiphers setDHParam setECDHCurve ' +
  'setKey setOptions setSessionTimeout setSigalgs getTicketKeys setTicketKeys';
for (const name of FORWARDED.split(' ')) {
  /** @type {ContextHandle & Methods} */ (ContextHandle.prototype)[name] = /** @this {ContextHandle} */ function (
    ...args
  ) {
    if (!(this instanceof ContextHandle)) throw new TypeError('Illegal invocation');
    return /** @type {Record<string, Function>} */ (native)[name](this.native, ...args);
  };
}

/** @type {(name: string, bound: string) => number} */
function versionNumber(name, bound) {
  if (VERSIONS[name] === undefined) throw ERR_TLS_INVALID_PROTOCOL_VERSION(name, bound);
  return VERSIONS[name];
}

/** @type {(method: unknown, minVersion: string | undefined, maxVersion: string | undefined) => [min: number, max: number]} */
function versionRange(method, minVersion, maxVersion) {
  if (method && isGiven(minVersion ?? maxVersion))
    throw ERR_TLS_PROTOCOL_VERSION_CONFLICT(minVersion ?? maxVersion, method);
  const min = versionNumber(minVersion ?? settings.DEFAULT_MIN_VERSION, 'minimum');
  const max = versionNumber(maxVersion ?? settings.DEFAULT_MAX_VERSION, 'maximum');
  if (typeof method !== 'string' || method === '') return [min, max];
  const family = /^(\w+?)(?:_server|_client)?_method$/.exec(method)?.[1];
  if (family === 'TLS') return [0, VERSIONS['TLSv1.3']];
  if (family === 'SSLv23') return [min, VERSIONS['TLSv1.2']];
  if (family === 'SSLv2' || family === 'SSLv3') throw ERR_TLS_INVALID_PROTOCOL_METHOD(`${family} methods disabled`);
  const only = VERSIONS[family?.replace('_', '.') ?? ''];
  if (!(only < VERSIONS['TLSv1.3'])) throw ERR_TLS_INVALID_PROTOCOL_METHOD(`Unknown method: ${method}`);
  return [only, only];
}

/** @type {(this: object | void, secureProtocol?: string, secureOptions?: number, minVersion?: string, maxVersion?: string) => Secured | void} */
function SecureContext(secureProtocol, secureOptions, minVersion, maxVersion) {
  if (!(this instanceof SecureContext)) return Reflect.construct(SecureContext, arguments);
  const context = /** @type {Context} */ (new ContextHandle(versionRange(secureProtocol, minVersion, maxVersion)));
  Object.assign(this, { context });
  if (!secureOptions) return;
  validateInteger(secureOptions, 'secureOptions');
  context.setOptions(secureOptions < 0 ? secureOptions >>> 0 : secureOptions);
}

/** @type {(value: unknown, name: string) => Pem} */
function pem(value, name) {
  if (typeof value === 'string' || ArrayBuffer.isView(value)) return value;
  throw ERR_INVALID_ARG_TYPE(`options.${name}`, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
}

/** @type {<T>(value?: T | T[]) => T[]} */
const listOf = (value) => (Array.isArray(value) ? value : value ? [value] : []);

/** @type {(context: Context, given: unknown) => void} TLS 1.3's suites and the older ciphers share one list. */
function setCiphers(context, given) {
  if (isGiven(given)) validateString(given, 'options.ciphers');
  const names = `${given || settings.DEFAULT_CIPHERS}`.split(':').filter(Boolean);
  if (names.length === 0) throw ERR_INVALID_ARG_VALUE('options.ciphers', given);
  const { suites, older = [] } = Object.groupBy(names, (name) => (/^!?TLS_/.test(name) ? 'suites' : 'older'));
  if (suites) context.setCipherSuites(suites.join(':'));
  context.setCiphers(older.join(':'));
}

/** @type {(context: Context, options: Options) => void} */
function setAlgorithms(context, { sigalgs, ecdhCurve = settings.DEFAULT_ECDH_CURVE, dhparam }) {
  if (isGiven(sigalgs)) {
    validateString(sigalgs, 'options.sigalgs');
    if (sigalgs === '') throw ERR_INVALID_ARG_VALUE('options.sigalgs', sigalgs);
    context.setSigalgs(sigalgs);
  }
  validateString(ecdhCurve, 'options.ecdhCurve');
  if (ecdhCurve !== 'auto') context.setECDHCurve(ecdhCurve);
  if (!isGiven(dhparam)) return;
  const bits = context.setDHParam(dhparam === 'auto' ? undefined : pem(dhparam, 'dhparam'));
  if (bits > 0 && bits < 2048) process.emitWarning('DH parameter is less than 2048 bits', 'SecurityWarning');
}

/** @type {(context: Context, options: Options) => void} */
function setTrust(context, { ca, crl, allowPartialTrustChain }) {
  if (!ca) context.addRootCerts();
  for (const bundle of listOf(ca)) context.addCACert(pem(bundle, 'ca'));
  for (const list of listOf(crl)) context.addCRL(pem(list, 'crl'));
  if (allowPartialTrustChain) context.setAllowPartialTrustChain();
}

/** @type {(context: Context, options: Options) => void} */
function setCredentials(context, { cert, key, pfx, passphrase }) {
  for (const chain of listOf(cert)) context.setCert(pem(chain, 'cert'));
  for (const item of listOf(key)) {
    const isPair = Array.isArray(key) && item?.pem !== undefined;
    const text = pem(isPair ? item.pem : item, 'key');
    const secret = isPair && item.passphrase !== undefined ? item.passphrase : passphrase;
    if (isGiven(secret)) validateString(secret, 'options.passphrase');
    context.setKey(text, secret);
  }
  for (const item of listOf(pfx))
    context.loadPKCS12(item.buf ?? /** @type {Pem} */ (item), item.passphrase || passphrase || undefined);
}

/** @type {(context: Context, options: Options) => void} */
function setSessionOptions(context, { sessionIdContext, sessionTimeout, ticketKeys }) {
  if (isGiven(sessionIdContext)) {
    validateString(sessionIdContext, 'options.sessionIdContext');
    context.setSessionIdContext(sessionIdContext);
  }
  if (isGiven(ticketKeys)) {
    validateBuffer(ticketKeys, 'options.ticketKeys');
    if (ticketKeys.byteLength !== TICKET_KEYS_SIZE) {
      throw ERR_INVALID_ARG_VALUE('options.ticketKeys', ticketKeys.byteLength, 'must be exactly 48 bytes');
    }
    context.setTicketKeys(ticketKeys);
  }
  if (isGiven(sessionTimeout)) {
    validateInt32(sessionTimeout, 'options.sessionTimeout', 0);
    context.setSessionTimeout(sessionTimeout);
  }
}

/** @type {(options: Options) => void} */
function rejectUnavailable({ clientCertEngine, privateKeyEngine, privateKeyIdentifier, certificateCompression }) {
  if (/** @type {number} */ (certificateCompression?.length) > 0)
    throw ERR_FEATURE_UNAVAILABLE_ON_PLATFORM('Certificate compression');
  if (isGiven(privateKeyIdentifier) && !isGiven(privateKeyEngine)) {
    throw ERR_INVALID_ARG_VALUE('options.privateKeyEngine', privateKeyEngine);
  }
  const engines = {
    clientCertEngine,
    ...(isGiven(privateKeyIdentifier) && { privateKeyEngine, privateKeyIdentifier }),
  };
  const given = Object.entries(engines).filter(([, value]) => isGiven(value));
  for (const [name, value] of given) {
    if (typeof value !== 'string')
      throw ERR_INVALID_ARG_TYPE(`options.${name}`, ['string', 'null', 'undefined'], value);
  }
  if (given.length > 0) throw require('internal/crypto/errors').ERR_CRYPTO_CUSTOM_ENGINE_NOT_SUPPORTED();
}

/** @type {(given?: Options) => Secured} */
function createSecureContext(given) {
  validateObject(given || {}, 'options');
  const options = ownOptions(given || {});
  rejectUnavailable(options);
  const { secureProtocol, secureOptions, minVersion, maxVersion } = options;
  const secureContext = /** @type {Secured} */ (SecureContext(secureProtocol, secureOptions, minVersion, maxVersion));
  const { context } = secureContext;
  if (options.honorCipherOrder) context.setOptions(CIPHER_SERVER_PREFERENCE);
  // The ciphers come first, as they may lower the security level that keys must meet.
  setCiphers(context, options.ciphers);
  setTrust(context, options);
  setCredentials(context, options);
  setAlgorithms(context, options);
  setSessionOptions(context, options);
  return secureContext;
}

const CONTEXT_OPTIONS = /** @type {Array<keyof Options>} */ (
  (
    'allowPartialTrustChain ca cert certificateCompression ciphers clientCertEngine crl dhparam ecdhCurve ' +
    'honorCipherOrder key maxVersion minVersion passphrase pfx privateKeyEngine privateKeyIdentifier secureOptions ' +
    'secureProtocol sessionIdContext sessionTimeout sigalgs ticketKeys'
  ).split(' ')
);

/** @type {(value: unknown) => unknown} A copy that later changes do not reach. */
function snapshot(value) {
  if (ArrayBuffer.isView(value)) return copy(value);
  return Array.isArray(value) ? value.map(snapshot) : value;
}

/** @type {(saved: unknown, value: unknown) => boolean} Other objects never match, as they may have changed. */
function isSame(saved, value) {
  if (typeof value !== 'object' || value === null) return saved === value;
  if (ArrayBuffer.isView(value))
    return ArrayBuffer.isView(saved) && view(value).equals(/** @type {Uint8Array} */ (saved));
  if (!Array.isArray(value) || !Array.isArray(saved)) return false;
  return saved.length === value.length && value.every((item, i) => isSame(saved[i], item));
}

// Making a context takes longer than a handshake, and a client mostly asks for the same one again.
const REMEMBERED_CONTEXTS = 8;
/** @type {() => Array<{ recipe: unknown, secureContext: Secured }>} */
const recentContexts = perLaunch(() => []);

/** @type {(options: Options) => Secured} For a client's connection. It may be shared, so nothing may change it. */
function sharedContext(options) {
  if (settings.createSecureContext !== createSecureContext) return settings.createSecureContext(options);
  const { DEFAULT_CIPHERS, DEFAULT_ECDH_CURVE, DEFAULT_MAX_VERSION, DEFAULT_MIN_VERSION } = settings;
  const recipe = CONTEXT_OPTIONS.map((name) => options[name]);
  recipe.push(DEFAULT_CIPHERS, DEFAULT_ECDH_CURVE, DEFAULT_MAX_VERSION, DEFAULT_MIN_VERSION, defaultsVersion());
  const recent = recentContexts();
  let entry = recent.find((known) => isSame(known.recipe, recipe));
  if (entry === undefined) {
    entry = { recipe: snapshot(recipe), secureContext: createSecureContext(options) };
    if (recent.unshift(entry) > REMEMBERED_CONTEXTS) recent.pop();
  }
  return entry.secureContext;
}

module.exports = {
  CONTEXT_OPTIONS,
  ContextHandle,
  SecureContext,
  TICKET_KEYS_SIZE,
  createSecureContext,
  sharedContext,
};
