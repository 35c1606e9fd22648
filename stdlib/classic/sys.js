'use strict';
// require('sys'): `puts` and `print`, over all that `util` has.

const { print, puts } = require('classic/print');
const { defineLazyFrom } = require('internal/launch');

module.exports = { print, puts };
defineLazyFrom(module.exports, 'util', Object.keys(require('util')).join(' '));
