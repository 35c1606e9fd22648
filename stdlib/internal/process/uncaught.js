'use strict';
// An error that nothing caught: listeners get it, or it ends the thread.

const { asyncTracking } = require('internal/async_context');
const { defineErrors, ERR_INVALID_ARG_TYPE } = require('internal/errors');
const { setHook } = require('internal/launch');
const { getOption } = require('internal/options');

const { ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET } = defineErrors({
  ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET: [
    Error,
    '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active',
  ],
});

const EXIT_UNCAUGHT = 1;
const EXIT_BROKEN_HANDLER = 6;
const EXIT_HANDLER_THREW = 7;

/** @type {((error: unknown) => void) | null} */
let capture = null;
/** @type {Array<(error: unknown) => unknown>} */
const extraCaptures = [];

/** @type {WeakMap<object, import('internal/modules/source_map_support').Place>} */
const keptPlaces = new WeakMap();

/** @type {<Thrown>(error: Thrown) => Thrown} For an error that is thrown again: it is shown where it was made. */
function keepPlace(error) {
  if (Object(error) === error) keptPlaces.set(/** @type {object} */ (error), binding('jobs').errorLocation(error));
  return error;
}

/** The file, the line and a mark under the place. @param {unknown} error */
function describePlace(error) {
  const place = keptPlaces.get(/** @type {object} */ (error)) ?? binding('jobs').errorLocation(error);
  if (!place) return '';
  const [file, line, text, start, end] = require('internal/modules/source_map_support').originalPlace(place);
  // V8 places an error that has no stack trace of its own at the call above. That of bad TypeScript is in its stack.
  if (file === undefined || /^node:internal\/(?:errors|modules\/(?:input|typescript)|process\/uncaught)/.test(file))
    return '';
  const MAX_SHOWN = 1000;
  const from = start > MAX_SHOWN / 2 && text.length > MAX_SHOWN ? start - 80 : 0;
  const indent = text.slice(from, start).replace(/[^\t]/g, ' ');
  const mark = '^'.repeat(Math.max(1, Math.min(end, text.length, from + MAX_SHOWN) - start));
  return `${file}:${line}\n${text.slice(from, from + MAX_SHOWN)}\n${indent}${mark}\n`;
}

/** @param {any} error */
function describe(error) {
  if (Object(error) !== error) return String(error);
  try {
    const emission = require('internal/events/reports').describeEmission(error);
    if (emission !== '') Reflect.set(error, 'stack', error.stack + emission);
    const colors = require('internal/process/stdio').stdioHasColors(2);
    return require('internal/util/inspect').inspect(error, { colors, customInspect: false, depth: 5 });
  } catch {
    return '<toString() threw exception>';
  }
}

/** What stands in for the stack of a value that has none. @param {unknown} error */
function describeOrigin(error) {
  if (!getOption('--trace-uncaught')) {
    return Object(error) === error ? '' : '(Use `node --trace-uncaught ...` to show where the exception was thrown)\n';
  }
  const [file, line, , column] = binding('jobs').errorLocation(error) ?? [];
  return file === undefined ? '' : `Thrown at:\n    at ${file}:${line}:${column + 1}\n`;
}

/** @type {(error: unknown) => void} */
let showFatal = (error) => {
  const place = require('util/types').isNativeError(error) ? `${describePlace(error)}\n` : `\n${describePlace(error)}`;
  const version = getOption('--no-extra-info-on-fatal-exception') ? '' : `\nNode.js ${process.version}\n`;
  binding('core').writeAll(2, `${place === '\n' ? '' : place}${describe(error)}\n${describeOrigin(error)}${version}`);
};

/** @type {((error: unknown) => void) | null} */
let reportFatal = null;
/** @type {Array<(error: unknown) => void>} */
const fatalErrorWatchers = [];

const abortsOnUncaught = () => getOption('--abort-on-uncaught-exception') && binding('core').isMainThread();

/**
 * @param {unknown} error
 * @param {number} code
 */
function endWith(error, code) {
  reportFatal?.(error);
  for (const watcher of fatalErrorWatchers) watcher(error);
  showFatal(error);
  if (abortsOnUncaught()) binding('exit').abort();
  binding('exit').exit(code);
}

function exitUnhandled() {
  if (process._exiting) return false;
  process.exitCode = EXIT_UNCAUGHT;
  try {
    require('internal/process/exit').announceExit();
  } catch {
    // The first error is the one to show.
  }
  return false;
}

/**
 * process._fatalException(). True if the program dealt with the error.
 * @param {unknown} error
 * @param {boolean} fromPromise
 */
function _fatalException(error, fromPromise) {
  const origin = fromPromise ? 'unhandledRejection' : 'uncaughtException';
  process.emit('uncaughtExceptionMonitor', error, origin);
  if (capture !== null) {
    capture(error);
  } else if (!extraCaptures.some((extra) => extra(error) === true)) {
    if (abortsOnUncaught()) return false;
    if (!process.emit('uncaughtException', error, origin)) return exitUnhandled();
  }
  asyncTracking.observer?.unwind?.();
  return true;
}

/**
 * @param {unknown} error
 * @param {boolean} [fromPromise]
 */
function reportUncaught(error, fromPromise = false) {
  if (typeof process._fatalException !== 'function') {
    return binding('core').isMainThread()
      ? endWith(error, EXIT_BROKEN_HANDLER)
      : binding('exit').exit(EXIT_BROKEN_HANDLER);
  }
  try {
    // The ticks that were cut off run after the next callback, so there must be one.
    if (process._fatalException(error, fromPromise)) return void require('timers').setImmediate(() => {});
  } catch (second) {
    return endWith(second, binding('core').isMainThread() ? EXIT_HANDLER_THREW : EXIT_UNCAUGHT);
  }
  endWith(error, process.exitCode ?? EXIT_UNCAUGHT);
}

/** @param {typeof capture} callback */
function setUncaughtExceptionCaptureCallback(callback) {
  if (callback !== null && typeof callback !== 'function')
    throw ERR_INVALID_ARG_TYPE('fn', ['Function', 'null'], callback);
  if (callback !== null && capture !== null) throw ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET();
  capture = callback;
  setHook('capturesUncaught', capture !== null);
}

/** @param {(error: unknown) => unknown} callback  Returns true if it has dealt with the error. */
function addUncaughtExceptionCaptureCallback(callback) {
  const validators = require('internal/validators');
  validators.validateFunction(callback, 'fn');
  extraCaptures.unshift(callback);
}

module.exports = {
  _fatalException,
  addUncaughtExceptionCaptureCallback,
  fatalErrorWatchers,
  hasUncaughtExceptionCaptureCallback: () => capture !== null,
  keepPlace,
  reportUncaught,
  setUncaughtExceptionCaptureCallback,
  /** For process.report.reportOnUncaughtException. @param {typeof reportFatal} report */
  setFatalErrorReporter(report) {
    reportFatal = report;
  },
  /** A worker sends its fatal error to its parent instead of printing it. @param {typeof showFatal} show */
  setFatalErrorSink(show) {
    showFatal = show;
  },
};
