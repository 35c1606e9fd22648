'use strict';

module.exports = require('internal/util/unavailable').unavailable('wasi.', 'WASI');
