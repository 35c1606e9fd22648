'use strict';
// A deprecated name that packages still require.

const { validateHeaderName, validateHeaderValue } = require('internal/http/headers');
const { parseUniqueHeaders } = require('internal/http/options');
const { OutgoingMessage } = require('internal/http/outgoing');
const { kUniqueHeaders } = require('internal/http/symbols');

module.exports = {
  OutgoingMessage,
  kUniqueHeaders,
  parseUniqueHeadersOption: parseUniqueHeaders,
  validateHeaderName,
  validateHeaderValue,
};
