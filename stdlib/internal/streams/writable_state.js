'use strict';
// The writable side of a stream: one write at a time, a queue for the rest, then _final() and "finish".
// Packages read and set the fields, so their names are fixed.

const { ERR_MULTIPLE_CALLBACK } = require('internal/errors');
const { nextTick } = require('internal/tasks');
const { ERR_STREAM_DESTROYED } = require('internal/streams/errors');
const { fail, recordError } = require('internal/streams/lifecycle');
const { NO_OPTIONS } = require('internal/streams/options');
const side = require('internal/streams/side_state');

/** @import { Chunk, Done as Callback, Options, Writable, Write } from 'internal/streams/types' */

const { CLOSE_EMITTED, CONSTRUCTED, DESTROYED, ERRORED, ERROR_EMITTED, FIRST_OWN_BIT, OBJECT_MODE, SYNC } = side;
const WRITING = 1 << FIRST_OWN_BIT;
const BUFFER_PROCESSING = WRITING << 1;
const NEED_DRAIN = WRITING << 2;
const ENDING = WRITING << 3;
const FINAL_CALLED = WRITING << 4;
const PREFINISHED = WRITING << 5;
const FINISHED = WRITING << 6;
const DECODE_STRINGS = WRITING << 7;

/** The callback of a write that was given none. */
function noCallback() {}

/** @type {Write[]} Shared by all streams that have nothing queued. */
const NO_WRITES = [];
Object.freeze(NO_WRITES);
const MOST_SPENT_SLOTS = 256;

/** @typedef {'writing' | 'bufferProcessing' | 'needDrain' | 'ending' | 'finalCalled' | 'prefinished' | 'finished' | 'decodeStrings'} OwnBits */
const Base = /** @type {import('internal/streams/side_state').Base<OwnBits>} */ (
  /** @type {unknown} */ (side.SideState)
);

class WritableState extends Base {
  /**
   * @param {Options} [given]  The stream's options.
   * @param {unknown} [_stream]
   * @param {boolean} [isDuplex]
   */
  constructor(given, _stream, isDuplex) {
    super();
    const options = given ?? NO_OPTIONS;
    if (isDuplex)
      this.start(options, options.writableObjectMode, options.writableHighWaterMark, 'writableHighWaterMark');
    else this.start(options, false, undefined, 'highWaterMark');
    if (options.decodeStrings !== false) this.flags |= DECODE_STRINGS;
    this.corked = 0;
    /** @type {Write[]} */
    this.buffered = NO_WRITES;
    this.bufferedIndex = 0;
    /** @type {Callback | null} What _write() is given. Made by the first write. */
    this.onwrite = null;
    /** @type {Callback | null} */
    this.writecb = null;
    this.writelen = 0;
    this.pendingcb = 0;
    /** @type {{ callback: Callback, count: number } | null} Writes that ended at once and share a tick. */
    this.completed = null;
    /** @type {Callback[] | null} */
    this.endCallbacks = null;
    /** @type {boolean | undefined} False if this side is switched off. */
    this.writable = undefined;
  }

  get bufferedRequestCount() {
    return this.buffered.length - this.bufferedIndex;
  }

  getBuffer() {
    return this.buffered.slice(this.bufferedIndex);
  }

  /** @param {Writable} stream */
  begin(stream) {
    if (!this.writing) this.flushQueue(stream);
    this.finishIfDone(stream, false);
  }

  reopen() {
    this.finalCalled = this.prefinished = false;
    this.ending = this.ended = this.finished = this.writable === false;
  }

  isOpen() {
    return (this.flags & (ENDING | DESTROYED)) === 0;
  }

  /** @type {(stream: Writable, chunk: Chunk, encoding: string, callback: Callback) => boolean} False asks for a pause. */
  write(stream, chunk, encoding, callback) {
    const size = this.flags & OBJECT_MODE ? 1 : chunk.length;
    this.length += size;
    this.pendingcb++;
    if ((this.flags & (WRITING | ERRORED | CONSTRUCTED)) !== CONSTRUCTED || this.corked > 0) {
      const write = { chunk, encoding, callback };
      if (this.buffered === NO_WRITES) this.buffered = [write];
      else this.buffered.push(write);
    } else {
      stream._write(chunk, encoding, this.startWrite(stream, size, callback));
      this.flags &= ~SYNC;
    }
    if (this.length < this.highWaterMark || this.length === 0) return (this.flags & (ERRORED | DESTROYED)) === 0;
    this.flags |= NEED_DRAIN;
    return false;
  }

