'use strict';
// pipeline(): joins streams, iterables and functions, and destroys them all if one fails.

const {
  AbortError,
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_RETURN_VALUE,
  ERR_MISSING_ARGS,
  combineErrors,
} = require('internal/errors');
const { nextTick } = require('internal/tasks');
const { validateAbortSignal, validateFunction } = require('internal/validators');
const { destroyAny } = require('internal/streams/abort');
const {
  ERR_STREAM_DESTROYED,
  ERR_STREAM_PREMATURE_CLOSE,
  ERR_STREAM_UNABLE_TO_PIPE,
} = require('internal/streams/errors');
const { finished } = require('internal/streams/finished');
const probes = require('internal/streams/probes');

/** @typedef {(error?: any) => void} Done */

const SOURCES = ['Readable', 'Iterable', 'AsyncIterable', 'ReadableStream', 'TransformStream'];

/** @type {(error: any) => boolean} Whether the error only follows from another one. */
const isAftermath = (error) => error.code === 'ERR_STREAM_PREMATURE_CLOSE' || error.name === 'AbortError';

/** @type {(source: any) => any} */
function asIterable(source) {
  if (probes.isWebPair(source)) return source.readable;
  if (probes.isIterable(source)) return source;
  if (probes.hasReadableSide(source)) return require('internal/streams/iterate').iterate(source, true);
  throw ERR_INVALID_ARG_TYPE('val', SOURCES, source);
}

/** @type {(source: any, target: any, ends: boolean, done: Done) => Promise<void>} */
async function pumpToNode(source, target, ends, done) {
  /** @type {unknown} */
  let failure;
  /** @type {(() => void) | undefined} */
  let wake;
  /** @type {Done} */
  const onEvent = (error) => {
    failure ||= error;
    wake?.();
  };
  const nextEvent = async () => {
    if (!failure) await new Promise((resolve) => (wake = () => resolve(undefined)));
    if (failure) throw failure;
  };
  target.on('drain', onEvent);
  const stopWatching = finished(target, { readable: false }, onEvent);
  try {
    if (target.writableNeedDrain) await nextEvent();
    for await (const chunk of source) if (!target.write(chunk)) await nextEvent();
    if (ends) {
      target.end();
      await nextEvent();
    }
    done();
  } catch (error) {
    done(combineErrors(failure, error));
  } finally {
    stopWatching();
    target.off('drain', onEvent);
  }
}

/** @type {(source: any, target: any, ends: boolean, done: Done) => Promise<void>} */
async function pumpToWeb(source, target, ends, done) {
  const writer = (probes.isWebPair(target) ? target.writable : target).getWriter();
  try {
    for await (const chunk of source) {
      await writer.ready;
      writer.write(chunk).catch(() => {}); // `ready` reports the same error.
    }
    await writer.ready;
    if (ends) await writer.close();
    done();
  } catch (error) {
    await writer.abort(error).then(() => done(error), done);
  }
}

class Pipeline {
  /** How many pieces of work have yet to end. */
  running = 0;
  /** @type {any} */
  error;
  /** @type {unknown} What a last function resolved to. */
  value;
  /** @type {Done[]} */
  destroyers = [];
  /** @type {Array<() => void>} A last stream that is readable lives on after success, without our listeners. */
  detachers = [];
  /** @type {any} */
  controller;
  /** @type {Disposable | undefined} */
  abortListener;

  /** @param {(error: unknown, value: unknown) => void} callback */
  constructor(callback) {
    this.callback = callback;
  }

  /** The signal that functions are given. Most pipelines have none. */
  get signal() {
    this.controller ??= new (require('internal/web/abort').AbortController)();
    return this.controller.signal;
  }

  /** @returns {Done} */
  startWork() {
    this.running++;
    return (error) => this.update(error, --this.running === 0);
  }

  /** @type {(error: any, isOver?: boolean) => void} */
  update(error, isOver) {
    if (error && (!this.error || isAftermath(this.error))) this.error = error;
    if (!this.error && !isOver) return;
    for (const destroy of this.destroyers.splice(0)) destroy(this.error);
    this.abortListener?.[Symbol.dispose]();
    this.controller?.abort();
    if (!isOver) return;
    if (!this.error) for (const detach of this.detachers) detach();
    nextTick(this.callback, this.error, this.value);
  }

  /** @type {(stream: any, isRead: boolean, isWritten: boolean) => () => void} */
  destroyUnlessFinished(stream, isRead, isWritten) {
    let isFinished = false;
    stream.on('close', () => (isFinished = true));
    this.destroyers.push((error) => isFinished || destroyAny(stream, error || ERR_STREAM_DESTROYED('pipe')));
    return finished(stream, { readable: isRead, writable: isWritten }, (error) => (isFinished = !error));
  }

  /** @type {(stream: any, isFirst: boolean, isLast: boolean, ends: boolean) => void} */
  supervise(stream, isFirst, isLast, ends) {
    const stopWatching = ends && this.destroyUnlessFinished(stream, !isLast, !isFirst);
    /** @type {Done} */
    const onError = (error) => error && !isAftermath(error) && this.update(error);
    stream.on('error', onError);
    if (!isLast || !probes.isReadable(stream)) return;
    this.detachers.push(() => {
      if (stopWatching) stopWatching();
      stream.removeListener('error', onError);
    });
  }

