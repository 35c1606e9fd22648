'use strict';

const { asyncTracking } = require('internal/async_context');
const { current } = require('internal/async_hooks/execution');
const { AsyncResource } = require('internal/async_hooks/resource');
const { AsyncLocalStorage } = require('internal/async_hooks/storage');
const { defineLazy } = require('internal/launch');

/** The kinds of native resource, by the names that hooks know them under. */
const PROVIDERS =
  'NONE DIRHANDLE DNSCHANNEL ELDHISTOGRAM FILEHANDLE FILEHANDLECLOSEREQ BLOBREADER FSEVENTWRAP FSREQCALLBACK ' +
  'FSREQPROMISE GETADDRINFOREQWRAP GETNAMEINFOREQWRAP HEAPSNAPSHOT HTTP2SESSION HTTP2STREAM HTTP2PING HTTP2SETTINGS ' +
  'HTTPINCOMINGMESSAGE HTTPCLIENTREQUEST LOCKS DTLS_ENDPOINT DTLS_SESSION JSSTREAM JSUDPWRAP MESSAGEPORT ' +
  'PIPECONNECTWRAP PIPESERVERWRAP PIPEWRAP PROCESSWRAP PROMISE QUERYWRAP QUIC_ENDPOINT QUIC_LOGSTREAM QUIC_SESSION ' +
  'QUIC_STREAM QUIC_UDP SHUTDOWNWRAP SIGNALWRAP STATWATCHER STREAMPIPE TCPCONNECTWRAP TCPSERVERWRAP TCPWRAP TTYWRAP ' +
  'UDPSENDWRAP UDPWRAP SIGINTWATCHDOG WORKER WORKERCPUPROFILE WORKERCPUUSAGE WORKERHEAPPROFILE WORKERHEAPSNAPSHOT ' +
  'WORKERHEAPSTATISTICS WRITEWRAP ZLIB CHECKPRIMEREQUEST PBKDF2REQUEST KEYPAIRGENREQUEST KEYGENREQUEST ' +
  'KEYEXPORTREQUEST ARGON2REQUEST CIPHERREQUEST DERIVEBITSREQUEST HASHREQUEST RANDOMBYTESREQUEST RANDOMPRIMEREQUEST ' +
  'SCRYPTREQUEST SIGNREQUEST TLSWRAP VERIFYREQUEST';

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