  /** @type {(stream: Writable, size: number, callback: Callback) => Callback} Returns what ends the write. */
  startWrite(stream, size, callback) {
    this.writelen = size;
    this.writecb = callback;
    this.flags |= WRITING | SYNC;
    return (this.onwrite ??= writeEnder(stream, this));
  }

  /** @type {(stream: Writable, error: unknown) => void} */
  endWrite(stream, error) {
    const callback = this.writecb;
    const sync = (this.flags & SYNC) !== 0;
    if (callback === null) return fail(stream, ERR_MULTIPLE_CALLBACK());
    this.flags &= ~WRITING;
    this.writecb = null;
    this.length -= this.writelen;
    this.writelen = 0;
    if (error) {
      recordError(stream, error);
      if (sync) nextTick(reportFailure, stream, this, callback, error);
      else reportFailure(stream, this, callback, error);
      return;
    }
    if (this.buffered !== NO_WRITES) this.flushQueue(stream);
    if (sync) this.reportLater(stream, callback);
    else this.report(stream, callback, 1);
  }

  /** @type {(stream: Writable, callback: Callback) => void} A write that nobody waits for needs no tick. */
  reportLater(stream, callback) {
    if (this.completed?.callback === callback) {
      this.completed.count++;
    } else if (callback !== noCallback || this.flags & DESTROYED || (this.flags & NEED_DRAIN && this.length === 0)) {
      this.completed = { callback, count: 1 };
      nextTick(reportCompleted, stream, this, this.completed);
    } else {
      this.pendingcb--;
      if (this.flags & ENDING) this.finishIfDone(stream, true);
    }
  }

  /** @type {(stream: Writable, callback: Callback, count: number) => void} */
  report(stream, callback, count) {
    if ((this.flags & (NEED_DRAIN | ENDING | DESTROYED)) === NEED_DRAIN && this.length === 0) {
      this.needDrain = false;
      stream.emit('drain');
    }
    for (let i = 0; i < count; i++) {
      this.pendingcb--;
      callback(null);
    }
    if (this.destroyed) this.abandonQueue();
    this.finishIfDone(stream, true);
  }

  /** @param {Writable} stream */
  flushQueue(stream) {
    if (this.buffered === NO_WRITES || this.corked > 0 || this.bufferProcessing) return;
    if (this.destroyed || !this.constructed) return;
    this.bufferProcessing = true;
    if (this.bufferedRequestCount > 1 && stream._writev) this.writeTogether(stream);
    else this.writeInTurn(stream);
    this.bufferProcessing = false;
    // A callback that ran at once may have queued more behind a batch.
    if (!this.writing && !this.errored) this.flushQueue(stream);
  }

  /** @returns {Write[]} */
  takeQueue() {
    const writes = this.bufferedIndex === 0 ? this.buffered : this.getBuffer();
    this.buffered = NO_WRITES;
    this.bufferedIndex = 0;
    return writes;
  }

  /** @param {Writable} stream */
  writeTogether(stream) {
    /** @type {Write[] & { allBuffers?: boolean }} */
    const writes = this.takeQueue();
    writes.allBuffers = writes.every(isOfBuffer);
    this.pendingcb -= writes.length - 1;
    stream._writev?.(writes, this.startWrite(stream, this.length, jointCallback(writes)));
    this.flags &= ~SYNC;
  }

  /** @param {Writable} stream */
  writeInTurn(stream) {
    do {
      const { chunk, encoding, callback } = this.buffered[this.bufferedIndex];
      /** @type {unknown[]} */ (this.buffered)[this.bufferedIndex++] = null;
      const done = this.startWrite(stream, this.objectMode ? 1 : chunk.length, callback);
      if (this.destroyed) done(ERR_STREAM_DESTROYED('write'));
      else stream._write(chunk, encoding, done);
      this.flags &= ~SYNC;
    } while (this.bufferedRequestCount > 0 && !this.writing);
    const left = this.bufferedRequestCount;
    if (left === 0 || (this.bufferedIndex > MOST_SPENT_SLOTS && this.bufferedIndex > left)) {
      this.buffered = left === 0 ? NO_WRITES : this.getBuffer();
      this.bufferedIndex = 0;
    }
  }

  /** Tells those who wait for a write or for the end that it will not happen. */
  abandonQueue() {
    if (this.writing) return;
    for (const { chunk, callback } of this.takeQueue()) {
      this.length -= this.objectMode ? 1 : chunk.length;
      if (callback !== noCallback) callback(this.errored ?? ERR_STREAM_DESTROYED('write'));
    }
    if (this.endCallbacks !== null) this.callEndCallbacks(this.errored ?? ERR_STREAM_DESTROYED('end'));
  }

