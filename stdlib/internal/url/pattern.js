'use strict';

const { URLPattern } = require('vendor/urlpattern-polyfill/dist/urlpattern.cjs');

// The package is minified.
Object.defineProperty(URLPattern, 'name', { value: 'URLPattern' });

module.exports = { URLPattern };
