'use strict';
// Formats error.stack.

const { codedErrors } = require('internal/errors/define');
const { setHook } = require('internal/launch');

const errorToString = Error.prototype.toString;

/** @type {(site: CallSite, index: number, sites: CallSite[]) => string} */
let formatUnmappedFrame = (site) => String(site);
/** Set while source maps are on. @type {typeof formatUnmappedFrame | undefined} */
let formatFrame;

/** @param {CallSite} site */
function makesErrors(site) {
  const file = site.getFileName() ?? '';
  return file.startsWith('node:internal/errors') || file === 'node:internal/validators';
}

/**
 * @param {CodedError} error
 * @param {CallSite[]} sites
 */
function ErrorPrepareStackTrace(error, sites) {
  let text = codedErrors.has(error) ? `${error.name} [${error.code}]: ${error.message}` : errorToString.call(error);
  let first = 0;
  while (first < sites.length - 1 && makesErrors(sites[first])) first++;
  for (let i = first; i < sites.length; i++)
    text += `\n    at ${(formatFrame ?? formatUnmappedFrame)(sites[i], i, sites)}`;
  return text;
}

const MainError = Error;
Object.defineProperty(Error, 'prepareStackTrace', {
  value: ErrorPrepareStackTrace,
  writable: true,
  configurable: true,
});

setHook(
  'prepareStack',
  (/** @type {typeof globalThis} */ realm, /** @type {Error} */ error, /** @type {CallSite[]} */ sites) => {
    const owner = typeof realm.Error?.prepareStackTrace === 'function' ? realm.Error : MainError;
    return typeof owner.prepareStackTrace === 'function'
      ? owner.prepareStackTrace(error, sites)
      : ErrorPrepareStackTrace(error, sites);
  },
);

/** @param {typeof formatFrame} formatter  Returns what follows "at". */
function setFrameFormatter(formatter) {
  formatFrame = formatter;
}

/** @param {typeof formatUnmappedFrame} formatter */
function setUnmappedFrameFormatter(formatter) {
  formatUnmappedFrame = formatter;
}

module.exports = { ErrorPrepareStackTrace, setFrameFormatter, setUnmappedFrameFormatter };
