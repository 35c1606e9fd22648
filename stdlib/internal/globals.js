'use strict';
// Node's globals. Each is loaded when a program first reads it.

const { defineLazy } = require('internal/launch');

/** The module that exports each name. A name that starts with "+" is enumerable. */
const GLOBALS = {
  buffer: 'Buffer Blob File +atob +btoa',
  timers: '+clearImmediate +setImmediate +clearInterval +clearTimeout +setInterval +setTimeout',
  'internal/tasks': '+queueMicrotask',
  'internal/url': 'URL URLSearchParams',
  'internal/url/pattern': 'URLPattern',
  'internal/web/dom_exception': 'DOMException QuotaExceededError',
  'internal/web/event_target': 'Event EventTarget CustomEvent',
  'internal/web/abort': 'AbortController AbortSignal',
  'internal/web/navigator': 'Navigator +navigator',
  'internal/text/encoding': 'TextEncoder TextDecoder',
  'internal/worker/messaging': 'MessageChannel MessagePort MessageEvent BroadcastChannel +structuredClone',
  perf_hooks:
    'Performance PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver ' +
    'PerformanceObserverEntryList PerformanceResourceTiming +performance',
  'stream/web':
    'ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamBYOBRequest ' +
    'ReadableByteStreamController ReadableStreamDefaultController TransformStream TransformStreamDefaultController ' +
    'WritableStream WritableStreamDefaultWriter WritableStreamDefaultController ByteLengthQueuingStrategy ' +
    'CountQueuingStrategy TextEncoderStream TextDecoderStream CompressionStream DecompressionStream',
  'internal/crypto/webcrypto': 'Crypto CryptoKey SubtleCrypto +crypto',
  'internal/web/fetch': '+fetch Headers Request Response FormData WebSocket CloseEvent ErrorEvent',
  'internal/web/temporal': 'Temporal',
};

for (const [id, names] of Object.entries(GLOBALS)) {
  const make = (/** @type {string} */ name) => require(id)[name];
  for (const word of names.split(' ')) defineLazy(globalThis, word.replace('+', ''), make, word[0] === '+');
}
