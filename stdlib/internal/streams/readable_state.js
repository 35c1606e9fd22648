'use strict';
// The readable side of a stream: when to ask the source for more, and when to tell the consumer.
// Packages read and set the fields, so their names are fixed.

const { ERR_OUT_OF_RANGE } = require('internal/errors');
const { nextTick } = require('internal/tasks');
const { ERR_STREAM_PUSH_AFTER_EOF } = require('internal/streams/errors');
const { fail } = require('internal/streams/lifecycle');
const { NO_OPTIONS } = require('internal/streams/options');
const { dequeue, enqueue } = require('internal/streams/read_queue');
const side = require('internal/streams/side_state');

/** @import { Chunk, Duplex, Options, Readable, Sink } from 'internal/streams/types' */

const { CLOSE_EMITTED, CONSTRUCTED, DESTROYED, ENDED, ERRORED, ERROR_EMITTED, FIRST_OWN_BIT, OBJECT_MODE, SYNC } = side;
const READING = 1 << FIRST_OWN_BIT; // _read() was called, and nothing has been pushed since.
const READING_MORE = READING << 1;
const NEED_READABLE = READING << 2;
const EMITTED_READABLE = READING << 3;
const READABLE_LISTENING = READING << 4;
const RESUME_SCHEDULED = READING << 5;
const DATA_EMITTED = READING << 6;
const END_EMITTED = READING << 7;
const FLOWING = READING << 8;
const HAS_CONSUMER = READING << 9;
const PUSHES_UNASKED = READING << 10; // _read() only keeps the source going, so calling it need not wait for a tick.

const LARGEST_READ = 2 ** 30;

/** @typedef {'reading' | 'readingMore' | 'needReadable' | 'emittedReadable' | 'readableListening' | 'resumeScheduled' | 'dataEmitted' | 'endEmitted' | 'pushesUnasked'} OwnBits */
const Base = /** @type {import('internal/streams/side_state').Base<OwnBits>} */ (
  /** @type {unknown} */ (side.SideState)
);

class ReadableState extends Base {
  /**
   * @param {Options} [given]  The stream's options.
   * @param {unknown} [_stream]
   * @param {boolean} [isDuplex]
   */
  constructor(given, _stream, isDuplex) {
    super();
    const options = given ?? NO_OPTIONS;
    if (isDuplex)
      this.start(options, options.readableObjectMode, options.readableHighWaterMark, 'readableHighWaterMark');
    else this.start(options, false, undefined, 'highWaterMark');
    /** @type {Chunk[]} */
    this.buffer = [];
    this.bufferIndex = 0;
    /** @type {Sink[]} */
    this.pipes = [];
    /** @type {Sink | Set<Sink> | null} The destination that is full, or a Set of them once there have been several. */
    this.awaitDrainWriters = null;
    /** @type {boolean | null} Which of pause() and resume() came last. */
    this.paused = null;
    /** @type {boolean | undefined} False if this side is switched off. */
    this.readable = undefined;
    /** @type {InstanceType<typeof import('string_decoder').StringDecoder> | null} */
    this.decoder = null;
    /** @type {string | null} */
    this.encoding = null;
    if (options.encoding) this.decodeAs(options.encoding);
  }

  /** @type {boolean | null} Null until there is a consumer. */
  get flowing() {
    return this.flags & HAS_CONSUMER ? (this.flags & FLOWING) !== 0 : null;
  }
  set flowing(value) {
    side.setBits(this, HAS_CONSUMER, value !== null && value !== undefined);
    side.setBits(this, FLOWING, value);
  }

  get pipesCount() {
    return this.pipes.length;
  }

  get multiAwaitDrain() {
    return this.awaitDrainWriters instanceof Set;
  }

  /** Whether the source should go on pushing. */
  hasRoom() {
    return (this.flags & ENDED) === 0 && (this.length < this.highWaterMark || this.length === 0);
  }

  /** @param {string} encoding */
  decodeAs(encoding) {
    const { StringDecoder } = require('string_decoder');
    const decoder = (this.decoder = new StringDecoder(encoding));
    this.encoding = decoder.encoding;
    if (this.length === 0) return;
    const waiting = this.buffer.slice(this.bufferIndex).map((chunk) => decoder.write(chunk));
    if (this.ended) waiting.push(decoder.end());
    this.buffer = [];
    this.bufferIndex = this.length = 0;
    for (const text of this.objectMode ? waiting : [waiting.join('')]) if (text) enqueue(this, text, false);
  }

  /** @param {Readable} stream */
  begin(stream) {
    if (this.needReadable) this.scheduleTopUp(stream);
  }

  reopen() {
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }

  /** @type {(stream: Readable, chunk: Chunk, isDecoded: boolean) => boolean} The chunk is an object, or is not empty. */
  push(stream, chunk, isDecoded) {
    if (this.flags & (ENDED | DESTROYED | ERRORED)) {
      if (this.ended) fail(stream, ERR_STREAM_PUSH_AFTER_EOF());
      return false;
    }
    this.flags &= ~READING;
    const value = isDecoded || !this.decoder ? chunk : this.decoder.write(chunk);
    if (value !== '' || this.objectMode) this.accept(stream, value, false);
    else this.scheduleTopUp(stream);
    return this.hasRoom();
  }

