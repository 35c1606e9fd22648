'use strict';
// In a rehearsal: stands in for the event loop, so that the start gets to its end.

const { standInForMachine } = require('internal/snapshot/stand_in_machine');
const {
  completions,
  hasListened,
  requests,
  standInForChildren,
  standInForClients,
  standInForNetwork,
} = require('internal/snapshot/stand_in_peers');
const { standInForWorkers } = require('internal/snapshot/stand_in_workers');
const { runPendingJobs } = require('internal/tasks');

/** A timer that is due later than this is no part of the start. */
const LONGEST_WAIT_MS = 50;

/** Each operation is done at once by its blocking form, which reads embedded files and fakes the rest. */
function standInForThreadPool() {
  /** @type {Record<string, Function>[]} */
  const [pooled, blocking] = [binding('fs_pooled'), binding('fs_blocking')];
  for (const name of Object.keys(pooled)) {
    pooled[name] = (/** @type {unknown[]} */ ...args) => {
      const done = /** @type {Function} */ (args.pop());
      try {
        const result = blocking[name](...args);
        completions.push(() => done(null, result));
      } catch (error) {
        completions.push(() => done(error));
      }
    };
  }
}

/** Any property, call or `new` gives itself, and it is an empty list, an empty text and no promise. @type {object} */
const anything = new Proxy(function () {}, {
  get(_target, key) {
    if (key === Symbol.iterator) return () => [].values();
    if (key === Symbol.toPrimitive) return () => '';
    return key === 'then' || typeof key === 'symbol' ? undefined : anything;
  },
  apply: () => anything,
  construct: () => anything,
});

/** Resumes code that waits for what no stand-in gives. @param {(value: unknown) => void} continuation */
function answer(continuation) {
  completions.push(() => continuation(anything));
}

let now = 0;
let wakesAt = Number.POSITIVE_INFINITY;

function standInForClock() {
  binding('timers').now = () => now;
  binding('timers').wakeAfter = (/** @type {number} */ milliseconds) => {
    wakesAt = now + Math.max(milliseconds, 1);
  };
}

/** @type {(id: string, patch: () => void) => void} To load it now would keep the rehearsal from noting it. */
function whenLoaded(id, patch) {
  if ([...require.loader.loadedIds()].includes(id)) return patch();
  const { load } = require.loader;
  require.loader.load = (wanted) => {
    const loaded = load(wanted);
    if (wanted === id) patch();
    return loaded;
  };
}

/** @param {string[]} routes */
function standIn(routes) {
  standInForMachine();
  standInForNetwork();
  standInForChildren();
  standInForWorkers();
  standInForThreadPool();
  binding('addons').load = () => anything;
  whenLoaded('events', () => standInForClients(routes));
  standInForClock();
}

/** One turn of the loop, but for immediates. False if there was nothing to do. @param {() => void} runTimers */
function turn(runTimers) {
  if (completions.length === 0 && wakesAt <= LONGEST_WAIT_MS) {
    now = wakesAt;
    wakesAt = Number.POSITIVE_INFINITY;
    completions.push(runTimers);
  }
  const due = completions.length > 0 ? completions.splice(0) : requests.splice(0, 1);
  for (const complete of due) {
    complete();
    runPendingJobs();
  }
  return due.length > 0;
}

module.exports = { answer, anything, isWaiting: () => !hasListened(), standIn, turn };
