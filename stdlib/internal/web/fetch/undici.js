'use strict';
// Loads undici, with substitutes for some modules: most because it requires at once much that few requests use.

const { debuglog } = require('internal/util/debuglog');

/** @import { WebFiles } from 'internal/web/fetch/types' */

/** @type {Map<string, object>} */
const substitutes = require.substitutes;

/** @type {(id: string) => object} Loads the module when a property is read. */
const lazily = (id) => new Proxy({}, { get: (_, name) => require(id)[name] });

/** @type {(id: string, name: string) => Function} Loads the module when the function is called. */
const lazyFunction =
  (id, name) =>
  (/** @type {unknown[]} */ ...args) =>
    require(id)[name](...args);

/** @type {(value: unknown, message?: string) => void} */
function assert(value, message) {
  if (!value) require('assert')(value, message ?? 'An assertion in undici failed');
}

const kClone = Symbol.for('evpack.clone');

function refuseClone() {
  throw require('internal/errors').domException('Cannot clone object of unsupported type.', 'DataCloneError');
}

/** @param {object} object  Every instance is marked, so marking its class once will do. */
function markAsUncloneable(object) {
  if (!(kClone in object)) Object.defineProperty(Object.getPrototypeOf(object), kClone, { value: refuseClone });
}

/** @type {<T extends object>(id: string, members: T) => T} The module, but for these. */
const except = (id, members) => Object.setPrototypeOf(members, lazily(id));

// undici reads NODE_DEBUG as it loads, which may be at build time. It is told that logging is off until a launch.
/** @type {{ debuglog: (section: string) => { enabled?: boolean } }} */
const util = except('util', { debuglog: () => ({ enabled: false }) });

/** Runs the file that subscribes the loggers again, if the environment asks for them. */
function startLogging() {
  if (!['undici', 'fetch', 'websocket'].some((section) => debuglog(section).enabled)) return;
  util.debuglog = debuglog;
  require.loader.load('vendor/undici/lib/core/diagnostics.js');
}

const USER_AGENT = 'node';
const INTEGRITY = 'vendor/undici/lib/web/subresource-integrity/subresource-integrity.js';

const FETCH_UTIL = 'vendor/undici/lib/web/fetch/util.js';

/** @param {{ headersList: { append(name: string, value: string, isLowerCase: boolean): void, contains(name: string, isLowerCase: boolean): boolean } }} request  The step before the one in which undici would name itself to the server. */
function appendFetchMetadata(request) {
  lazyFunction(FETCH_UTIL, 'appendFetchMetadata')(request);
  if (!request.headersList.contains('user-agent', true)) request.headersList.append('user-agent', USER_AGENT, true);
}

substitutes.set('assert', except('assert', assert));
substitutes.set('crypto', except('crypto', { randomInt: lazyFunction('crypto', 'randomInt') }));
substitutes.set('util', util);
substitutes.set('zlib', lazily('zlib'));
substitutes.set('worker_threads', except('worker_threads', { markAsUncloneable }));
substitutes.set(INTEGRITY, { bytesMatch: lazyFunction(INTEGRITY, 'bytesMatch') });
substitutes.set(FETCH_UTIL, except(FETCH_UTIL, { appendFetchMetadata }));
substitutes.set('vendor/undici/lib/web/websocket/frame.js', lazily('internal/web/fetch/sent_frame'));
// This file is not shipped, so its id is as undici writes it.
substitutes.set('vendor/undici/lib/global', require('internal/web/fetch/global_dispatcher'));

/** @param {WebFiles['fetch/response']} exports  Its text() and json() learn to read a ReceivedBody without a stream. */
function addWholeReads({ Response, getResponseState }) {
  const { utf8DecodeBytes } = require('vendor/undici/lib/encoding/index.js');
  const { webidl } = undici('webidl/index');
  const decoders = {
    text: utf8DecodeBytes,
    json: (/** @type {Uint8Array} */ bytes) => JSON.parse(utf8DecodeBytes(bytes)),
  };
  for (const [name, decode] of Object.entries(decoders)) {
    const readStream = Response.prototype[name];
    Object.assign(Response.prototype, {
      [name]() {
        const body = webidl.is.Response(this) ? getResponseState(this).body : undefined;
        return body?.isUntouched ? body.readWhole().then(decode) : readStream.call(this);
      },
    });
  }
}

/** @type {Map<string, unknown>} */
const loaded = new Map();
/** These load the Request, which takes hold of a conversion that response.js defines. */
const NEED_RESPONSE = ['fetch/index', 'fetch/request', 'eventsource/eventsource', 'websocket/websocket'];

/** @type {<Path extends keyof WebFiles>(path: Path) => WebFiles[Path]} */
function undici(path) {
  if (loaded.has(path)) return /** @type {WebFiles[typeof path]} */ (loaded.get(path));
  if (NEED_RESPONSE.includes(path)) undici('fetch/response');
  const exports = require(`vendor/undici/lib/web/${path}.js`);
  if (path === 'fetch/response') addWholeReads(exports);
  loaded.set(path, exports);
  return exports;
}

module.exports = { USER_AGENT, startLogging: require('internal/launch').perLaunch(startLogging), undici };
