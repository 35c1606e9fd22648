'use strict';
// The readable side of a stream: when to ask the source for more, and when to tell the consumer.
// Packages read and set the fields, so their names are fixed.

const { ERR_OUT_OF_RANGE } = require('internal/errors');
const { nextTick } = require('internal/tasks');
const { fail } = require('internal/streams/lifecycle');
const { NO_OPTIONS, defaultEncodingOf, highWaterMarkOf } = require('internal/streams/options');
const { dequeue, enqueue } = require('internal/streams/read_queue');

const LARGEST_READ = 2 ** 30;

class ReadableState {
  /**
   * @param {any} [given]  The stream's options.
   * @param {unknown} [_stream]
   * @param {boolean} [isDuplex]
   */
  constructor(given, _stream, isDuplex) {
    const options = given ?? NO_OPTIONS;
    this.objectMode = Boolean(options.objectMode || (isDuplex && options.readableObjectMode));
    this.highWaterMark = highWaterMarkOf(options, this.objectMode, isDuplex ? 'readableHighWaterMark' : undefined);
    /** @type {any[]} */
    this.buffer = [];
    this.bufferIndex = 0;
    this.length = 0;
    /** @type {any[]} */
    this.pipes = [];
    /** @type {any} The destination that is full, or a Set of them once there have been several. */
    this.awaitDrainWriters = null;
    /** @type {boolean | null} Null until there is a consumer. */
    this.flowing = null;
    /** @type {boolean | null} Which of pause() and resume() came last. */
    this.paused = null;
    /** @type {boolean | undefined} False if this side is switched off. */
    this.readable = undefined;
    this.reading = false; // _read() was called, and nothing has been pushed since.
    this.sync = true; // Inside _read(), or before the first.
    this.needReadable = false;
    this.emittedReadable = false;
    this.readableListening = false;
    this.resumeScheduled = false;
    this.readingMore = false;
    this.dataEmitted = false;
    this.ended = false;
    this.endEmitted = false;
    this.constructed = true;
    this.destroyed = false;
    this.closed = false;
    this.closeEmitted = false;
    this.errorEmitted = false;
    /** @type {any} */
    this.errored = null;
    this.emitClose = options.emitClose !== false;
    this.autoDestroy = options.autoDestroy !== false;
    this.defaultEncoding = defaultEncodingOf(options);
    /** @type {any} */
    this.decoder = null;
    /** @type {string | null} */
    this.encoding = null;
    if (options.encoding) this.decodeAs(options.encoding);
  }

  get pipesCount() {
    return this.pipes.length;
  }

  get multiAwaitDrain() {
    return this.awaitDrainWriters instanceof Set;
  }

