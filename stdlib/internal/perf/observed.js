'use strict';
// How the runtime reports timings to PerformanceObserver. It loads nothing else until someone observes.

/** How many observers each type of entry has. @type {Record<string, number>} */
const observedTypes = { dns: 0, function: 0, gc: 0, http: 0, http2: 0, mark: 0, measure: 0, net: 0, resource: 0 };

/** @type {(type: string, name: string, start: number, duration: number, detail: unknown) => void} */
function recordEntry(type, name, start, duration, detail) {
  if (observedTypes[type] === 0) return;
  const { PerformanceNodeEntry, makeEntry } = require('internal/perf/entries');
  require('internal/perf/observer').publish(makeEntry(PerformanceNodeEntry, type, name, start, duration, detail));
}

module.exports = { observedTypes, recordEntry };
