'use strict';
// The polyfill installs itself only if the global is unset, and until now that was the lazy property that led here.

Object.defineProperty(globalThis, 'Temporal', { value: undefined, writable: true, configurable: true });
require('vendor/temporal-polyfill/global.js');

module.exports = {
  Temporal: Reflect.get(globalThis, 'Temporal'),
  toTemporalInstant: Reflect.get(Date.prototype, 'toTemporalInstant'),
};
