'use strict';
// What NODE_DEBUG shows of modules, children and workers, as their diagnostics channels tell it.

const { subscribe } = require('diagnostics_channel');
const { loadBuiltin } = require('internal/modules/shared');
const { debuglog } = require('internal/util/debuglog');

/**
 * @typedef {object} Message  Each channel has some of these.
 * @property {string} id
 * @property {string} parentFilename
 * @property {string} url
 * @property {string} parentURL
 * @property {Error} [error]
 * @property {{ args: string[] }} options
 * @property {{ threadId: number }} worker
 */

/** By section, then by channel: the arguments of the line to log. @type {Record<string, Record<string, (message: Message) => unknown[]>>} */
const SECTIONS = {
  module: {
    'tracing:module.require:start': ({ id, parentFilename }) => ['REQUEST %s parent: %s', id, parentFilename],
    'tracing:module.require:error': ({ id, error }) => ['FAILED %s: %s', id, error?.message],
  },
  esm: {
    'tracing:module.import:start': ({ url, parentURL }) => ['REQUEST %s parent: %s', url, parentURL],
    'tracing:module.import:error': ({ url, error }) => ['FAILED %s: %s', url, error?.message],
  },
  child_process: {
    'tracing:child_process.spawn:start': ({ options }) => ['spawn %o', options.args],
  },
  worker: {
    worker_threads: ({ worker }) => ['created Worker with ID %d', worker.threadId],
  },
};

function logModuleTimes() {
  const { now } = binding('core');
  /** @type {number[]} */
  const starts = [];
  loadBuiltin('diagnostics_channel');
  subscribe('tracing:module.require:start', () => void starts.push(now()));
  subscribe('tracing:module.require:end', (/** @type {Message} */ { id, parentFilename }) => {
    const duration = now() - /** @type {number} */ (starts.pop());
    debuglog('module_timer')('[%s] [%s]: %sms', parentFilename, id, duration.toFixed(3));
  });
}

function logEnabledSections() {
  if (debuglog('module_timer').enabled) logModuleTimes();
  for (const [section, channels] of Object.entries(SECTIONS)) {
    const log = debuglog(section);
    if (!log.enabled) continue;
    // The loaders publish only once a program has asked for this module.
    loadBuiltin('diagnostics_channel');
    for (const [name, describe] of Object.entries(channels))
      subscribe(name, (/** @type {Message} */ message) => log(...describe(message)));
  }
}

module.exports = { logEnabledSections };
