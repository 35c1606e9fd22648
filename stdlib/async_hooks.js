'use strict';

const { asyncTracking } = require('internal/async_context');
const { current } = require('internal/async_hooks/execution');
const { AsyncResource } = require('internal/async_hooks/resource');
const { AsyncLocalStorage } = require('internal/async_hooks/storage');
const { defineLazy } = require('internal/launch');

/** The kinds of native resource, by the names that hooks know them under. */
const PROVIDERS =
  'NONE DIRHANDLE DNSCHANNEL FILEHANDLE FSEVENTWRAP FSREQCALLBACK FSREQPROMISE GETADDRINFOREQWRAP GETNAMEINFOREQWRAP ' +
  'HTTP2SESSION HTTP2STREAM HTTPINCOMINGMESSAGE HTTPCLIENTREQUEST MESSAGEPORT PIPECONNECTWRAP PIPESERVERWRAP PIPEWRAP ' +
  'PROCESSWRAP PROMISE QUERYWRAP SHUTDOWNWRAP SIGNALWRAP STATWATCHER TCPCONNECTWRAP TCPSERVERWRAP TCPWRAP TTYWRAP ' +
  'UDPSENDWRAP UDPWRAP WORKER WRITEWRAP ZLIB TLSWRAP';

function tracked() {
  if (asyncTracking.observer === undefined) require('internal/async_hooks/hooks').trackIds();
  return current();
}

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  createHook: (/** @type {object} */ options) => new (require('internal/async_hooks/hooks').AsyncHook)(options),
  executionAsyncId: () => tracked().id,
  executionAsyncResource: () => tracked().resource,
  triggerAsyncId: () => tracked().triggerId,
};
defineLazy(module.exports, 'asyncWrapProviders', () =>
  Object.freeze({ __proto__: null, ...Object.fromEntries(PROVIDERS.split(' ').map((name, i) => [name, i])) }),
);
