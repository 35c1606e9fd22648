'use strict';
// Keys of the private state that the HTTP modules share.

module.exports = {
  /** A message's Input or Output. */
  kState: Symbol('state'),
  /** A socket's Parser. Packages clear or replace `socket.parser`. */
  kParser: Symbol('parser'),
  kConnections: Symbol('http.server.connections'),
  kConnectionsCheckingInterval: Symbol('http.server.connectionsCheckingInterval'),
  kIncomingMessage: Symbol('IncomingMessage'),
  kServerResponse: Symbol('ServerResponse'),
  kOptimizeEmptyRequests: Symbol('optimizeEmptyRequests'),
  kUniqueHeaders: Symbol('kUniqueHeaders'),
  /** An Agent's method that names the proxy for a request, if there is one. */
  kProxyFor: Symbol('proxyFor'),
  /** A client request's host, with its port unless that is the default. */
  kAuthority: Symbol('authority'),
  /** The options with which a waiting request will open its socket. */
  kConnectOptions: Symbol('connectOptions'),
};
