'use strict';

const polyfill = require('vendor/urlpattern-polyfill/dist/urlpattern.cjs');

const { URLPattern } = polyfill;

// The package is minified.
Object.defineProperty(URLPattern, 'name', { value: 'URLPattern' });

module.exports = { URLPattern };