  /** @type {(source: any, target: any, ends: boolean) => () => void} */
  pipe(source, target, ends) {
    const onSourceDone = this.startWork();
    const onTargetDone = this.startWork();
    let wasEnded = false;
    target.on('close', () => wasEnded || this.update(ERR_STREAM_PREMATURE_CLOSE()));
    source.pipe(target, { end: false });
    const end = () => {
      wasEnded = true;
      target.end();
    };
    if (!ends) onTargetDone();
    else if (probes.hasEnded(source)) nextTick(end);
    else source.once('end', end);

    finished(source, { readable: true, writable: false }, (error) => {
      const state = source._readableState;
      // Some sources close as soon as they have pushed everything, and "end" still comes.
      const willEnd =
        error?.code === 'ERR_STREAM_PREMATURE_CLOSE' && state?.ended && !state.errored && !state.errorEmitted;
      if (willEnd) source.once('end', onSourceDone).once('error', onSourceDone);
      else onSourceDone(error);
    });
    return finished(target, { readable: false, writable: true }, ends ? onTargetDone : (error) => this.update(error));
  }

  /** @type {(stage: any) => any} */
  open(stage) {
    if (typeof stage === 'function') {
      const source = stage({ signal: this.signal });
      if (!probes.isIterable(source))
        throw ERR_INVALID_RETURN_VALUE('Iterable, AsyncIterable or Stream', 'source', source);
      return source;
    }
    if (probes.isIterable(stage) || probes.hasReadableSide(stage) || probes.isWebPair(stage)) return stage;
    return require('internal/streams/duplex_from').toDuplex(stage, 'body');
  }

  /** @type {(result: any, ends: boolean) => any} A stream of what the last function returned. */
  collect(result, ends) {
    const { PassThrough } = require('internal/streams/transform');
    const output = new PassThrough({ objectMode: true });
    const then = result?.then;
    if (typeof then === 'function') {
      const done = this.startWork();
      /** @param {unknown} value */
      const onValue = (value) => {
        this.value = value;
        if (value !== undefined && value !== null) output.write(value);
        if (ends) output.end();
        done();
      };
      then.call(result, onValue, (/** @type {unknown} */ error) => {
        output.destroy(error);
        done(error);
      });
    } else if (probes.isAsyncIterable(result) || probes.isWebPair(result)) {
      pumpToNode(asIterable(result), output, ends, this.startWork());
    } else {
      throw ERR_INVALID_RETURN_VALUE('AsyncIterable or Promise', 'destination', result);
    }
    // The callback reports the error.
    this.destroyers.push((error) => error && output.destroy(error));
    this.detachers.push(finished(output, { readable: false }, () => {}));
    return output;
  }

  /** @type {(source: any, stage: any, index: number, isLast: boolean, ends: boolean) => any} The next source. */
  attach(source, stage, index, isLast, ends) {
    if (typeof stage === 'function') {
      const result = stage(asIterable(source), { signal: this.signal });
      if (isLast) return this.collect(result, ends);
      if (!probes.isAsyncIterable(result))
        throw ERR_INVALID_RETURN_VALUE('AsyncIterable', `transform[${index - 1}]`, result);
      return result;
    }
    if (probes.isWebStream(stage)) {
      pumpToWeb(asIterable(source), stage, ends, this.startWork());
    } else if (!probes.isNodeStream(stage)) {
      return require('internal/streams/duplex_from').toDuplex(stage, 'body');
    } else if (probes.hasReadableSide(source)) {
      const stopWatching = this.pipe(source, stage, ends);
      if (isLast && probes.isReadable(stage)) this.detachers.push(stopWatching);
    } else {
      pumpToNode(asIterable(source), stage, ends, this.startWork());
    }
    return stage;
  }
}

/**
 * @param {any[]} given  The stages, or one array of them.
 * @param {(error: any, value: any) => void} callback
 * @param {{ signal?: any, end?: boolean }} [options]
 * @returns {any} The last stream.
 */
function runPipeline(given, callback, { signal, end } = {}) {
  const stages = given.length === 1 && Array.isArray(given[0]) ? given[0] : given;
  if (stages.length < 2) throw ERR_MISSING_ARGS('streams');
  validateAbortSignal(signal, 'options.signal');
  const run = new Pipeline(callback);
  if (signal) {
    const abort = () => run.update(new AbortError(undefined, { cause: signal.reason }));
    run.abortListener = require('events').addAbortListener(signal, abort);
  }
  let source;
  for (let index = 0; index < stages.length; index++) {
    const stage = stages[index];
    const isLast = index === stages.length - 1;
    const ends = !isLast || end !== false;
    if (probes.isNodeStream(stage)) {
      if (stages[index + 1]?.closed === true || stages[index + 1]?.destroyed) throw ERR_STREAM_UNABLE_TO_PIPE();
      run.supervise(stage, index === 0, isLast, ends);
    }
    source = index === 0 ? run.open(stage) : run.attach(source, stage, index, isLast, ends);
  }
  return source;
}

/** @type {(...stagesAndCallback: any[]) => any} */
function pipeline(...stages) {
  const callback = stages.pop();
  validateFunction(callback, 'streams[stream.length - 1]');
  let called = false;
  return runPipeline(stages, (error, value) => {
    if (called) return;
    called = true;
    callback(error, value);
  });
}

module.exports = { pipeline, runPipeline };
