'use strict';
// The thread that runs the hooks of module.register(). Its own imports go through them too.

const { setHook } = require('internal/launch');
const { evaluate, link, NO_ATTRIBUTES } = require('internal/modules/esm/loader');
const { runAsyncChain } = require('internal/modules/hook_chain');
const { importDefaults, useAsyncHooks } = require('internal/modules/hooks');
const { packThrown } = require('internal/worker/errors');
const { thread } = require('internal/worker/thread');

/** @import { HookContext, LoadResult, ResolveResult } from 'internal/modules/types' */

/** @type {import('./hook_chain').Hooks[]} */
const registered = [];
/** @type {import('./hooks').AsyncLoader} */
let loader;
/** What this thread has itself asked to register. @type {Promise<unknown>} */
let ownRegistrations = Promise.resolve();

/** @type {(url: string, context: object) => LoadResult} A CommonJS module is left for require() to read. */
function loadWithoutCommonJs(url, context) {
  const loaded = importDefaults.load(url, context);
  return loaded.format === 'commonjs' ? { ...loaded, source: null } : loaded;
}

let hasWarned = false;

function warnOfGlobalPreload() {
  if (!hasWarned)
    process.emitWarning('`globalPreload` has been removed; use `initialize` instead.', 'UnsupportedWarning');
  hasWarned = true;
}

const methods = {
  /** @type {(specifier: string, context: object) => Promise<ResolveResult>} */
  async resolve(specifier, context) {
    const result = await runAsyncChain(registered, 'resolve', specifier, context, importDefaults.resolve);
    return { url: result.url, format: result.format, importAttributes: result.importAttributes };
  },

  /** @type {(url: string, context: object) => Promise<LoadResult>} */
  async load(url, context) {
    const { format, responseURL, source } = await runAsyncChain(registered, 'load', url, context, loadWithoutCommonJs);
    return { format, responseURL, source };
  },

  /** @type {(specifier: string, context: { data?: unknown, parentURL: string }) => Promise<void>} */
  async register(specifier, { data, parentURL }) {
    const record = await loader.complete(await loader.fetch(specifier, parentURL, NO_ATTRIBUTES));
    await evaluate(link(record));
    const { initialize, load, resolve } =
      /** @type {import('./hook_chain').Hooks & { initialize?(data: unknown): unknown }} */ (record.namespace);
    if ('globalPreload' in record.namespace && initialize === undefined) warnOfGlobalPreload();
    registered.push({ load, resolve, url: record.url });
    await initialize?.(data);
  },

  takeCoverage: () => require('internal/v8/coverage').takeCoverage(),
};

/** @type {(specifier: string, context: { data?: unknown, parentURL: string }) => void} */
function registerHere(specifier, context) {
  ownRegistrations = ownRegistrations.then(() => methods.register(specifier, context));
}

function run() {
  const { port, answerCount } = /** @type {import('./hooks_thread').Link} */ (thread.workerData);
  Object.assign(thread, { isInternalThread: true, parentPort: null, workerData: null });
  loader = useAsyncHooks(methods);
  /** @type {Set<number>} */
  const unanswered = new Set();

  /** @param {import('./hooks_thread').Answer} message */
  const send = (message) => {
    port.postMessage(message);
    Atomics.add(answerCount, 0, 1);
    Atomics.notify(answerCount, 0);
  };
  /** @type {(id: number, message: import('./hooks_thread').Answer) => void} */
  const answer = (id, message) => {
    if (!unanswered.has(id)) return;
    send({ ...message, id });
    unanswered.delete(id);
    if (unanswered.size === 0) port.ref();
  };
  /** @param {{ id: number, method: keyof typeof methods, subject: string, context: HookContext & { parentURL: string, data?: unknown } }} request */
  const serve = async ({ id, method, subject, context }) => {
    unanswered.add(id);
    // If a hook never settles, the loop then runs dry.
    port.unref();
    try {
      await ownRegistrations;
      const result = await methods[method](subject, context);
      // The hooks' ticks, such as their warnings, go first: the answer may let the process end.
      await new Promise((resolve) => process.nextTick(resolve));
      answer(id, { result });
    } catch (error) {
      answer(id, { thrown: packThrown(error) });
    }
  };
  port.on('message', serve);
  setHook('loopEmpty', () => {
    const received = require('internal/worker/port').receiveMessageOnPort(port);
    // The hooks that wait may be waiting for this one.
    if (received !== undefined) require('timers').setImmediate(serve, received.message);
    else for (const id of unanswered) answer(id, { isStuck: true });
  });
  process.on('exit', (/** @type {number} */ exitCode) => send({ exitCode }));
  process.on('uncaughtException', (/** @type {unknown} */ error) => {
    if (process.listenerCount('uncaughtException') === 1) send({ uncaught: packThrown(error) });
  });
  require('internal/modules/main').prepare();
}

module.exports = { registerHere, run };
