'use strict';

const { connect } = require('internal/tls/connect');
const { SecureContext, createSecureContext } = require('internal/tls/context');
const { convertALPNProtocols } = require('internal/tls/protocols');
const { settings } = require('internal/tls/settings');
const { TLSSocket } = require('internal/tls/socket');
const { defineLazyFrom } = require('internal/launch');

// Programs change the defaults by assigning to this module's exports.
module.exports = Object.assign(settings, {
  SecureContext,
  TLSSocket,
  connect,
  convertALPNProtocols,
  createSecureContext,
  getCertificateCompressionAlgorithms: () => [],
  getCiphers: () =>
    binding('tls_context')
      .cipherNames()
      .map((/** @type {string} */ name) => name.toLowerCase())
      .sort(),
});

defineLazyFrom(settings, 'internal/tls/server', 'Server createServer');
defineLazyFrom(settings, 'internal/tls/identity', 'checkServerIdentity');
defineLazyFrom(settings, 'internal/tls/authorities', 'getCACertificates setDefaultCACertificates');
Object.defineProperty(settings, 'rootCertificates', {
  enumerable: true,
  get: () => require('internal/tls/authorities').getCACertificates('bundled'),
});