  /** Whether the source should go on pushing. */
  hasRoom() {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  /** @param {string} encoding */
  decodeAs(encoding) {
    const { StringDecoder } = require('string_decoder');
    this.decoder = new StringDecoder(encoding);
    this.encoding = this.decoder.encoding;
    if (this.length === 0) return;
    const waiting = this.buffer.slice(this.bufferIndex).map((chunk) => this.decoder.write(chunk));
    this.buffer = [];
    this.bufferIndex = this.length = 0;
    for (const text of this.objectMode ? waiting : [waiting.join('')]) if (text) enqueue(this, text, false);
  }

  /** @param {any} stream */
  begin(stream) {
    if (this.needReadable) this.scheduleTopUp(stream);
  }

  reopen() {
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }

  /** @type {(stream: any, chunk: any, atFront: boolean) => void} */
  accept(stream, chunk, atFront) {
    if (this.flowing && this.length === 0 && !this.sync && stream._events?.data !== undefined) {
      this.forgetFullDestinations();
      this.dataEmitted = true;
      stream.emit('data', chunk);
    } else {
      enqueue(this, chunk, atFront);
      if (this.needReadable) this.scheduleReadable(stream);
    }
    this.scheduleTopUp(stream);
  }

  /** @param {any} stream */
  acceptEnd(stream) {
    this.reading = false;
    if (this.ended) return;
    const rest = this.decoder?.end();
    if (rest) enqueue(this, rest, false);
    this.ended = true;
    if (this.sync) {
      this.scheduleReadable(stream);
    } else {
      this.needReadable = false;
      this.emittedReadable = true;
      announceReadable(stream, this);
    }
  }

  forgetFullDestinations() {
    if (this.awaitDrainWriters === null) return;
    if (this.multiAwaitDrain) this.awaitDrainWriters.clear();
    else this.awaitDrainWriters = null;
  }

  /** @type {(wanted: number | undefined) => number} How much a read can have now. */
  available(wanted) {
    if (this.length === 0 || wanted <= 0) return 0;
    if (this.objectMode) return 1;
    if (wanted === undefined) return this.flowing || !this.decoder ? this.buffer[this.bufferIndex].length : this.length;
    if (wanted <= this.length) return wanted;
    return this.ended ? this.length : 0;
  }

  /** @type {(stream: any, wanted: number | undefined) => any} A size of 0 only prompts the source. */
  read(stream, wanted) {
    if (wanted > this.highWaterMark) {
      if (wanted > LARGEST_READ) throw ERR_OUT_OF_RANGE('size', '<= 1GiB', wanted);
      this.highWaterMark = 2 ** (32 - Math.clz32(wanted - 1));
    }
    if (wanted !== 0) {
      this.emittedReadable = false;
    } else if (this.needReadable && !this.hasRoom()) {
      if (this.length === 0) this.scheduleEnd(stream);
      else this.scheduleReadable(stream);
      return null;
    }

    let size = this.available(wanted);
    if (size === 0 && this.ended) {
      if (this.length === 0) this.scheduleEnd(stream);
      return null;
    }
    const runsLow = this.needReadable || this.length === 0 || this.length - size < this.highWaterMark;
    if (runsLow && !this.ended && !this.reading && !this.destroyed && !this.errored && this.constructed) {
      this.pull(stream);
      if (!this.reading) size = this.available(wanted);
    }

    const chunk = size > 0 ? dequeue(this, size) : null;
    if (size > 0) this.forgetFullDestinations();
    else this.needReadable = this.length <= this.highWaterMark;
    if (this.length === 0) {
      if (!this.ended) this.needReadable = true;
      else if (wanted !== size) this.scheduleEnd(stream);
    }
    if (size > 0 && !this.errorEmitted && !this.closeEmitted) {
      this.dataEmitted = true;
      stream.emit('data', chunk);
    }
    return chunk;
  }

  /** @param {any} stream */
  pull(stream) {
    this.reading = this.sync = true;
    if (this.length === 0) this.needReadable = true;
    try {
      stream._read(this.highWaterMark);
    } catch (error) {
      fail(stream, error);
    }
    this.sync = false;
  }

  /** @param {any} stream */
  flow(stream) {
    while (this.flowing && stream.read() !== null);
  }

  /** @param {any} stream */
  scheduleReadable(stream) {
    this.needReadable = false;
    if (this.emittedReadable) return;
    this.emittedReadable = true;
    nextTick(announceReadable, stream, this);
  }

  /** @param {any} stream */
  scheduleTopUp(stream) {
    if (this.readingMore || this.reading || !this.constructed) return;
    this.readingMore = true;
    nextTick(topUp, stream, this);
  }

  /** @param {any} stream */
  scheduleResume(stream) {
    if (this.resumeScheduled) return;
    this.resumeScheduled = true;
    nextTick(startFlow, stream, this);
  }

  /** @param {any} stream */
  scheduleEnd(stream) {
    if (this.endEmitted) return;
    this.ended = true;
    nextTick(announceEnd, stream, this);
  }
}

/** @typedef {(stream: any, state: ReadableState) => void} Step */

/** @type {Step} */
function announceReadable(stream, state) {
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) {
    stream.emit('readable');
    state.emittedReadable = false;
  }
  state.needReadable ||= !state.flowing && !state.ended && state.length <= state.highWaterMark;
  state.flow(stream);
}

/** @type {Step} Fills the queue for as long as the source answers at once. */
function topUp(stream, state) {
  while (
    !state.ended &&
    !state.reading &&
    (state.length < state.highWaterMark || (state.flowing && state.length === 0))
  ) {
    const before = state.length;
    stream.read(0);
    if (state.length === before) break;
  }
  state.readingMore = false;
}

/** @type {Step} */
function startFlow(stream, state) {
  if (!state.reading) stream.read(0);
  state.resumeScheduled = false;
  stream.emit('resume');
  state.flow(stream);
  if (state.flowing && !state.reading) stream.read(0);
}

/** @param {any} stream */
function endWritableSide(stream) {
  if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end();
}

/** @type {Step} */
function announceEnd(stream, state) {
  // unshift() may have put something back since this was scheduled.
  if (state.endEmitted || state.errored || state.closeEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit('end');
  if (stream.allowHalfOpen === false && stream.writable) {
    nextTick(endWritableSide, stream);
  } else if (state.autoDestroy) {
    const other = stream._writableState;
    if (!other || (other.autoDestroy && (other.finished || other.writable === false))) stream.destroy();
  }
}

module.exports = { ReadableState };
