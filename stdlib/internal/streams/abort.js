'use strict';
// Ends a stream of any kind from outside.

const EventEmitter = require('events');
const { AbortError, ERR_INVALID_ARG_TYPE } = require('internal/errors');
const { nextTick } = require('internal/tasks');
const { validateAbortSignal } = require('internal/validators');
const { finished } = require('internal/streams/finished');
const probes = require('internal/streams/probes');

/** @type {WeakSet<object>} Streams too old to say that they were destroyed. */
const destroyedByUs = new WeakSet();

/** @type {(stream: any, error: unknown) => void} */
function closeByEvents(stream, error) {
  if (error) stream.emit('error', error);
  nextTick(() => stream.emit('close'));
}

/** @type {(stream: any, reason?: unknown) => void} A stream that is still open gets an AbortError by default. */
function destroyAny(stream, reason) {
  if (!stream || probes.isDestroyed(stream) || destroyedByUs.has(stream)) return;
  const isOpen = probes.isReadable(stream) || probes.isWritable(stream);
  const error = reason || (isOpen ? new AbortError() : reason);
  if (probes.isServerRequest(stream)) {
    // The connection stays, for the response.
    stream.socket = null;
    stream.destroy(error);
  } else if (probes.isClientRequest(stream)) {
    stream.abort();
  } else if (probes.isClientRequest(stream.req)) {
    stream.req.abort();
  } else if (typeof stream.destroy === 'function') {
    stream.destroy(error);
  } else if (typeof stream.close === 'function') {
    stream.close();
  } else {
    nextTick(closeByEvents, stream, error);
  }
  if (!stream.destroyed) destroyedByUs.add(stream);
}

/** @type {(signal: any, stream: any) => any} */
function addAbortSignal(signal, stream) {
  validateAbortSignal(signal ?? null, 'signal');
  const isNodeStream = probes.isNodeStream(stream);
  if (!isNodeStream && !probes.isWebStream(stream)) {
    throw ERR_INVALID_ARG_TYPE('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  const abort = () =>
    stream[isNodeStream ? 'destroy' : probes.kFail](new AbortError(undefined, { cause: signal.reason }));
  if (signal.aborted) {
    abort();
  } else {
    const listener = EventEmitter.addAbortListener(signal, abort);
    finished(stream, () => listener[Symbol.dispose]());
  }
  return stream;
}

module.exports = { addAbortSignal, destroyAny };
