'use strict';

const { observedTypes, recordEntry } = require('internal/perf/observed');

/**
 * Times a network operation, if a PerformanceObserver wants entries of its type. Returns what ends the entry.
 * @type {(type: string, name: string) => ((detail: object) => void) | undefined}
 */
function startTiming(type, name) {
  if (observedTypes[type] === 0) return undefined;
  const { now } = binding('core');
  const start = now();
  return (detail) => recordEntry(type, name, start, now() - start, detail);
}

module.exports = { startTiming };
