'use strict';
// The console's less common methods. Each takes the console's Output first.

const { STDERR, STDOUT } = require('internal/console/output');
const { formatList } = require('internal/util/format');
const { validateArray } = require('internal/validators');

const { now } = binding('core');

/** @param {number} milliseconds */
function formatDuration(milliseconds) {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(3)}s`;
  const seconds = ((milliseconds % 60_000) / 1000).toFixed(3).padStart(6, '0');
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 60) return `${minutes}:${seconds} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}:${seconds} (h:mm:ss.mmm)`;
}

/** @type {(console: any, method: string, label: string, data: unknown[]) => void} */
function logTimer(console, method, label, data) {
  const start = console._times.get(label);
  if (start === undefined) process.emitWarning(`No such label '${label}' for console.${method}()`);
  else console.log('%s: %s', label, formatDuration(now() - start), ...data);
}

/** @param {unknown} action */
function run(action) {
  if (typeof action !== 'function') throw new Error('First argument must be a function.');
  return action();
}

/** @type {Record<string, (output: any, ...args: any[]) => unknown>} */
module.exports = {
  /** A task only labels stacks for a debugger, so it needs no Output. */
  createTask(name) {
    if (typeof name !== 'string' || name === '') throw new Error('First argument must be a non-empty string.');
    return { run };
  },

  dir(output, value, options) {
    const { inspect } = require('internal/util/inspect');
    output.writeLine(STDOUT, inspect(value, { customInspect: false, ...output.optionsFor(STDOUT), ...options }));
  },

  time({ console }, label = 'default') {
    const name = `${label}`;
    if (console._times.has(name)) process.emitWarning(`Label '${name}' already exists for console.time()`);
    else console._times.set(name, now());
  },

  timeEnd({ console }, label = 'default') {
    logTimer(console, 'timeEnd', `${label}`, []);
    console._times.delete(`${label}`);
  },

  timeLog({ console }, label = 'default', ...data) {
    logTimer(console, 'timeLog', `${label}`, data);
  },

  trace(output, ...args) {
    const holder = { name: 'Trace', message: formatList(args, output.optionsFor(STDERR)), stack: '' };
    Error.captureStackTrace(holder, require('console').Console.prototype.trace);
    output.console.error(holder.stack);
  },

  assert({ console }, condition, ...args) {
    if (condition) return;
    if (typeof args[0] === 'string') console.warn(`Assertion failed: ${args[0]}`, ...args.slice(1));
    else console.warn('Assertion failed', ...args);
  },

  clear({ console }) {
    if (!console._stdout.isTTY || process.env.TERM === 'dumb') return;
    const { clearScreenDown, cursorTo } = require('internal/readline/cursor');
    cursorTo(console._stdout, 0, 0);
    clearScreenDown(console._stdout);
  },

  count(output, label = 'default') {
    const name = `${label}`;
    output.counts ??= new Map();
    output.counts.set(name, (output.counts.get(name) ?? 0) + 1);
    output.console.log(`${name}: ${output.counts.get(name)}`);
  },

  countReset(output, label = 'default') {
    const name = `${label}`;
    if (!output.counts?.delete(name)) process.emitWarning(`Count for '${name}' does not exist`);
  },

  group(output, ...labels) {
    if (labels.length > 0) output.console.log(...labels);
    output.indentation += ' '.repeat(output.groupIndentation);
  },

  groupEnd(output) {
    output.indentation = output.indentation.slice(output.groupIndentation);
  },

  table(output, data, properties) {
    if (properties !== undefined) validateArray(properties, 'properties');
    if (typeof data !== 'object' || data === null) output.console.log(data);
    else output.console.log(require('internal/console/table').formatTable(data, properties, output.optionsFor(STDOUT)));
  },
};
