'use strict';
// What this thread knows of itself. A worker's start fills it in, before any program code runs.

/** @import { Port } from 'internal/worker/types' */

const thread = {
  threadId: 0,
  threadName: '',
  /** Whether it runs the hooks of module.register(). */
  isInternalThread: false,
  /** @type {Port | null} */
  parentPort: null,
  /** @type {unknown} */
  workerData: null,
  resourceLimits: {},
  /** Copied to each new worker. @type {Map<unknown, unknown>} */
  environmentData: new Map(),
};

/** A worker's snapshot has modules loaded before its thread is known. @type {Array<() => void>} */
const onIdentified = [];

module.exports = { SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'), onIdentified, thread };
