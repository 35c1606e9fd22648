'use strict';
// Writes events in Chrome's trace format, from what async hooks and PerformanceObserver report.

const { getOption } = require('internal/options');

/** @import { Entry } from 'internal/perf/types' */

const fs = require('fs');

const { now } = binding('core');
const BATCH = 1000;
/** @type {Record<number, string>} */
const GC_NAMES = { 1: 'MinorGC', 4: 'MajorGC', 8: 'V8.GCIncrementalMarking', 16: 'V8.GCProcessWeakCallbacks' };

/** @type {number | undefined} */
let file;
/** @type {string[]} */
const unwritten = [];
/** How to stop each category that is on. @type {Map<string, (() => void) | undefined>} */
const active = new Map();
/** The monotonic clock's microseconds when performance.now() was 0. */
let origin = 0;

const flush = () => fs.writeFileSync(/** @type {number} */ (file), unwritten.splice(0).join(''));

/** @type {(category: string, phase: string, name: string, more?: object, milliseconds?: number) => string} */
function eventText(category, phase, name, more, milliseconds = now()) {
  const cat = category.startsWith('node.') ? `node,${category}` : category;
  const ts = Math.round(origin + milliseconds * 1000);
  return JSON.stringify({ pid: process.pid, tid: process.pid, ts, ph: phase, cat, name, dur: 0, args: {}, ...more });
}

/** @param {Parameters<typeof eventText>} event */
function write(...event) {
  if (unwritten.push(`,${eventText(...event)}`) >= BATCH) flush();
}

/** @type {(...entryTypes: string[]) => (category: string) => () => void} */
const fromEntries =
  (...entryTypes) =>
  (category) => {
    /** @param {Entry[]} entries */
    function writeAll(entries) {
      for (const { entryType, name, startTime, duration, detail } of entries) {
        const label = (entryType === 'gc' && GC_NAMES[/** @type {{ kind: number }} */ (detail).kind]) || name;
        write(category, entryType === 'mark' ? 'R' : 'X', label, { dur: Math.round(duration * 1000) }, startTime);
      }
    }
    const observer = new (require('internal/perf/observer').PerformanceObserver)(
      (/** @type {{ getEntries(): Entry[] }} */ list) => writeAll(list.getEntries()),
    );
    observer.observe({ entryTypes });
    return () => {
      writeAll(observer.takeRecords());
      observer.disconnect();
    };
  };

/** @param {string} category */
function fromAsyncHooks(category) {
  /** @type {Map<number, string>} */
  const types = new Map();
  /** @type {(phase: string, suffix: string) => (id: number, data?: object) => void} */
  const note = (phase, suffix) => (id, data) =>
    types.has(id) &&
    write(category, phase, types.get(id) + suffix, { id: `0x${id.toString(16)}`, args: data ? { data } : {} });
  const { createHook, executionAsyncId } = require('async_hooks');
  const hook = createHook({
    init(/** @type {number} */ id, /** @type {string} */ type, /** @type {number} */ triggerAsyncId) {
      types.set(id, type);
      note('b', '')(id, { executionAsyncId: executionAsyncId(), triggerAsyncId });
    },
    before: note('b', '_CALLBACK'),
    after: note('e', '_CALLBACK'),
    destroy(/** @type {number} */ id) {
      note('e', '')(id);
      types.delete(id);
    },
  }).enable();
  return () => void hook.disable();
}

/** @param {string} category */
function fromRequires(category) {
  // The loader publishes only once a program has asked for this module.
  const { subscribe, unsubscribe } = /** @type {typeof import('diagnostics_channel')} */ (
    require('internal/modules/shared').loadBuiltin('diagnostics_channel')
  );
  const listeners = Object.entries({ start: 'b', end: 'e' }).map(([event, phase]) => ({
    channel: `tracing:module.require:${event}`,
    note: (/** @type {{ id: string }} */ { id }) => write(category, phase, `require('${id}')`, { id: '0x0' }),
  }));
  for (const { channel, note } of listeners) subscribe(channel, note);
  return () => {
    for (const { channel, note } of listeners) unsubscribe(channel, note);
  };
}

/** @type {Record<string, (category: string) => () => void>} */
const SOURCES = {
  'node.async_hooks': fromAsyncHooks,
  'node.dns.native': fromEntries('dns'),
  'node.http': fromEntries('http'),
  'node.module_timer': fromRequires,
  'node.net.native': fromEntries('net'),
  'node.perf.timerify': fromEntries('function'),
  'node.perf.usertiming': fromEntries('mark', 'measure'),
  v8: fromEntries('gc'),
};

function open() {
  const pattern = getOption('--trace-event-file-pattern') ?? 'node_trace.${rotation}.log';
  file = fs.openSync(
    pattern
      .replaceAll('${rotation}', '1')
      .replaceAll('${pid}', /** @type {string} */ (/** @type {unknown} */ (process.pid))),
    'w',
  );
  origin = Number(process.hrtime.bigint() / 1000n) - now() * 1000;
  unwritten.push(`{"traceEvents":[${eventText('__metadata', 'M', 'process_name', { args: { name: process.title } })}`);
  write('__metadata', 'M', 'version', { args: { node: process.versions.node } });
  process.on('exit', () => {
    record([]);
    unwritten.push(']}');
    flush();
  });
}

/** @type {(name: string, category: string) => boolean} "node.perf" stands for all that start with it. */
const covers = (name, category) => `${category}.`.startsWith(`${name}.`);

/** @param {string[]} names  From now on, these categories and no others. */
function record(names) {
  if (file === undefined) open();
  for (const name of names.filter(
    (each) => !active.has(each) && !Object.keys(SOURCES).some((category) => covers(each, category)),
  )) {
    active.set(name, undefined);
    process.emitWarning(`The trace category "${name}" is not available in evpack`);
  }
  for (const [category, start] of Object.entries(SOURCES)) {
    if (names.some((name) => covers(name, category))) {
      if (!active.has(category)) active.set(category, start(category));
    } else {
      active.get(category)?.();
      active.delete(category);
    }
  }
}

module.exports = { record };
