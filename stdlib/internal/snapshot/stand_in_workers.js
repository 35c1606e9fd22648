'use strict';
// In a rehearsal: notes the workers that the app starts, and what it sends to them, for their own rehearsals.
// A note is ['worker', script, settings, ...letters]. internal/snapshot/stand_in_parent acts it out.

const MOST_LETTERS = 8;
const MOST_VALUES = 2000;
const MOST_ITEMS = 64;
const MOST_DEPTH = 16;
const LONGEST_TEXT = 4096;
/** A worker's first message has the runtime's own values down to here. */
const INTRODUCTION_DEPTH = 2;

/** @typedef {{ note: unknown[], portCount: number, letterCount: number }} Thread */
/** @typedef {{ peer?: End, waiting: unknown[], thread?: Thread, number?: number }} End  Of a channel. */
/** @typedef {string | number | boolean | null | [kind: string, ...details: any[]]} Sketch  A value, as JSON. */

/** @type {(end: End, thread: Thread) => number} */
function handOver(end, thread) {
  end.thread = thread;
  end.number = thread.portCount++;
  return end.number;
}

/** @type {(message: unknown, sketchPort: (end: End) => number) => Sketch} Memory keeps only its size. */
function sketchOf(message, sketchPort) {
  const { kLink } = require('internal/worker/clone');
  let count = 0;
  /** @type {(value: any, depth: number) => Sketch} */
  const sketch = (value, depth) => {
    const isTooMuch = depth > MOST_DEPTH || (depth > INTRODUCTION_DEPTH && ++count > MOST_VALUES);
    if (value === undefined || isTooMuch) return ['undefined'];
    if (typeof value === 'bigint') return ['bigint', `${value}`];
    if (typeof value === 'string') return value.slice(0, LONGEST_TEXT).toWellFormed();
    if (typeof value !== 'object' || value === null) return value;
    if (value[kLink] !== undefined) return ['port', sketchPort(value[kLink].handle)];
    if (ArrayBuffer.isView(value))
      return ['view', Reflect.get(value, Symbol.toStringTag), sketch(value.buffer, 0), value.byteLength];
    if (value instanceof ArrayBuffer || value instanceof SharedArrayBuffer)
      return ['memory', value instanceof SharedArrayBuffer, value.byteLength];
    /** @type {(items: unknown[]) => Sketch} */
    const list = (items) => ['array', ...Array.from(items.slice(0, MOST_ITEMS), (item) => sketch(item, depth + 1))];
    if (Array.isArray(value)) return list(value);
    const isMap = value instanceof Map;
    return [isMap ? 'map' : 'object', ...(isMap ? [...value] : Object.entries(value)).slice(0, MOST_ITEMS).map(list)];
  };
  return sketch(message, 0);
}

/** @type {(end: End | undefined, message: unknown) => void} */
function deliver(end, message) {
  if (end === undefined) return;
  const { thread } = end;
  if (thread === undefined) return void end.waiting.push(message);
  if (++thread.letterCount > MOST_LETTERS) return;
  /** @type {End[]} */
  const enclosed = [];
  const sketchPort = (/** @type {End} */ port) => {
    enclosed.push(port);
    return handOver(port, thread);
  };
  thread.note.push([end.number, sketchOf(message, sketchPort)]);
  binding('sandbox').note(JSON.stringify(thread.note));
  enclosed.forEach(deliverWaiting);
}

/** @param {End} end */
function deliverWaiting(end) {
  for (const message of end.waiting.splice(0)) deliver(end, message);
}

function standInForWorkers() {
  /** @type {Record<string, Function>[]} */
  const [messaging, worker] = [binding('messaging'), binding('worker')];
  messaging.openPair = () => {
    /** @type {End[]} */
    const ends = [{ waiting: [] }, { waiting: [] }];
    [ends[1].peer, ends[0].peer] = ends;
    return ends;
  };
  messaging.post = (/** @type {End} */ end, /** @type {unknown} */ message) => {
    deliver(end.peer, message);
    return true;
  };
  worker.create = (/** @type {object} */ settings) => settings;
  /** @type {(settings: { argv: string[], env?: string[][] }, ports: End[]) => void} */
  worker.start = ({ argv: [script = '', ...argv], env = Object.entries(process.env) }, [link]) => {
    const path = script.replace(`${process.cwd()}/`, `${binding('fs_blocking').virtualRoot()}/`);
    handOver(link, { note: ['worker', path, { argv, env }], portCount: 0, letterCount: 0 });
    deliverWaiting(link);
  };
}

module.exports = { standInForWorkers };
