'use strict';
// node:http. The server is loaded with it, and the client when it is first used.

const { originalGlobal } = require('internal/globals');
const { validateHeaderName, validateHeaderValue } = require('internal/http/headers');
const { IncomingMessage } = require('internal/http/incoming');
const { defaultMaxHeaderSize } = require('internal/http/options');
const { OutgoingMessage } = require('internal/http/outgoing');
const { ServerResponse } = require('internal/http/response');
const { Server, serveSocket } = require('internal/http/server');
const { STATUS_CODES } = require('internal/http/status_codes');
const { defineLazy, defineLazyFrom } = require('internal/launch');
const { validateInteger } = require('internal/validators');

/** @import { ClientRequest, Server as HttpServer, RequestArguments, ServerOptions } from 'internal/http/types' */

/** @type {FunctionClass<ClientRequest, RequestArguments> | undefined} */
let ClientRequest;

/** @type {(url: unknown, options?: unknown, callback?: Function) => ClientRequest} */
function request(url, options, callback) {
  ClientRequest ??= require('internal/http/request').ClientRequest;
  return new ClientRequest(url, options, callback);
}

module.exports = {
  _connectionListener: serveSocket,
  METHODS: binding('http').httpMethods().sort(),
  STATUS_CODES,
  IncomingMessage,
  OutgoingMessage,
  Server,
  ServerResponse,
  validateHeaderName,
  validateHeaderValue,
  request,

  /** @type {(options?: ServerOptions | Listener, requestListener?: Listener) => HttpServer} */
  createServer: function createServer(options, requestListener) {
    return new Server(options, requestListener);
  },

  /** @type {(url: unknown, options?: unknown, callback?: Function) => ClientRequest} */
  get: function get(url, options, callback) {
    const outgoing = request(url, options, callback);
    outgoing.end();
    return outgoing;
  },

  /** @param {number} max  Any limit holds: a parser lives as long as its socket, so none is ever idle. */
  setMaxIdleHTTPParsers(max) {
    validateInteger(max, 'max', 1);
  },

  /** @type {(proxyEnv?: Process['env']) => () => void} */
  setGlobalProxyFromEnv: (proxyEnv = process.env) => require('internal/http/proxy').setGlobalProxy(proxyEnv),

  get maxHeaderSize() {
    return defaultMaxHeaderSize();
  },

  get globalAgent() {
    return require('_http_agent').globalAgent;
  },
  set globalAgent(agent) {
    require('_http_agent').globalAgent = agent;
  },
};

defineLazy(module.exports, 'Agent', () => require('_http_agent').Agent);
defineLazy(module.exports, 'ClientRequest', () => require('internal/http/request').ClientRequest);
defineLazyFrom(module.exports, 'internal/http/websocket_frames', 'websocketMask websocketUnmask');
for (const name of ['WebSocket', 'CloseEvent', 'MessageEvent']) defineLazy(module.exports, name, originalGlobal);
