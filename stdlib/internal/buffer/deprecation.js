'use strict';
// The warning for Buffer() and new Buffer().

const { beforeSnapshot } = require('internal/launch');
const { getOption } = require('internal/options');

const MESSAGE =
  'Buffer() is deprecated due to security and usability issues. ' +
  'Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.';

let warned = false;
beforeSnapshot(() => {
  warned = false;
});

/** @type {(callee: Function) => boolean} */
function isCalledByPackage(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  /** @type {{ stack?: any }} */
  const trace = {};
  let sites;
  try {
    Error.prepareStackTrace = (_, callSites) => callSites;
    Error.stackTraceLimit = 4;
    Error.captureStackTrace(trace, callee);
    sites = trace.stack;
  } catch {
    return false; // The program has frozen Error.
  } finally {
    Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
    Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  }
  // While V8 is formatting another stack, it gives text.
  if (!Array.isArray(sites)) return false;
  const file = sites.map((site) => site.getFileName()).find((name) => name && !name.startsWith('node:'));
  return /[/\\]node_modules[/\\]/.test(file ?? '');
}

/** @type {(callee: Function) => void} Warns once, and only of code that the user can change. */
function warnOfConstructor(callee) {
  if (warned || (isCalledByPackage(callee) && !getOption('--pending-deprecation'))) return;
  warned = true;
  process.emitWarning(MESSAGE, 'DeprecationWarning', 'DEP0005');
}

module.exports = { warnOfConstructor };
