'use strict';

const EventEmitter = require('events');
const { defineErrors } = require('internal/errors');
const { setImmediate } = require('timers');
const { stopAdopting } = require('internal/modules/shared');
const { validateFunction, validateObject, validateString } = require('internal/validators');

/** @import { ProtocolMessage } from 'internal/inspector/types' */

const errors = defineErrors({
  ERR_INSPECTOR_ALREADY_CONNECTED: [Error, 'The inspector session is already connected'],
  ERR_INSPECTOR_CLOSED: [Error, 'Session was closed'],
  ERR_INSPECTOR_COMMAND: [Error, (code, message) => `Inspector error ${code}: ${message}`],
  ERR_INSPECTOR_NOT_CONNECTED: [Error, 'Session is not connected'],
  ERR_INSPECTOR_NOT_WORKER: [Error, 'Current thread is not a worker'],
});

/** @typedef {(error: Error | null, result?: unknown) => void} Done */

/** V8 counts blocks only in code that it compiles from now on, so what the build has readied is of no use. */
function forgetCompiledModules() {
  require('internal/snapshot/remembered').forgetWrappers();
  require('internal/modules/esm/loader').forgetPrecompiled();
}

class Session extends EventEmitter {
  /** @type {InstanceType<typeof import('./connection').Connection> | undefined} */
  #connection;
  #lastId = 0;
  /** By request id. @type {Map<number, Done>} */
  #waiting = new Map();

  connect() {
    this.#connect(undefined);
  }

  connectToMainThread() {
    if (binding('core').isMainThread()) throw errors.ERR_INSPECTOR_NOT_WORKER();
    this.#connect({ threadId: 0, isDebugger: false });
  }

  /** @type {(method: string, params?: object & { reportProgress?: boolean }, callback?: Done) => void} */
  post(method, params, callback) {
    validateString(method, 'method');
    if (!callback && typeof params === 'function') [params, callback] = [undefined, /** @type {Done} */ (params)];
    if (params) validateObject(params, 'params');
    if (callback) validateFunction(callback, 'callback');
    if (this.#connection === undefined) throw errors.ERR_INSPECTOR_NOT_CONNECTED();
    if (method === 'Profiler.startPreciseCoverage') forgetCompiledModules();
    if (method === 'Profiler.startPreciseCoverage' || method === 'Debugger.enable') stopAdopting();
    const id = ++this.#lastId;
    if (callback) this.#waiting.set(id, callback);
    // V8 reports progress while the heap must stand still, so no listener on its own thread can be told.
    const isQuiet = params?.reportProgress && this.#connection.target === undefined;
    const sent = isQuiet ? { ...params, reportProgress: false } : params || undefined;
    this.#connection.send(JSON.stringify({ id, method, params: sent }));
    // V8 leaves some work, such as a heap snapshot, to a task, which does not keep the event loop alive.
    if (this.#waiting.has(id)) setImmediate(() => {});
  }

  disconnect() {
    this.#connection?.close();
    this.#connection = undefined;
    for (const callback of this.#waiting.values()) process.nextTick(callback, errors.ERR_INSPECTOR_CLOSED());
    this.#waiting.clear();
    this.#lastId = 0;
  }

  /** @param {import('./connection').Target | undefined} target */
  #connect(target) {
    if (this.#connection !== undefined) throw errors.ERR_INSPECTOR_ALREADY_CONNECTED();
    const { Connection } = require('internal/inspector/connection');
    this.#connection = new Connection((text) => this.#receive(JSON.parse(text)), target);
  }

  /** @param {ProtocolMessage} message */
  #receive(message) {
    const { id, method, error, result } = message;
    try {
      if (id === undefined) {
        this.emit(method, message);
        this.emit('inspectorNotification', message);
        return;
      }
      const callback = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (error) callback?.(errors.ERR_INSPECTOR_COMMAND(error.code, error.message));
      else callback?.(null, result);
    } catch (thrown) {
      // The inspector's own code lies below, and cannot take an exception.
      process.emitWarning(/** @type {Error} */ (thrown));
    }
  }
}

/** @type {(session: Session, method: string, params?: object) => unknown} For a session of this thread's. */
function ask(session, method, params) {
  /** @type {Parameters<Done> | undefined} */
  let answer;
  session.post(method, params, (...given) => {
    answer = given;
  });
  if (answer?.[0]) throw answer[0];
  return answer?.[1];
}

module.exports = { ask, Session };
