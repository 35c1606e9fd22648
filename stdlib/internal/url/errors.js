'use strict';

const { defineErrors } = require('internal/errors');

module.exports = defineErrors({
  ERR_ARG_NOT_ITERABLE: [TypeError, 'Query pairs must be iterable'],
  ERR_INVALID_FILE_URL_HOST: [TypeError, 'File URL host must be "localhost" or empty on linux'],
  ERR_INVALID_FILE_URL_PATH: [
    TypeError,
    function (reason, input) {
      this.input = input;
      return `File URL path ${reason}`;
    },
  ],
  ERR_INVALID_TUPLE: [TypeError, 'Each query pair must be an iterable [name, value] tuple'],
  ERR_INVALID_URI: [URIError, 'URI malformed'],
  ERR_INVALID_URL: [
    TypeError,
    function (input, base) {
      this.input = input;
      if (base !== undefined) this.base = base;
      return 'Invalid URL';
    },
  ],
  ERR_INVALID_URL_SCHEME: [TypeError, 'The URL must be of scheme file'],
});
