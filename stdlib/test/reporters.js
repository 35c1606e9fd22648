'use strict';
// node:test has one reporter, and no stream of events for these to read.

const { unavailable } = require('internal/util/unavailable');

module.exports = unavailable('test/reporters.', 'dot junit lcov spec tap');
