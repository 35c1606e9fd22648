'use strict';
// What V8's inspector asks of the thread that it is in.

const native = binding('inspector');

const CONSOLE_METHODS =
  'assert clear count countReset debug dir dirxml error group groupCollapsed groupEnd info log table time timeEnd ' +
  'timeLog trace warn';

let isForwarding = false;
/** @type {{ enable(): void, disable(): void } | undefined} */
let asyncHook;

/** Lets a debugger look at a program that has ended. */
function lingerForDebuggers() {
  // A worker's sessions hear of its end even if none of them holds it.
  if (binding('core').isMainThread()) {
    if (!native.hasDebugger()) return;
    binding('core').writeAll(2, 'Waiting for the debugger to disconnect...\n');
  }
  native.waitForDisconnection();
}

/** Called once, when the inspector starts. Returns the name of the thread's context. */
function start() {
  // node:vm tells it of new contexts from now on.
  binding('inspector_contexts');
  require('internal/process/last_steps').beforeLeaving(lingerForDebuggers);
  const { threadId } = require('internal/worker/thread').thread;
  return threadId === 0 ? `${process.title}[${process.pid}]` : `Worker[${threadId}]`;
}

/** From now on the global console also speaks to debuggers. */
function forwardConsole() {
  if (isForwarding) return;
  isForwarding = true;
  const engineConsole = binding('core').extras().console;
  const console = require('console');
  for (const name of CONSOLE_METHODS.split(' ')) {
    const print = console[name];
    const { [name]: both } = {
      [name](/** @type {unknown[]} */ ...args) {
        Reflect.apply(engineConsole[name], engineConsole, args);
        return Reflect.apply(print, this, args);
      },
    };
    if (typeof print === 'function') Reflect.set(console, name, both);
  }
}

/** @type {import('internal/modules/types').CommonJs | undefined} */
let consoleModule;

/** @param {Record<string, unknown>} api  What an expression in a debugger's console can use. */
function extendCommandLine(api) {
  const { makeRequire, standInModule } = require('internal/modules/cjs/loader');
  consoleModule ??= standInModule('<inspector console>', null, require('internal/modules/input').evalPath('.'));
  api.require = makeRequire(consoleModule);
}

/** V8 follows promises by itself, but not timers and I/O. @param {boolean} isWanted */
function followAsyncCalls(isWanted) {
  if (!isWanted) return asyncHook?.disable();
  /** @type {Set<number>} */
  const tasks = new Set();
  asyncHook ??= require('async_hooks').createHook({
    init(/** @type {number} */ id, /** @type {string} */ type) {
      if (type === 'PROMISE') return;
      tasks.add(id);
      native.taskScheduled(id, type);
    },
    before: (/** @type {number} */ id) => tasks.has(id) && native.taskStarted(id),
    after: (/** @type {number} */ id) => tasks.has(id) && native.taskFinished(id),
    destroy: (/** @type {number} */ id) => tasks.delete(id) && native.taskCanceled(id),
  });
  asyncHook?.enable();
}

// So that a debugger places a call of the console, and the start of an asynchronous call, in the program's own code.
binding('resumption').hideFramesOfScript(forwardConsole);

module.exports = { extendCommandLine, followAsyncCalls, forwardConsole, start };
