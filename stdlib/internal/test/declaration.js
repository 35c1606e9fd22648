'use strict';
// Reads the arguments of test(), suite() and the hooks.

const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('internal/errors');
const { validateAbortSignal, validateNumber, validateStringArray, validateUint32 } = require('internal/validators');

/** @import { Limits, Location, TestOptions } from 'internal/test/types' */

const LONGEST_TIMEOUT = 2 ** 31 - 1;
/** Enough to get past the runner's own. */
const FRAMES = 6;

/**
 * @typedef {object} Declaration
 * @property {string} name
 * @property {Function} body
 * @property {TestOptions} options
 * @property {boolean} [isSuite]
 * @property {Location} [location]
 */

/** @type {(limits: Limits) => void} */
function validateLimits({ timeout, signal }) {
  if ((timeout ?? Infinity) !== Infinity) validateNumber(timeout, 'options.timeout', 0, LONGEST_TIMEOUT);
  validateAbortSignal(signal, 'options.signal');
}

/** @type {(value: unknown, name: string) => boolean} Refuses all but a number, a boolean and nothing. */
function isNumberNotSwitch(value, name) {
  if (typeof value === 'number') return true;
  if (typeof (value ?? false) !== 'boolean') throw ERR_INVALID_ARG_TYPE(name, ['boolean', 'number'], value);
  return false;
}

/** @type {(options: TestOptions) => void} */
function validateOptions(options) {
  const { concurrency, tags = [] } = options;
  validateLimits(options);
  if (isNumberNotSwitch(concurrency, 'options.concurrency')) validateUint32(concurrency, 'options.concurrency', true);
  validateStringArray(tags, 'options.tags');
  if (tags.length > 0) require('internal/util/experimental').warnExperimental('Test tags');
  if (tags.includes('')) throw ERR_INVALID_ARG_VALUE(`options.tags[${tags.indexOf('')}]`, '', 'must not be empty');
}

/** @type {(option: any) => { label: string | true, match?: unknown } | undefined} */
function readExpectation(option) {
  if (!option && option !== '') return undefined;
  if (Object(option) !== option) return { label: (typeof option === 'string' && option) || true };
  if (Object.getPrototypeOf(option) !== Object.prototype) return { label: true, match: option };
  const keys = Object.keys(option);
  if (keys.length === 0) throw ERR_INVALID_ARG_VALUE('options.expectFailure', option, 'must not be an empty object');
  const isWrapper = keys.every((key) => key === 'label' || key === 'match');
  return isWrapper ? { label: option.label || true, match: option.match } : { label: true, match: option };
}

/** @returns {Location | undefined} */
function locationOfCaller() {
  /** @type {Array<[functionName: string, scriptId: number, script: string, line: number, column: number]>} */
  const frames = binding('util').stackFrames(FRAMES);
  const frame = frames.find((each) => !each[2]?.startsWith('node:'));
  // Code from eval() is in no file.
  if (!frame?.[2]) return undefined;
  const { scriptName: script, lineNumber: line, column } = require('internal/util/call_sites').originalSite(frame);
  return { line, column, file: script.startsWith('file:') ? require('internal/url').fileURLToPath(script) : script };
}

/** @type {(args: unknown[], isSuite: boolean, flags?: object) => Declaration} Takes [name,] [options,] [body]. */
function readDeclaration(args, isSuite, flags) {
  /** @type {TestOptions & { fn?: unknown, name?: unknown }} */
  const options = { ...args.find((arg) => typeof arg === 'object' && arg !== null), ...flags };
  const body = [options.fn, ...args].find((arg) => typeof arg === 'function');
  validateOptions(options);
  options.expectFailure = readExpectation(options.expectFailure);
  const name =
    /** @type {string | undefined} */ ([options.name, args[0]].find((arg) => typeof arg === 'string' && arg)) ||
    body?.name ||
    '<anonymous>';
  return { name, body: body ?? (() => {}), options, isSuite, location: locationOfCaller() };
}

module.exports = {
  LONGEST_TIMEOUT,
  isNumberNotSwitch,
  locationOfCaller,
  readDeclaration,
  validateLimits,
  validateOptions,
};
