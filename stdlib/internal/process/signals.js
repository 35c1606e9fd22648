'use strict';
// Sending signals, and listening for them while process has a listener.

const { ERR_INVALID_ARG_TYPE, ERR_UNKNOWN_SIGNAL, errnoError } = require('internal/errors');
const { replayable } = require('internal/launch');
const { signals } = require('internal/os/constants');

const native = binding('signals');

/** @type {Map<string, object>} */
const listening = new Map();

/** @param {string} name */
function startListening(name) {
  if (Reflect.get(signals, name) === undefined || !binding('core').isMainThread()) return;
  // These two give an error.
  if (name === 'SIGKILL' || name === 'SIGSTOP') listen(name);
  else replayable(() => listen(name));
}

/** @param {string} name */
function listen(name) {
  if (listening.has(name)) return;
  const handle = native.create((/** @type {number} */ number) => process.emit(name, name, number));
  const status = native.start(handle, Reflect.get(signals, name));
  if (status < 0) {
    native.stop(handle);
    throw errnoError(status, 'uv_signal_start');
  }
  listening.set(name, handle);
}

/** @param {string} name */
function stopListening(name) {
  if (process.listenerCount(name) > 0) return;
  replayable(() => {
    const handle = listening.get(name);
    if (handle !== undefined) native.stop(handle);
    listening.delete(name);
  });
}

/**
 * @param {number} pid
 * @param {any} [signal]  A name or a number. It is coerced.
 */
function kill(pid, signal) {
  // biome-ignore lint/suspicious/noDoubleEquals: a numeric string is allowed.
  if (pid != (pid | 0)) throw ERR_INVALID_ARG_TYPE('pid', 'number', pid);
  const number = signal === (signal | 0) ? signal : Reflect.get(signals, signal || 'SIGTERM');
  if (number === undefined) throw ERR_UNKNOWN_SIGNAL(signal);
  const status = process._kill(pid, number);
  if (status) throw errnoError(status, 'kill');
  return true;
}

/** @type {(pid: number, signal: number) => number} */
const _kill = (pid, signal) => native.send(+pid, signal);

module.exports = { _kill, kill, startListening, stopListening };