  /** @type {(stream: Readable, chunk: Chunk, atFront: boolean) => void} */
  accept(stream, chunk, atFront) {
    if ((this.flags & (FLOWING | SYNC)) === FLOWING && this.length === 0 && stream._events?.data !== undefined) {
      this.forgetFullDestinations();
      this.flags |= DATA_EMITTED;
      stream.emit('data', chunk);
      const isDue = (this.flags & (PUSHES_UNASKED | FLOWING | ENDED | READING)) === (PUSHES_UNASKED | FLOWING);
      if (isDue && this.length === 0) stream.read(0);
    } else {
      enqueue(this, chunk, atFront);
      if (this.flags & NEED_READABLE) this.scheduleReadable(stream);
    }
    this.scheduleTopUp(stream);
  }

  /** @param {Readable} stream */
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
    if (this.awaitDrainWriters instanceof Set) this.awaitDrainWriters.clear();
    else this.awaitDrainWriters = null;
  }

  /** @type {(wanted: number | undefined) => number} How much a read can have now. */
  available(wanted) {
    if (this.length === 0 || (wanted !== undefined && wanted <= 0)) return 0;
    if (this.flags & OBJECT_MODE) return 1;
    if (wanted === undefined)
      return this.flags & FLOWING || !this.decoder ? this.buffer[this.bufferIndex].length : this.length;
    if (wanted <= this.length) return wanted;
    return this.ended ? this.length : 0;
  }

  /** @type {(stream: Readable, wanted: number | undefined) => Chunk} A size of 0 only prompts the source. */
  read(stream, wanted) {
    if (wanted !== undefined && wanted > this.highWaterMark) {
      if (wanted > LARGEST_READ) throw ERR_OUT_OF_RANGE('size', '<= 1GiB', wanted);
      this.highWaterMark = 2 ** (32 - Math.clz32(wanted - 1));
    }
    if (wanted !== 0) {
      this.flags &= ~EMITTED_READABLE;
    } else if (this.flags & NEED_READABLE && !this.hasRoom()) {
      if (this.length === 0) this.scheduleEnd(stream);
      else this.scheduleReadable(stream);
      return null;
    }

    let size = this.available(wanted);
    if (size === 0 && this.flags & ENDED) {
      if (this.length === 0) this.scheduleEnd(stream);
      return null;
    }
    const runsLow = this.flags & NEED_READABLE || this.length === 0 || this.length - size < this.highWaterMark;
    if (runsLow && (this.flags & (ENDED | READING | DESTROYED | ERRORED | CONSTRUCTED)) === CONSTRUCTED) {
      this.pull(stream);
      if ((this.flags & READING) === 0) size = this.available(wanted);
    }

    const chunk = size > 0 ? dequeue(this, size) : null;
    if (size > 0) this.forgetFullDestinations();
    else side.setBits(this, NEED_READABLE, this.length <= this.highWaterMark);
    if (this.length === 0) {
      if ((this.flags & ENDED) === 0) this.flags |= NEED_READABLE;
      else if (wanted !== size) this.scheduleEnd(stream);
    }
    if (size > 0 && (this.flags & (ERROR_EMITTED | CLOSE_EMITTED)) === 0) {
      this.flags |= DATA_EMITTED;
      stream.emit('data', chunk);
    }
    return chunk;
  }

  /** @param {Readable} stream */
  pull(stream) {
    this.flags |= READING | SYNC | (this.length === 0 ? NEED_READABLE : 0);
    try {
      stream._read(this.highWaterMark);
    } catch (error) {
      fail(stream, error);
    }
    this.flags &= ~SYNC;
  }

  /** @param {Readable} stream */
  flow(stream) {
    while (this.flags & FLOWING && stream.read() !== null);
  }

  /** @param {Readable} stream */
  scheduleReadable(stream) {
    const { flags } = this;
    this.flags = (flags & ~NEED_READABLE) | EMITTED_READABLE;
    if ((flags & EMITTED_READABLE) === 0) nextTick(announceReadable, stream, this);
  }

  /** @param {Readable} stream */
  scheduleTopUp(stream) {
    if ((this.flags & (READING_MORE | READING | CONSTRUCTED)) !== CONSTRUCTED) return;
    this.flags |= READING_MORE;
    nextTick(topUp, stream, this);
  }

  /** @param {Readable} stream */
  scheduleResume(stream) {
    if (this.resumeScheduled) return;
    this.resumeScheduled = true;
    nextTick(startFlow, stream, this);
  }

  /** @param {Readable} stream */
  scheduleEnd(stream) {
    if (this.endEmitted) return;
    this.ended = true;
    nextTick(announceEnd, stream, this);
  }
}

side.nameBits(ReadableState, {
  reading: READING,
  readingMore: READING_MORE,
  needReadable: NEED_READABLE,
  emittedReadable: EMITTED_READABLE,
  readableListening: READABLE_LISTENING,
  resumeScheduled: RESUME_SCHEDULED,
  dataEmitted: DATA_EMITTED,
  endEmitted: END_EMITTED,
  pushesUnasked: PUSHES_UNASKED,
});

/** @typedef {(stream: Readable, state: ReadableState) => void} Step */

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

/** @param {Duplex} stream */
function endWritableSide(stream) {
  if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end();
}

/** @type {Step} */
function announceEnd(stream, state) {
  // unshift() may have put something back since this was scheduled.
  if (state.endEmitted || state.errored || state.closeEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit('end');
  const duplex = /** @type {Partial<Duplex>} */ (stream);
  if (duplex.allowHalfOpen === false && duplex.writable) {
    nextTick(endWritableSide, stream);
  } else if (state.autoDestroy) {
    const other = stream._writableState;
    if (!other || (other.autoDestroy && (other.finished || other.writable === false))) stream.destroy();
  }
}

module.exports = { ReadableState };
