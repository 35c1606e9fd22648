'use strict';
// What undici is given in place of some modules. It requires at once much that few requests use.

/** @type {Map<string, object>} */
const substitutes = /** @type {any} */ (require).substitutes;

/** @type {(id: string) => any} Loads the module when a property is read. */
const lazily = (id) => new Proxy({}, { get: (_, name) => require(id)[name] });

/** @type {(id: string, name: string) => Function} Loads the module when the function is called. */
const lazyFunction =
  (id, name) =>
  (/** @type {any[]} */ ...args) =>
    require(id)[name](...args);

/** @type {(value: unknown, message?: string) => void} */
function assert(value, message) {
  if (!value) require('assert')(value, message ?? 'An assertion in undici failed');
}

const kClone = Symbol.for('evpack.clone');

function refuseClone() {
  const { DOMException } = require('internal/web/dom_exception');
  throw new DOMException('Cannot clone object of unsupported type.', 'DataCloneError');
}

/** @param {object} object  Every instance is marked, so marking its class once will do. */
function markAsUncloneable(object) {
  if (!(kClone in object)) Object.defineProperty(Object.getPrototypeOf(object), kClone, { value: refuseClone });
}

const INTEGRITY = 'vendor/undici/lib/web/subresource-integrity/subresource-integrity.js';

substitutes.set('assert', Object.setPrototypeOf(assert, lazily('assert')));
substitutes.set('zlib', lazily('zlib'));
substitutes.set('worker_threads', Object.setPrototypeOf({ markAsUncloneable }, lazily('worker_threads')));
substitutes.set(INTEGRITY, { bytesMatch: lazyFunction(INTEGRITY, 'bytesMatch') });
// This file is not shipped, so its id is as undici writes it.
substitutes.set('vendor/undici/lib/global', require('internal/web/fetch/global_dispatcher'));
