'use strict';
// Questions about a value that may be any kind of stream: ours, a package's, an HTTP message or a web stream.
// Null means that the value gives no answer.

// Web streams answer through these. They are registered symbols, which packages share.
const kDisturbed = Symbol.for('nodejs.stream.disturbed');
const kErrored = Symbol.for('nodejs.stream.errored');
const kReadable = Symbol.for('nodejs.stream.readable');
const kWritable = Symbol.for('nodejs.stream.writable');
const kClosed = Symbol.for('nodejs.webstream.isClosedPromise');
const kFail = Symbol.for('nodejs.webstream.controllerErrorFunction');

/** @typedef {(value: any) => boolean} Probe */

/** @type {(value: any, one: string, other: string) => boolean} */
const hasMethods = (value, one, other) => typeof value?.[one] === 'function' && typeof value[other] === 'function';

/** @type {Probe} A Writable inherits pipe(), so having it is not enough. */
const hasReadableSide = (value) =>
  hasMethods(value, 'pipe', 'on') &&
  (!value._writableState || (Boolean(value._readableState) && value._readableState.readable !== false));

/** @type {Probe} */
const hasWritableSide = (value) =>
  hasMethods(value, 'write', 'on') && (!value._readableState || value._writableState?.writable !== false);

/** @type {Probe} */
const isNodeStream = (value) =>
  Boolean(value?._readableState || value?._writableState) ||
  hasMethods(value, 'write', 'on') ||
  hasMethods(value, 'pipe', 'on');

/** @type {Probe} */
const isWebReadable = (value) => hasMethods(value, 'getReader', 'pipeThrough') && !isNodeStream(value);
/** @type {Probe} */
const isWebWritable = (value) => hasMethods(value, 'getWriter', 'abort') && !isNodeStream(value);
/** @type {Probe} */
const isWebPair = (value) =>
  typeof value?.readable === 'object' && typeof value.writable === 'object' && !isNodeStream(value);
/** @type {Probe} */
const isWebStream = (value) => isWebReadable(value) || isWebWritable(value) || isWebPair(value);

/** @type {Probe} */
const isAsyncIterable = (value) => typeof value?.[Symbol.asyncIterator] === 'function';
/** @type {Probe} */
const isIterable = (value) => isAsyncIterable(value) || typeof value?.[Symbol.iterator] === 'function';

/** @type {Probe} A ServerResponse or a ClientRequest. */
const isOutgoingMessage = (value) => typeof value._closed === 'boolean' && typeof value.setHeader === 'function';
/** @type {Probe} */
const isClientRequest = (value) => hasMethods(value, 'setHeader', 'abort');
/** @type {Probe} */
const isServerRequest = (value) =>
  typeof value._consuming === 'boolean' &&
  typeof value._dumped === 'boolean' &&
  value.req?.upgradeOrConnect === undefined;

/** @type {Probe} */
function isDestroyed(value) {
  if (!isNodeStream(value)) return null;
  return Boolean(value.destroyed || (value._writableState ?? value._readableState)?.destroyed);
}

/** @type {Probe} */
function isClosed(value) {
  if (typeof value.closed === 'boolean') return value.closed;
  return Boolean(
    value._writableState?.closed || value._readableState?.closed || (isOutgoingMessage(value) && value._closed),
  );
}

/** @type {(value: any, lenient?: boolean) => boolean} Lenient: it is enough that nothing is left to read. */
function hasEnded(value, lenient) {
  if (!hasReadableSide(value)) return null;
  const state = value._readableState;
  if (state?.errored) return false;
  if (typeof state?.endEmitted !== 'boolean') return null;
  return state.endEmitted || Boolean(lenient && state.ended && state.length === 0);
}

/** @type {(value: any, lenient?: boolean) => boolean} Lenient: it is enough that nothing is left to write. */
function hasFinished(value, lenient) {
  if (!hasWritableSide(value)) return null;
  if (value.writableFinished === true) return true;
  const state = value._writableState;
  if (state?.errored) return false;
  if (typeof state?.finished !== 'boolean') return null;
  return state.finished || Boolean(lenient && state.ended && state.length === 0);
}

/** @type {Probe} */
function isReadable(value) {
  if (typeof value?.[kReadable] === 'boolean') return value[kReadable];
  if (typeof value?.readable !== 'boolean') return null;
  return !isDestroyed(value) && hasReadableSide(value) && value.readable && !hasEnded(value);
}

/** @type {Probe} */
function isWritable(value) {
  if (typeof value?.[kWritable] === 'boolean') return value[kWritable];
  if (typeof value?.writable !== 'boolean') return null;
  const wasEnded = value.writableEnded === true || value._writableState?.ended === true;
  return !isDestroyed(value) && hasWritableSide(value) && value.writable && !wasEnded;
}

/** @type {(value: any) => any} */
const errorOf = (value) => value._writableState?.errored || value._readableState?.errored || null;

/** @type {Probe} */
const isErrored = (value) =>
  Boolean(
    value && (value[kErrored] ?? (errorOf(value) || (value._writableState ?? value._readableState)?.errorEmitted)),
  );

/** @type {Probe} */
const isDisturbed = (value) =>
  Boolean(value && (value[kDisturbed] ?? (value.readableDidRead || value.readableAborted)));

/** @type {Probe} */
function willEmitClose(value) {
  const state = value._writableState ?? value._readableState;
  if (!state) return isOutgoingMessage(value) && !isClientRequest(value);
  return Boolean(state.autoDestroy && state.emitClose && state.closed === false);
}

module.exports = {
  errorOf,
  hasEnded,
  hasFinished,
  hasReadableSide,
  hasWritableSide,
  isAsyncIterable,
  isClientRequest,
  isClosed,
  isDestroyed,
  isDisturbed,
  isErrored,
  isIterable,
  isNodeStream,
  isReadable,
  isServerRequest,
  isWebPair,
  isWebReadable,
  isWebStream,
  isWebWritable,
  isWritable,
  kClosed,
  kDisturbed,
  kErrored,
  kFail,
  kReadable,
  kWritable,
  willEmitClose,
};
