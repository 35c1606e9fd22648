'use strict';
// The dispatcher that fetch uses: the one that a program's own copy of undici has installed, or else ours.

const kInstalled = Symbol.for('undici.globalDispatcher.2');

/** @type {any} */
let own;
/** @type {any} What was installed when setGlobalDispatcher() last overruled it. */
let overruled;

/** @param {() => any} proxies */
function createDispatcher(proxies) {
  require('internal/web/fetch/undici').startLogging();
  return new (require('internal/web/fetch/dispatcher').Dispatcher)(proxies);
}

const isOwnInUse = () => globalThis[kInstalled] === undefined || globalThis[kInstalled] === overruled;

function getGlobalDispatcher() {
  if (!isOwnInUse()) return globalThis[kInstalled];
  return (own ??= createDispatcher(require('internal/http/options').launchProxies));
}

/** @param {any} dispatcher */
function setGlobalDispatcher(dispatcher) {
  own = dispatcher;
  overruled = globalThis[kInstalled];
}

module.exports = { createDispatcher, getGlobalDispatcher, isOwnInUse, setGlobalDispatcher };
