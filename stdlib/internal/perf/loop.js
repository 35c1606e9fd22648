'use strict';
// How the process started, and how busy its event loop is.

const { PerformanceEntry } = require('internal/perf/entries');

const { loopMetrics } = binding('observe');
const { now } = binding('core');

/** @typedef {{ idle: number, active: number, utilization: number }} Utilization */

/** @type {(idle: number, active: number) => Utilization} */
const utilization = (idle, active) => ({ idle, active, utilization: active / (idle + active) });

/** @type {(first?: Utilization, earlier?: Utilization) => Utilization} */
function eventLoopUtilization(first, earlier) {
  const { loopStart, idleTime } = loopMetrics();
  if (loopStart < 0) return { idle: 0, active: 0, utilization: 0 };
  if (earlier) return utilization(first.idle - earlier.idle, first.active - earlier.active);
  return utilization(idleTime - (first?.idle ?? 0), now() - loopStart - idleTime - (first?.active ?? 0));
}

/** The runtime is restored from a snapshot, so its own start has no stages to tell apart. */
const timing = {
  name: 'node',
  entryType: 'node',
  startTime: 0,
  get duration() {
    return now();
  },
  nodeStart: 0,
  v8Start: 0,
  bootstrapComplete: 0,
  environment: 0,
  get loopStart() {
    return loopMetrics().loopStart;
  },
  get loopExit() {
    return loopMetrics().loopExit;
  },
  get idleTime() {
    return loopMetrics().idleTime;
  },
};

class PerformanceNodeTiming {
  get uvMetricsInfo() {
    const { loopCount, events, eventsWaiting } = loopMetrics();
    return { loopCount, events, eventsWaiting };
  }

  toJSON() {
    return { ...timing };
  }
}
Object.setPrototypeOf(PerformanceNodeTiming.prototype, PerformanceEntry.prototype);
require('internal/web/interface').defineInterface(PerformanceNodeTiming, Object.keys(timing));

const nodeTiming = Object.create(PerformanceNodeTiming.prototype, Object.getOwnPropertyDescriptors(timing));

module.exports = { eventLoopUtilization, nodeTiming };
