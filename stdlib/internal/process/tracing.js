'use strict';
// --trace-env, --trace-promises and --trace-sync-io.

const { getOption } = require('internal/options');

const FRAMES = 16;

/** @param {string} text */
const print = (text) => binding('core').writeAll(2, text);

/** @returns {string[]} Those of the code that is being traced. */
function callers() {
  /** @type {Array<[functionName: string, scriptId: number, script: string, line: number, column: number]>} */
  const frames = binding('util').stackFrames(FRAMES);
  return frames
    .filter(([, , script]) => !/^node:internal\/(process\/tracing|async_hooks\/promise_hooks)/.test(script))
    .map(([name, , script, line, column]) =>
      name ? `${name} (${script}:${line}:${column})` : `${script}:${line}:${column}`,
    );
}

/** @type {Record<string, string>} By the trap of a proxy. */
const ACCESSES = {
  get: 'get',
  set: 'set',
  defineProperty: 'set',
  has: 'query',
  getOwnPropertyDescriptor: 'query',
  deleteProperty: 'delete',
  ownKeys: 'enumerate environment variables',
};

/** Prints names, and never values. */
function traceEnvironment() {
  const hasStack = getOption('--trace-env-js-stack');
  /** @type {(trap: string, access: string) => (env: object, name: string | symbol, value: unknown) => unknown} */
  const traced = (trap, access) => (env, name, value) => {
    if (typeof name !== 'symbol') {
      const stack = hasStack ? callers().map((frame, i) => `${i + 1}: ${frame}\n`) : [];
      const heading = hasStack ? '\n----- JavaScript stack trace -----\n\n' : '';
      print(`[--trace-env] ${access}${name === undefined ? '' : ` "${name}"`}\n${heading}${stack.join('')}`);
    }
    return Reflect.get(Reflect, trap)(env, name, trap === 'get' ? env : value);
  };
  const traps = Object.entries(ACCESSES).map(([trap, access]) => [trap, traced(trap, access)]);
  process.env = new Proxy(process.env, Object.fromEntries(traps));
}

function tracePromises() {
  /** @type {WeakMap<object, number>} */
  const ids = new WeakMap();
  let count = 0;
  /** @param {object} promise */
  const nameOf = (promise) => `promise #${ids.getOrInsertComputed(promise, () => count++)}`;
  /** @param {string} event */
  const report = (event) =>
    print(
      `[--trace-promises] ${event}\n${callers()
        .map((frame) => `    at ${frame}\n`)
        .join('')}\n`,
    );
  require('internal/async_hooks/promise_hooks').createHook({
    init: (/** @type {object} */ promise, /** @type {object | undefined} */ parent) =>
      report(`${parent ? `${nameOf(parent)} ` : ''}created ${nameOf(promise)}`),
    settled: (/** @type {object} */ promise) => report(`resolved ${nameOf(promise)}`),
  });
}

/** Warns of each call of a blocking function that is made once the event loop has started. */
function traceSyncCalls() {
  let isLate = false;
  let depth = 0;
  /** @type {(name: string, call: Function, receiver: unknown, args: unknown[]) => unknown} */
  function traced(name, call, receiver, args) {
    const frames = isLate && depth === 0 ? callers() : [];
    // The stdlib's own calls, as when it loads a module, are none of the program's.
    if (frames.length > 0 && !/(^|\()node:/.test(frames[0])) {
      const stack = [name, ...frames].map((frame) => `    at ${frame}\n`).join('');
      print(`(node:${process.pid}) WARNING: Detected use of sync API\n${stack}`);
    }
    depth++;
    try {
      return Reflect.apply(call, receiver, args);
    } finally {
      depth--;
    }
  }
  for (const exported of ['child_process', 'crypto', 'fs', 'zlib'].map((id) => require(id))) {
    for (const name of Object.keys(exported).filter((key) => key.endsWith('Sync') && exported[key])) {
      exported[name] = new Proxy(exported[name], { apply: (call, self, args) => traced(name, call, self, args) });
    }
  }
  process.nextTick(() => {
    isLate = true;
  });
}

module.exports = { traceEnvironment, tracePromises, traceSyncCalls };
