'use strict';
// process.emitWarning(), and the listener that prints warnings.

const { ERR_INVALID_ARG_TYPE } = require('internal/errors');
const { getOption, getOptions } = require('internal/options');
const { validateString } = require('internal/validators');

let hasShownHint = false;

/**
 * @param {string | Error} warning
 * @param {any} [type]  Or an object with type, code, ctor and detail.
 * @param {any} [code]
 * @param {Function} [ctor]
 */
function emitWarning(warning, type, code, ctor) {
  let detail;
  if (typeof type === 'function') {
    [type, code, ctor] = [undefined, undefined, type];
  } else if (typeof type === 'object' && type !== null && !Array.isArray(type)) {
    ({ code, ctor, detail } = type);
    type = type.type || undefined;
  }
  if (type !== undefined) validateString(type, 'type');
  if (typeof code === 'function') [code, ctor] = [undefined, code];
  if (code !== undefined) validateString(code, 'code');

  /** @type {any} */
  let error = warning;
  if (typeof warning === 'string') {
    error = new Error(warning);
    error.name = type || 'Warning';
    if (code !== undefined) error.code = code;
    if (typeof detail === 'string') error.detail = detail;
    Error.captureStackTrace(error, ctor ?? emitWarning);
  } else if (!(warning instanceof Error)) {
    throw ERR_INVALID_ARG_TYPE('warning', ['Error', 'string'], warning);
  }

  const isDeprecation = error.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  const throws = isDeprecation && process.throwDeprecation;
  process.nextTick(() => {
    if (throws) throw error;
    process.emit('warning', error);
  });
}

/** @param {any} warning */
function printWarning(warning) {
  if (!(warning instanceof Error) || getOption('--no-warnings') || process.env.NODE_NO_WARNINGS === '1') return;
  const { name, code, detail, stack } = /** @type {any} */ (warning);
  const isDeprecation = name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  if (getOptions('--disable-warning').some((disabled) => disabled === code || disabled === name)) return;

  const traces = process.traceProcessWarnings || (isDeprecation && process.traceDeprecation);
  const plain = typeof warning.toString === 'function' ? warning.toString() : Error.prototype.toString.call(warning);
  let text = `(node:${process.pid}) ${code ? `[${code}] ` : ''}${traces && stack ? stack : plain}`;
  if (typeof detail === 'string') text += `\n${detail}`;
  if (!traces && !hasShownHint) {
    hasShownHint = true;
    text += `\n(Use \`node --trace-${isDeprecation ? 'deprecation' : 'warnings'} ...\` to show where the warning was created)`;
  }
  const file = getOption('--redirect-warnings') ?? process.env.NODE_REDIRECT_WARNINGS;
  if (file) require('fs').appendFileSync(file, `${text}\n`);
  else require('console').error(text);
}

/** For --trace-exit. @param {number} code */
function traceExit(code) {
  const frames = new Error().stack.split('\n').slice(3).join('\n');
  const thread = binding('core').isMainThread() ? '' : `, thread:${require('worker_threads').threadId}`;
  const heading = `(node:${process.pid}${thread}) WARNING: Exited the environment with code ${code}`;
  binding('core').writeAll(2, `${heading}\n${frames}\n`);
}

module.exports = { emitWarning, printWarning, traceExit };
