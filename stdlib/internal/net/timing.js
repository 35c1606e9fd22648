'use strict';
// Lets perf_hooks observe network operations without the network modules loading it.

/**
 * perf_hooks keeps a function here for each entry type that is being observed.
 * @type {Record<string, ((name: string, startTime: number, detail: object) => void) | undefined>}
 */
const timingObservers = { dns: undefined, http: undefined, http2: undefined, net: undefined };

/** @type {(type: string, name: string) => ((detail: object) => void) | undefined} Returns what ends the entry. */
function startTiming(type, name) {
  if (timingObservers[type] === undefined) return undefined;
  const startTime = binding('core').now();
  return (detail) => timingObservers[type]?.(name, startTime, detail);
}

module.exports = { startTiming, timingObservers };
