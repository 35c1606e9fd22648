'use strict';
// The small functions of `util`.

const { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE, defineError, errnoError } = require('internal/errors');
const { deprecate } = require('internal/util/deprecate');
const { unavailable } = require('internal/util/unavailable');
const {
  validateAbortSignal,
  validateBoolean,
  validateFunction,
  validateInteger,
  validateNumber,
  validateObject,
  validateOneOf,
  validateString,
  validateStringArray,
} = require('internal/validators');

const core = binding('core');
const MOST_CALL_SITES = 200;

const ERR_FALSY_VALUE_REJECTION = defineError('ERR_FALSY_VALUE_REJECTION', Error, function (reason) {
  this.reason = reason;
  return 'Promise was rejected with falsy value';
});

/** @param {Function} original */
function callbackify(original) {
  validateFunction(original, 'original');
  /** @param {any[]} args */
  function callbackified(...args) {
    const last = args.pop();
    validateFunction(last, 'last argument');
    const callback = last.bind(this);
    /** @param {unknown} reason */
    const fail = (reason) => callback(reason || ERR_FALSY_VALUE_REJECTION(reason));
    // The ticks keep what the callback throws out of the promise.
    Reflect.apply(original, this, args).then(
      (/** @type {unknown} */ result) => process.nextTick(callback, null, result),
      (/** @type {unknown} */ reason) => process.nextTick(fail, reason),
    );
  }
  /** @type {PropertyDescriptorMap} */
  const properties = Object.getOwnPropertyDescriptors(original);
  if (typeof properties.length?.value === 'number') properties.length.value++;
  if (typeof properties.name?.value === 'string') properties.name.value += 'Callbackified';
  return Object.defineProperties(callbackified, properties);
}

/** @type {(signal: any, resource: object) => Promise<unknown>} Stops waiting once the resource is collected. */
async function aborted(signal, resource) {
  if (signal === undefined) throw ERR_INVALID_ARG_TYPE('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  validateObject(resource, 'resource', { array: true, function: true });
  if (signal.aborted) return undefined;
  const { promise, resolve } = Promise.withResolvers();
  const { kUnstoppable } = require('internal/events/helpers');
  const { kWeakOwner } = require('internal/web/event_target');
  signal.addEventListener('abort', resolve, { once: true, [kUnstoppable]: true, [kWeakOwner]: resource });
  return promise;
}

/** @param {any[]} frame */
function toCallSite([functionName = '', scriptId, scriptName = '', lineNumber, column]) {
  return {
    __proto__: null,
    functionName,
    scriptId: `${scriptId}`,
    scriptName,
    lineNumber,
    columnNumber: column,
    column,
  };
}

/** @param {any} site */
function mapToOriginalSource(site) {
  const entry = require('module')
    .findSourceMap(site.scriptName)
    ?.findEntry(site.lineNumber - 1, site.column - 1);
  if (entry?.originalSource === undefined) return site;
  const { name, originalSource, originalLine, originalColumn } = entry;
  return toCallSite([name ?? site.functionName, site.scriptId, originalSource, originalLine + 1, originalColumn + 1]);
}

/** @type {(frameCount?: any, options?: { sourceMap?: boolean }) => object[]} The count may be left out. */
function getCallSites(first = 10, second = undefined) {
  const [count, options] = typeof first === 'object' && second === undefined ? [10, first] : [first, second ?? {}];
  validateObject(options, 'options');
  if (options.sourceMap !== undefined) validateBoolean(options.sourceMap, 'options.sourceMap');
  validateInteger(count, 'frameCount', 1, MOST_CALL_SITES);
  const sites = binding('util')
    .stackFrames(count + 1)
    .slice(1)
    .map(toCallSite);
  return (options.sourceMap ?? process.sourceMapsEnabled) ? sites.map(mapToOriginalSource) : sites;
}

/** @param {number} errno */
function checkedErrno(errno) {
  validateNumber(errno, 'err');
  if (errno >= 0 || !Number.isSafeInteger(errno)) throw ERR_OUT_OF_RANGE('err', 'a negative integer', errno);
  return errno;
}

/** @type {(errno: number, syscall: string, original?: string) => Error} */
const _errnoException = (errno, syscall, original) => errnoError(checkedErrno(errno), syscall, original);

/** @type {(errno: number, syscall: string, address?: string, port?: number, local?: string) => Error} */
function _exceptionWithHostPort(errno, syscall, address, port, local) {
  const place = (port > 0 ? `${address}:${port}` : (address ?? '')) + (local ? ` - Local (${local})` : '');
  return Object.assign(_errnoException(errno, syscall, place), { address }, port ? { port } : undefined);
}

/** @type {(actual: any, expected: any) => Array<[number, string]>} */
function diff(actual, expected) {
  if (actual === expected) return [];
  for (const [name, value] of Object.entries({ actual, expected })) {
    (Array.isArray(value) ? validateStringArray : validateString)(value, name);
  }
  return require('internal/assert/edit_script').editScript(actual, expected);
}

/** @type {(target: any, source: unknown) => any} */
function _extend(target, source) {
  if (typeof source === 'object' && source !== null) {
    for (const key of Object.keys(source).reverse()) target[key] = source[key];
  }
  return target;
}

/** @type {(old: string, replacement: string) => string} */
const useInstead = (old, replacement) => `The \`util.${old}\` API is deprecated. Please use ${replacement} instead.`;

module.exports = {
  _errnoException,
  _exceptionWithHostPort,
  _extend: deprecate(_extend, useInstead('_extend', 'Object.assign()'), 'DEP0060'),
  aborted,
  callbackify,
  diff,
  getCallSites,
  isArray: deprecate(Array.isArray, useInstead('isArray', '`Array.isArray()`'), 'DEP0044'),

  /** @param {string} signal */
  convertProcessSignalToExitCode(signal) {
    const { signals } = require('internal/os/constants');
    validateOneOf(signal, 'signalCode', Object.keys(signals));
    return 128 + signals[signal];
  },

  getSystemErrorMap: () => new Map(core.errorMap().map((/** @type {any[]} */ [errno, ...words]) => [errno, words])),
  getSystemErrorMessage: (/** @type {number} */ errno) => core.errorMessage(checkedErrno(errno)),
  getSystemErrorName: (/** @type {number} */ errno) => core.errorName(checkedErrno(errno)),

  /** @type {(a: unknown, b: unknown, skipPrototype?: boolean) => boolean} */
  isDeepStrictEqual: (a, b, skipPrototype) => require('internal/assert/equality').isStrictlyEqual(a, b, skipPrototype),

  /** @param {Promise<unknown>} promise */
  markPromiseAsHandled(promise) {
    if (!require('util/types').isPromise(promise)) throw ERR_INVALID_ARG_TYPE('promise', 'Promise', promise);
    // A handler, because the promise may have been reported as rejected already.
    Promise.prototype.then.call(promise, undefined, () => {});
  },

  ...unavailable('util.', 'setTraceSigInt'),

  /** @param {string} text */
  stripVTControlCharacters(text) {
    validateString(text, 'str');
    return require('internal/util/terminal_text').stripEscapes(text);
  },

  toUSVString: (/** @type {unknown} */ value) => `${value}`.toWellFormed(),

  transferableAbortController() {
    const { AbortController, makeTransferable } = require('internal/web/abort');
    const controller = new AbortController();
    makeTransferable(controller.signal);
    return controller;
  },

  transferableAbortSignal: (/** @type {unknown} */ signal) => require('internal/web/abort').makeTransferable(signal),
};
