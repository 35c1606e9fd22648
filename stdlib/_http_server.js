'use strict';
// A deprecated name that packages still require.

const { Server, ServerResponse, STATUS_CODES, _connectionListener } = require('http');
const { httpServerPreClose, setupConnectionsTracking, storeHTTPOptions } = require('internal/http/server');
const { kConnectionsCheckingInterval, kServerResponse } = require('internal/http/symbols');

module.exports = {
  STATUS_CODES,
  Server,
  ServerResponse,
  _connectionListener,
  httpServerPreClose,
  kConnectionsCheckingInterval,
  kServerResponse,
  setupConnectionsTracking,
  storeHTTPOptions,
};
