'use strict';
// module.register(): asynchronous hooks run in a worker (hooks_worker), for which import() waits, and all else blocks.

const { workingDirectoryUrl } = require('internal/modules/esm/defaults');
const hooks = require('internal/modules/hooks');
const { getOptions } = require('internal/options');
const { unpackThrown } = require('internal/worker/errors');
const { thread } = require('internal/worker/thread');

/** @import { HookResults, LoadResult } from 'internal/modules/types' */

/** @typedef {{ port: InstanceType<typeof import('internal/worker/port').MessagePort>, answerCount: Int32Array }} Link */
/** @typedef {{ id?: number, result?: unknown, thrown?: object, isStuck?: boolean, uncaught?: object, exitCode?: number }} Answer */

/** @typedef {HookResults & { register: undefined, takeCoverage: undefined }} Results  By the worker's method. */
/** @typedef {{ parentURL?: unknown, data?: unknown, transferList?: unknown[] }} RegisterOptions */

/** @type {Link} */
let link;
let hasEnded = false;
let hasWarned = false;
let lastId = 0;
/** Who waits for each answer. @type {Map<number | undefined, (answer: Answer) => void>} */
const waiting = new Map();

/** The worker's end is the program's. @param {Answer} answer */
function receive(answer) {
  hasEnded ||= answer.exitCode !== undefined;
  if (answer.uncaught !== undefined) require('internal/process/uncaught').reportUncaught(unpackThrown(answer.uncaught));
  if (answer.exitCode !== undefined) process.exit(answer.exitCode);
  waiting.get(answer.id)?.(answer);
  waiting.delete(answer.id);
  if (waiting.size === 0) link.port.unref();
}

/** @type {(request: object, onAnswer: (answer: Answer) => void, transferList?: unknown[]) => void} */
function send(request, onAnswer, transferList) {
  link.port.postMessage({ ...request, id: ++lastId }, transferList);
  waiting.set(lastId, onAnswer);
  link.port.ref();
}

/** @type {<Method extends keyof Results>(method: Method, subject: string, context: object, transferList?: unknown[]) => Results[Method]} */
function askAndBlock(method, subject, context, transferList) {
  /** @type {Answer[]} */
  const answers = [];
  send({ method, subject, context }, (answer) => answers.push(answer), transferList);
  while (answers.length === 0) {
    const count = Atomics.load(link.answerCount, 0);
    const received = require('internal/worker/port').receiveMessageOnPort(link.port);
    if (received === undefined) Atomics.wait(link.answerCount, 0, count);
    else receive(/** @type {Answer} */ (received.message));
  }
  const [{ isStuck, result, thrown }] = answers;
  if (isStuck) throw require('internal/modules/errors').ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED(method, subject);
  if (thrown !== undefined) throw unpackThrown(thrown);
  return /** @type {Results[typeof method]} */ (result);
}

/** @type {<Method extends keyof Results>(method: Method, subject: string, context: object) => Promise<Results[Method]>} It never settles if the hook does not. */
function ask(method, subject, context) {
  return new Promise((resolve, reject) => {
    send({ method, subject, context }, ({ isStuck, result, thrown }) => {
      if (thrown !== undefined) reject(unpackThrown(thrown));
      else if (!isStuck) resolve(/** @type {Results[typeof method]} */ (result));
    });
  });
}

/** @type {(url: string, loaded: LoadResult) => LoadResult} */
function noteLoaded(url, loaded) {
  if (loaded.format?.startsWith('commonjs') && loaded.source) hooks.requireAsImport.add(url);
  return loaded;
}

/** @param {string[]} loaders */
function warnOfLoaderOption(loaders) {
  const calls = loaders.map((loader) => `register(${JSON.stringify(encodeURI(loader))}, pathToFileURL("./"));`);
  process.emitWarning(
    "`--experimental-loader` may be removed in the future; instead use `register()`:\n--import 'data:text/javascript," +
      `import { register } from "node:module"; import { pathToFileURL } from "node:url"; ${calls.join(' ')}'`,
    'ExperimentalWarning',
  );
}

/** Starts the worker, with the hooks of each --loader, unless it runs. */
function startThread() {
  if (link !== undefined) return;
  const { port1, port2 } = new (require('internal/worker/port').MessageChannel)();
  link = { port: port1, answerCount: new Int32Array(new SharedArrayBuffer(4)) };
  const worker = new (require('internal/worker/worker').Worker)('', {
    [require('internal/worker/settings').kStdlibProgram]: 'internal/modules/hooks_worker',
    transferList: [port2],
    workerData: { ...link, port: port2 },
  });
  worker.unref();
  port1.on('message', receive).unref();
  // The thread is stopped with the process, and would write nothing.
  if (process.env.NODE_V8_COVERAGE)
    require('internal/process/last_steps').beforeLeaving(() => hasEnded || askAndBlock('takeCoverage', '', {}));
  // A synchronous hook may have added what cannot be cloned.
  hooks.importDefaults.resolve = (specifier, { conditions, importAttributes, parentURL }) =>
    askAndBlock('resolve', specifier, { conditions, importAttributes, parentURL });
  hooks.importDefaults.load = (url, { format, importAttributes }) =>
    noteLoaded(url, askAndBlock('load', url, { format, importAttributes }));
  hooks.useAsyncHooks({
    resolve: (specifier, context) => ask('resolve', specifier, context),
    load: async (url, { format, importAttributes }) =>
      noteLoaded(url, await ask('load', url, { format, importAttributes })),
  });

  const loaders = getOptions('--experimental-loader');
  if (loaders.length > 0 && thread.threadId === 0) warnOfLoaderOption(loaders);
  for (const specifier of loaders) askAndBlock('register', specifier, { parentURL: workingDirectoryUrl() });
}

/** @type {(specifier: unknown, parent?: string | (RegisterOptions & { href?: string }), options?: RegisterOptions) => void} */
function register(specifier, parent, options) {
  if (!hasWarned && !thread.isInternalThread) {
    hasWarned = true;
    const warning = '`module.register()` is deprecated. Use `module.registerHooks()` instead.';
    process.emitWarning(warning, 'DeprecationWarning', 'DEP0205');
  }
  const given =
    typeof parent === 'object' && parent !== null && !parent.href ? parent : { ...options, parentURL: parent };
  const context = { data: given.data, parentURL: `${given.parentURL ?? 'data:'}` };
  if (thread.isInternalThread) return require('internal/modules/hooks_worker').registerHere(`${specifier}`, context);
  startThread();
  askAndBlock('register', `${specifier}`, context, given.transferList);
}

module.exports = { register, startThread };