  /** @param {unknown} error */
  callEndCallbacks(error) {
    const callbacks = this.endCallbacks;
    if (callbacks === null) return;
    this.endCallbacks = null;
    for (const callback of callbacks) callback(error);
  }

  /** Whether end() was called, everything is written and nothing has gone wrong. */
  isDone() {
    const isIdle = (this.flags & (ENDING | CONSTRUCTED | WRITING | FINISHED)) === (ENDING | CONSTRUCTED);
    if (!isIdle || this.length > 0 || this.buffered !== NO_WRITES) return false;
    return (this.flags & (DESTROYED | ERRORED | ERROR_EMITTED | CLOSE_EMITTED)) === 0;
  }

  /** @type {(stream: Writable, later: boolean) => void} */
  finishIfDone(stream, later) {
    if (!this.isDone()) return;
    if (!this.prefinished && !this.finalCalled) {
      if (typeof stream._final === 'function') this.runFinal(stream);
      else this.announcePrefinish(stream);
    }
    if (this.pendingcb !== 0) return;
    this.pendingcb++;
    if (later) nextTick(finishIfStillDone, stream, this);
    else finishIfStillDone(stream, this);
  }

  /** @param {Writable} stream */
  announcePrefinish(stream) {
    this.prefinished = true;
    stream.emit('prefinish');
  }

  /** @param {Writable} stream */
  runFinal(stream) {
    let called = false;
    /** @type {Callback} */
    const done = (error) => {
      if (called) return fail(stream, error ?? ERR_MULTIPLE_CALLBACK());
      called = true;
      this.pendingcb--;
      if (error) {
        this.callEndCallbacks(error);
        fail(stream, error, this.sync);
      } else if (this.isDone()) {
        this.announcePrefinish(stream);
        this.pendingcb++;
        nextTick(announceFinish, stream, this);
      }
    };
    this.finalCalled = this.sync = true;
    this.pendingcb++;
    try {
      stream._final?.(done);
    } catch (error) {
      done(error);
    }
    this.flags &= ~SYNC;
  }
}

side.nameBits(WritableState, {
  writing: WRITING,
  bufferProcessing: BUFFER_PROCESSING,
  needDrain: NEED_DRAIN,
  ending: ENDING,
  finalCalled: FINAL_CALLED,
  prefinished: PREFINISHED,
  finished: FINISHED,
  decodeStrings: DECODE_STRINGS,
});

/** @type {(write: Write) => boolean} */
const isOfBuffer = (write) => write.encoding === 'buffer';
/** @type {(write: Write) => boolean} */
const isAwaited = (write) => write.callback !== noCallback;

/** @type {(writes: Write[]) => Callback} Usually at most the last of them has a callback. */
function jointCallback(writes) {
  const first = writes.findIndex(isAwaited);
  if (first < 0) return noCallback;
  if (first === writes.length - 1) return writes[first].callback;
  return callEach.bind(
    undefined,
    writes.filter(isAwaited).map((write) => write.callback),
  );
}

/** @type {(callbacks: Callback[], error: unknown) => void} */
function callEach(callbacks, error) {
  for (const callback of callbacks) callback(error);
}

/** @type {(stream: Writable, state: WritableState) => Callback} Apart, so that startWrite() needs no closure's context. */
const writeEnder = (stream, state) => (error) => state.endWrite(stream, error);

/** @type {(stream: Writable, state: WritableState, completed: { callback: Callback, count: number }) => void} */
function reportCompleted(stream, state, completed) {
  if (state.completed === completed) state.completed = null;
  state.report(stream, completed.callback, completed.count);
}

/** @type {(stream: Writable, state: WritableState, callback: Callback, error: unknown) => void} */
function reportFailure(stream, state, callback, error) {
  state.pendingcb--;
  callback(error);
  state.abandonQueue();
  fail(stream, error);
}

/** @type {(stream: Writable, state: WritableState) => void} */
function finishIfStillDone(stream, state) {
  if (state.isDone()) announceFinish(stream, state);
  else state.pendingcb--;
}

/** @type {(stream: Writable, state: WritableState) => void} */
function announceFinish(stream, state) {
  state.pendingcb--;
  state.finished = true;
  state.callEndCallbacks(null);
  stream.emit('finish');
  if (!state.autoDestroy) return;
  const other = stream._readableState;
  if (!other || (other.autoDestroy && (other.endEmitted || other.readable === false))) stream.destroy();
}

module.exports = { WritableState, noCallback };
