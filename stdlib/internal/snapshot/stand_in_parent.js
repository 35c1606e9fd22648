'use strict';
// In a worker's rehearsal: stands in for the thread that starts it, as internal/snapshot/stand_in_workers noted that.
// Modules are required only once the rehearsal has begun, which would otherwise not note them.

const { setHook } = require('internal/launch');

/** @import { Sketch } from 'internal/snapshot/stand_in_workers' */

/** @typedef {{ waiting: Array<() => unknown>, listener?: Function, isReceiving?: boolean, port?: object }} End */
/** @typedef {{ argv?: string[], env?: string[][], task?: string }} Settings */

/** A pool's worker waits for its tasks in a loop. */
const MOST_WAITS = 4;

/** By number. The first is the link to the parent. @type {End[]} */
const ends = [];

/** @type {(number: number) => End} */
const endOf = (number) => (ends[number] ??= { waiting: [] });

/** @type {(number: number) => object} */
function portOf(number) {
  const end = endOf(number);
  end.port ??= require('internal/worker/port').portAround(end);
  return end.port;
}

/** By the kind of a sketch, given its details. @type {Record<string, (...details: any[]) => unknown>} */
const REVIVE = {
  array: (...items) => items.map(revive),
  bigint: BigInt,
  map: (...entries) => new Map(/** @type {[]} */ (entries.map(revive))),
  memory: (isShared, size) => new (isShared ? SharedArrayBuffer : ArrayBuffer)(size),
  object: (...entries) => Object.fromEntries(/** @type {[]} */ (entries.map(revive))),
  port: portOf,
  undefined: () => undefined,
  view(name, memory, size) {
    const View = Reflect.get(globalThis, name ?? 'DataView');
    return new View(revive(memory), 0, size / (View.BYTES_PER_ELEMENT ?? 1));
  },
};

/** @type {(sketch: Sketch) => unknown} */
const revive = (sketch) => (Array.isArray(sketch) ? REVIVE[sketch[0]](...sketch.slice(1)) : sketch);

/** Where the build has not seen the worker started, its data and its one message are whatever it takes them for. */
function guessLetters() {
  const { anything } = require('internal/snapshot/stand_ins');
  endOf(0).waiting.push(() => ({
    identity: { threadId: 1, parentPort: portOf(1), workerData: anything },
    isCaptured: [],
  }));
  endOf(1).waiting.push(() => anything);
}

function standInForPorts() {
  const { completions } = require('internal/snapshot/stand_in_peers');
  const { MESSAGE } = require('internal/enums/port_event');
  /** @type {Record<string, Function>} */
  const messaging = binding('messaging');
  /** @param {End} end */
  const deliverNext = (end) => {
    const open = end.isReceiving ? end.waiting?.shift() : undefined;
    if (open === undefined) return;
    completions.push(() => deliverNext(end));
    end.listener?.(MESSAGE, open());
  };
  messaging.listen = (/** @type {End} */ end, /** @type {Function} */ listener) => {
    end.listener = listener;
  };
  messaging.setReceiving = (/** @type {End} */ end, /** @type {boolean} */ isReceiving) => {
    end.isReceiving = isReceiving;
    completions.push(() => deliverNext(end));
  };
  messaging.receive = (/** @type {End} */ end) => {
    const open = end.waiting.shift();
    return open && [open()];
  };
  Reflect.set(binding('worker'), 'takePorts', () => [endOf(0), { waiting: [] }]);
}

function standInForWaiting() {
  let count = 0;
  Object.assign(Atomics, {
    wait: () => (++count > MOST_WAITS ? binding('exit').exit(0) : 'ok'),
    waitAsync: () => ({ async: true, value: new Promise((resolve) => ++count <= MOST_WAITS && resolve('ok')) }),
  });
}

/** @type {(script: string, settings: Settings, letters: Array<[port: number, message: Sketch]>) => void} */
function start(script, { argv = [], env = [], task }, letters) {
  binding('core').isMainThread = () => false;
  binding('options').arguments = () => [script, ...argv];
  for (const [name, value] of env) process.env[name] = value;
  standInForPorts();
  standInForWaiting();
  for (const [number, sketch] of letters) endOf(number).waiting.push(() => revive(sketch));
  if (letters.length === 0) guessLetters();
  const introduce = endOf(0).waiting[0];
  endOf(0).waiting[0] = () => Object.assign(/** @type {object} */ (introduce()), { program: { path: script } });
  // As in the snapshot, it is loaded before the thread is known.
  require('worker_threads');
  require('internal/process/start').start('worker');
  if (task === undefined) return;
  const url = binding('resolver').pathToUrl(task);
  require('internal/modules/esm/dynamic').importModule(url, url);
}

/** Makes the next rehearsal that of the worker. @param {string} note */
function startAsWorker(note) {
  const [, script, settings = {}, ...letters] = JSON.parse(note);
  setHook('start', () => start(script, settings, letters));
}

module.exports = { startAsWorker };
