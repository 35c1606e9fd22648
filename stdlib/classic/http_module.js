'use strict';
// require('http'): Node's module, but its servers also have the classic methods.

const { defineLazyFrom } = require('internal/launch');

const names = Object.keys(require('http')).filter((name) => name !== 'createServer');
defineLazyFrom(module.exports, 'http', names.join(' '));
defineLazyFrom(module.exports, 'classic/http_server', 'createServer');
