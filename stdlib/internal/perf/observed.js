'use strict';
// Lets a module report to PerformanceObservers without loading perf_hooks.

/** How many observers there are of each entry type. perf_hooks keeps the counts. */
const observedTypes = { http: 0, http2: 0, net: 0, dns: 0 };

/** @type {(type: string, name: string, start: number, duration: number, detail: object) => void} */
function recordEntry(type, name, start, duration, detail) {
  require('internal/perf/observer').recordEntry(type, name, start, duration, detail);
}

module.exports = { observedTypes, recordEntry };
