'use strict';
// The runtime writes no trace log, so no category is ever enabled.

const { unavailable } = require('internal/util/unavailable');

module.exports = { ...unavailable('trace_events.', 'createTracing'), getEnabledCategories: () => undefined };
