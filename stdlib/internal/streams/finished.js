'use strict';
// finished(): one call when a stream of any kind has ended, failed or closed too soon.

const { getAsyncContext, setAsyncContext } = require('internal/async_context');
const { AbortError, ERR_INVALID_ARG_TYPE } = require('internal/errors');
const { nextTick } = require('internal/tasks');
const { validateAbortSignal, validateBoolean, validateFunction, validateObject } = require('internal/validators');
const { ERR_STREAM_PREMATURE_CLOSE } = require('internal/streams/errors');
const { NO_OPTIONS } = require('internal/streams/options');
const probes = require('internal/streams/probes');

/** @typedef {(error?: any) => void} Callback */

/** Calls back once, in the async context in which it was made. Its listeners stay until it is stopped. */
class Watch {
  /** @type {any[]} An emitter, an event and a listener, and so on. */
  listeners = [];
  context = getAsyncContext();
  /** @type {Disposable | undefined} */
  abortListener = undefined;

  /**
   * @param {any} stream
   * @param {Callback} callback
   */
  constructor(stream, callback) {
    this.stream = stream;
    this.callback = callback;
  }

  /** @type {(emitter: any, name: string, listener: Function) => void} */
  listen(emitter, name, listener) {
    this.listeners.push(emitter, name, listener);
    emitter.on(name, listener);
  }

  /** @type {(...outcome: [] | [unknown]) => void} */
  settle(...outcome) {
    const callback = this.silence();
    if (callback === undefined) return;
    const outer = getAsyncContext();
    setAsyncContext(this.context);
    try {
      callback.apply(this.stream, outcome);
    } finally {
      setAsyncContext(outer);
    }
  }

  /** @returns {Callback | undefined} */
  silence() {
    const { callback } = this;
    this.callback = undefined;
    this.abortListener?.[Symbol.dispose]();
    this.abortListener = undefined;
    return callback;
  }

  stop() {
    this.silence();
    const { listeners } = this;
    for (let i = 0; i < listeners.length; i += 3) listeners[i].removeListener(listeners[i + 1], listeners[i + 2]);
  }

  /** @param {any} signal */
  abortWith(signal) {
    const abort = () => {
      const { callback } = this;
      this.stop();
      this.callback = callback;
      this.settle(new AbortError(undefined, { cause: signal.reason }));
    };
    if (signal.aborted) nextTick(abort);
    else this.abortListener = require('events').addAbortListener(signal, abort);
  }
}

