'use strict';
// Node's globals. Each is loaded when a program first reads it.

const { defineLazy, defineLazyFrom } = require('internal/launch');

/** The module that exports each name. A name that starts with "+" is enumerable. */
const GLOBALS = {
  timers: '+clearImmediate +setImmediate +clearInterval +clearTimeout +setInterval +setTimeout',
  'internal/tasks': '+queueMicrotask',
  'internal/worker/messaging': 'MessageChannel MessagePort MessageEvent BroadcastChannel +structuredClone',
  buffer: 'Blob File +atob +btoa',
  'internal/url': 'URL URLSearchParams',
  'internal/url/pattern': 'URLPattern',
  'internal/web/dom_exception': 'DOMException QuotaExceededError',
  'internal/web/event_target': 'Event EventTarget CustomEvent',
  'internal/web/abort': 'AbortController AbortSignal',
  'internal/text/encoding': 'TextEncoder TextDecoder',
  perf_hooks:
    'Performance PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver ' +
    'PerformanceObserverEntryList PerformanceResourceTiming',
  'stream/web':
    'ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamBYOBRequest ' +
    'ReadableByteStreamController ReadableStreamDefaultController TransformStream TransformStreamDefaultController ' +
    'WritableStream WritableStreamDefaultWriter WritableStreamDefaultController ByteLengthQueuingStrategy ' +
    'CountQueuingStrategy TextEncoderStream TextDecoderStream CompressionStream DecompressionStream',
  'internal/web/fetch': '+fetch Headers Request Response FormData WebSocket CloseEvent ErrorEvent',
  'internal/crypto/webcrypto': 'Crypto CryptoKey SubtleCrypto',
  'internal/web/navigator': 'Navigator',
  'internal/web/storage': 'Storage',
  'internal/web/temporal': 'Temporal',
};

/**
 * The globals that Node defines with a getter. Programs can tell: assigning to one without a setter does nothing.
 * @type {(name: string, make: () => unknown, options?: { enumerable?: boolean, readOnly?: boolean }) => void}
 */
function defineAccessor(name, make, { enumerable = false, readOnly = false } = {}) {
  const holder = /** @type {{ value: unknown }} */ ({});
  defineLazy(holder, 'value', () => make());
  const set = (/** @type {unknown} */ replacement) => {
    holder.value = replacement;
  };
  const get = () => holder.value;
  Object.defineProperty(globalThis, name, { get, set: readOnly ? undefined : set, enumerable, configurable: true });
}

globalThis.global = globalThis;

for (const [id, names] of Object.entries(GLOBALS)) {
  const make = (/** @type {string} */ name) => require(id)[name];
  for (const word of names.split(' ')) defineLazy(globalThis, word.replace('+', ''), make, word[0] === '+');
}

defineAccessor('process', () => process);
defineAccessor('Buffer', () => require('buffer').Buffer);
defineAccessor('performance', () => require('perf_hooks').performance, { enumerable: true });
defineAccessor('crypto', () => require('internal/crypto/webcrypto').crypto, { enumerable: true, readOnly: true });
defineAccessor('navigator', () => require('internal/web/navigator').navigator, { enumerable: true, readOnly: true });
defineAccessor('sessionStorage', () => require('internal/web/storage').openSessionStorage(), { enumerable: true });
defineAccessor('localStorage', () => require('internal/web/storage').openLocalStorage());

defineLazyFrom(WebAssembly, 'internal/web/wasm_streaming', 'compileStreaming instantiateStreaming');
defineLazyFrom(Date.prototype, 'internal/web/temporal', 'toTemporalInstant', false);
Reflect.deleteProperty(Intl, 'v8BreakIterator');

/** @type {(name: string) => unknown} What a global is until the program replaces it. For modules that export one again. */
function originalGlobal(name) {
  const [id] = Object.entries(GLOBALS).find(([, names]) => names.split(' ').includes(name)) ?? [];
  return require(/** @type {string} */ (id))[name];
}

module.exports = { originalGlobal };
