'use strict';
// A deprecated name that packages still require.

module.exports = { ClientRequest: require('internal/http/request').ClientRequest };