/** @type {(watch: Watch, options: any) => void} */
function watchNodeStream(watch, options) {
  const { stream } = watch;
  const { _readableState: input, _writableState: output } = stream;
  const canRead = probes.hasReadableSide(stream);
  const canWrite = probes.hasWritableSide(stream);
  const awaitsEnd = options.readable ?? canRead;
  const awaitsFinish = options.writable ?? canWrite;
  // Where "close" is sure to follow, wait for it: the stream has then let go of its resources.
  let awaitsClose = probes.willEmitClose(stream) && awaitsEnd === canRead && awaitsFinish === canWrite;
  let ended = probes.hasEnded(stream, true);
  let finished = probes.hasFinished(stream, true);

  /** @type {(otherIsDone: boolean, otherIsOpen: boolean) => void} */
  const onSideDone = (otherIsDone, otherIsOpen) => {
    // A stream that was marked as destroyed by hand never closes.
    if (stream.destroyed) awaitsClose = false;
    if (otherIsDone && (!awaitsClose || otherIsOpen)) watch.settle();
  };
  const onEnd = () => {
    ended = true;
    onSideDone(!awaitsFinish || finished, stream.writable && !awaitsFinish);
  };
  const onFinish = () => {
    finished = true;
    onSideDone(!awaitsEnd || ended, stream.readable && !awaitsEnd);
  };
  /** @param {boolean} checksSides */
  const conclude = (checksSides) => {
    const error = probes.errorOf(stream);
    if (error && typeof error !== 'boolean') return watch.settle(error);
    const canPause = typeof stream.pause === 'function' && typeof stream.resume === 'function';
    const endIsMissing = awaitsEnd && !ended && canRead && canPause && !probes.hasEnded(stream, true);
    const finishIsMissing = awaitsFinish && !finished && !probes.hasFinished(stream, true);
    if (checksSides && (endIsMissing || finishIsMissing)) watch.settle(ERR_STREAM_PREMATURE_CLOSE());
    else watch.settle();
  };
  const onClose = () => conclude(true);
  if (probes.isClosed(stream)) {
    // An "error" that is still to come is reported here, so it counts as handled.
    if (options.error !== false && probes.errorOf(stream)) watch.listen(stream, 'error', () => {});
    return nextTick(onClose);
  }

  if (probes.isClientRequest(stream)) {
    watch.listen(stream, 'complete', onFinish);
    if (!awaitsClose) watch.listen(stream, 'abort', onClose);
    // The `request` package wraps the real request.
    const hearInner = () => watch.listen(stream.req, 'finish', onFinish);
    if (stream.req) hearInner();
    else watch.listen(stream, 'request', hearInner);
  } else if (awaitsFinish && !output) {
    const onLegacyEnd = () => stream.writable || onFinish();
    watch.listen(stream, 'end', onLegacyEnd);
    watch.listen(stream, 'close', onLegacyEnd);
  }
  if (!awaitsClose && typeof stream.aborted === 'boolean') watch.listen(stream, 'aborted', onClose);
  watch.listen(stream, 'end', onEnd);
  watch.listen(stream, 'finish', onFinish);
  if (options.error !== false) watch.listen(stream, 'error', (/** @type {unknown} */ error) => watch.settle(error));
  watch.listen(stream, 'close', onClose);

  // It may all have happened already.
  const isReadOut = () => ended || probes.isReadable(stream) === false;
  const isWrittenOut = () => (finished || probes.isWritable(stream) === false) && !output?.pendingcb;
  if (output?.errorEmitted || input?.errorEmitted) {
    if (!awaitsClose) nextTick(conclude, false);
  } else if (
    (!awaitsEnd && (!awaitsClose || probes.isReadable(stream)) && isWrittenOut()) ||
    (!awaitsFinish && (!awaitsClose || probes.isWritable(stream)) && isReadOut()) ||
    (input && stream.req && stream.aborted)
  ) {
    nextTick(conclude, false);
  }
}

/** @type {(stream: any, options: any, callback?: Callback) => () => void} Returns what removes the listeners. */
function finished(stream, options, callback) {
  if (arguments.length === 2) return finished(stream, NO_OPTIONS, options);
  if (options === undefined || options === null) return finished(stream, NO_OPTIONS, callback);
  validateObject(options, 'options');
  validateFunction(callback, 'callback');
  validateAbortSignal(options.signal, 'options.signal');

  const watch = new Watch(stream, callback);
  if (probes.isNodeStream(stream)) {
    watchNodeStream(watch, options);
  } else if (probes.isWebReadable(stream) || probes.isWebWritable(stream)) {
    stream[probes.kClosed].promise.then(
      () => nextTick(() => watch.settle()),
      (/** @type {unknown} */ error) => nextTick(() => watch.settle(error)),
    );
  } else {
    throw ERR_INVALID_ARG_TYPE('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  if (options.signal && !(probes.isNodeStream(stream) && probes.isClosed(stream))) watch.abortWith(options.signal);
  return () => watch.stop();
}

/** @type {(stream: any, options?: any) => Promise<void>} */
function whenFinished(stream, options) {
  if (options?.cleanup) validateBoolean(options.cleanup, 'cleanup');
  return new Promise((resolve, reject) => {
    const stop = finished(stream, options, (error) => {
      if (options?.cleanup) stop();
      if (error) reject(error);
      else resolve();
    });
  });
}

module.exports = { finished, whenFinished };
