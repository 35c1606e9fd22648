'use strict';
// The state of an outgoing message, and the way of its bytes to a socket, which may be any Writable.

const { Buffer } = require('buffer');
const { kState } = require('internal/http/symbols');
const { nextTick } = require('internal/tasks');

/** @import { HeaderList, IncomingMessage, OutgoingMessage, ServerConnection } from 'internal/http/types' */
/** @import { Payload, Socket } from 'internal/net/types' */
/** @import { Done } from 'internal/streams/types' */

const { emit: originalEmit } = require('events').prototype;

/** @typedef {{ data: string | Uint8Array, encoding?: string, callback?: Done }} Piece */

/** Longer text is written apart from its framing, which saves copying it. */
const MAX_JOINED_LENGTH = 16384;

/** @type {(encoding?: string) => boolean} */
const isUtf8 = (encoding) => !encoding || encoding === 'utf8';

/** @param {string} [encoding]  The socket would refuse a bad one a tick later, where nobody can catch it. */
function checkEncoding(encoding) {
  if (!isUtf8(encoding) && encoding !== 'buffer' && !Buffer.isEncoding(encoding))
    throw require('internal/errors').ERR_UNKNOWN_ENCODING(encoding);
}

class Output {
  /** @param {OutgoingMessage} message */
  constructor(message) {
    this.message = message;
    /** @type {Socket | null} */
    this.socket = null;
    /** @type {ServerConnection | null} That of a response. */
    this.connection = null;
    /** @type {IncomingMessage | null} The request that a server is answering, and the Output of the response after this one. */
    this.request = null;
    /** @type {Output | null} */
    this.next = null;

    /** @type {HeaderList | null} */
    this.headers = null;
    /** @type {Set<string> | null} */
    this.uniqueHeaders = null;
    /** @type {string | null} */
    this.head = null;
    this.trailer = '';
    this.statusCode = 0;
    /** @type {number | null} */
    this.contentLength = null;
    this.keepAliveTimeout = 0;
    this.maxRequests = 0;

    /** @type {Piece[] | null} What waits for a socket. */
    this.queue = null;
    this.queuedSize = 0;
    /** @type {Piece[] | null} The writes that will make up the next chunk. */
    this.held = null;
    this.heldSize = 0;
    this.bodySize = 0;
    this.corks = 0;
    /** @type {number | undefined} */
    this.highWaterMark = undefined;
    /** @type {Done[] | null} */
    this.endCallbacks = null;
    /** @type {unknown} */
    this.errored = null;
    /** @type {unknown} Why the last bytes did not leave. */
    this.flushError = undefined;

    this.hasBody = true;
    this.isChunked = false;
    this.chunksByDefault = true;
    this.shouldKeepAlive = true;
    this.hintsKeepAlive = true;
    /** The connection ends after this message. */
    this.isLast = false;
    this.isLenient = false;
    this.sendDate = false;
    this.reachedMaxRequests = false;
    this.removedConnection = false;
    this.removedContentLength = false;
    this.removedTransferEncoding = false;
    this.strictContentLength = false;
    this.rejectsStrayBody = false;
    this.keepsHeadApart = false;
    this.expectsContinue = false;
    this.sentContinue = false;

    this.isHeadSent = false;
    /** The socket is corked until the next tick, so that the writes of one tick leave together. */
    this.isGathering = false;
    this.needsDrain = false;
    this.isEnded = false;
    this.isFlushed = false;
    this.isDestroyed = false;
    this.isClosed = false;
  }

  /** The head, unless it has been taken before. */
  takeHead() {
    if (this.isHeadSent || this.head === null) return '';
    this.isHeadSent = true;
    return this.head;
  }

  /** @type {(data: Payload, encoding?: string) => boolean} As in Node, a head takes on the encoding of text that follows. */
  joinsHead(data, encoding) {
    if (typeof data !== 'string' || this.keepsHeadApart || !(isUtf8(encoding) || encoding === 'latin1')) return false;
    return data.length <= MAX_JOINED_LENGTH || /[^\0-\x7f]/.test(/** @type {string} */ (this.head));
  }

  /** @type {(data: Payload, encoding?: string, callback?: Done) => boolean} Writes bytes, after the head if it is due. */
  send(data, encoding, callback) {
    const head = this.takeHead();
    if (head === '') return this.put(data, encoding, callback);
    if (this.joinsHead(data, encoding)) return this.put(head + data, encoding, callback);
    const { socket } = this;
    socket?.cork();
    this.put(head, 'latin1');
    const hasRoom = this.put(data, encoding, callback);
    socket?.uncork();
    return hasRoom;
  }

  /** @type {(data: Payload, encoding?: string, callback?: Done) => boolean} */
  put(data, encoding, callback) {
    const { socket } = this;
    if (socket?.destroyed) {
      if (callback && socket.errored) nextTick(callback, socket.errored);
      return false;
    }
    if (this.ownsSocket()) {
      if (this.queue !== null) this.flushQueue(/** @type {Socket} */ (socket));
      return /** @type {Socket} */ (socket).write(data, encoding, callback);
    }
    (this.queue ??= []).push({ data, encoding, callback });
    this.countQueued(data.length);
    return this.queuedSize < this.message.writableHighWaterMark;
  }

  ownsSocket() {
    const { socket } = this;
    return socket !== null && socket !== undefined && socket._httpMessage === this.message && socket.writable;
  }

  unsentSize() {
    const framing = this.heldSize > 0 ? this.heldSize.toString(16).length + 4 : 0;
    const head = this.heldSize > 0 && !this.isHeadSent ? /** @type {string} */ (this.head).length : 0;
    return head + this.heldSize + framing + this.queuedSize + (this.socket?.writableLength ?? 0);
  }

  /** @param {number} change */
  countQueued(change) {
    this.queuedSize += change;
    this.connection?.onQueued(change);
  }

  /** @type {(socket: Socket) => boolean} */
  flushQueue(socket) {
    const { queue } = this;
    if (queue === null) return true;
    this.queue = null;
    let hasRoom = true;
    socket.cork();
    for (const { data, encoding, callback } of queue) hasRoom = socket.write(data, encoding, callback);
    socket.uncork();
    this.countQueued(-this.queuedSize);
    return hasRoom;
  }

  /** The message has been given its socket. */
  flush() {
    if (!this.socket?.writable) return;
    const hasRoom = this.flushQueue(this.socket);
    if (this.isEnded) this.message._finish();
    else if (hasRoom) this.drain();
  }

  drain() {
    if (!this.needsDrain || this.isEnded || this.heldSize > 0) return;
    this.needsDrain = false;
    this.message.emit('drain');
  }

  /**
   * Writes a part of the body.
   * @param {Payload} data
   * @param {string | undefined} encoding
   * @param {Done | undefined} callback
   * @returns {boolean} Whether there is room for more.
   */
  write(data, encoding, callback) {
    const { socket, message } = this;
    if (!this.isGathering && socket && !socket.writableCorked) {
      this.isGathering = true;
      socket.cork();
      nextTick(stopGathering, this);
    }
    let hasRoom;
    if (this.isChunked && data.length > 0) {
      this.hold(data, encoding, callback);
      if (this.isGathering || this.corks > 0) hasRoom = message.writableLength < message.writableHighWaterMark;
      else hasRoom = this.sendHeld();
    } else if (this.held !== null) {
      this.held.push({ data, encoding, callback });
      hasRoom = !this.needsDrain;
    } else {
      hasRoom = this.send(data, encoding, callback);
    }
    if (!hasRoom) this.needsDrain = true;
    return hasRoom;
  }

  /** @type {(data: Payload, encoding?: string, callback?: Done) => void} */
  hold(data, encoding, callback) {
    checkEncoding(encoding);
    // Text is measured piece by piece, and joined pieces could pair up their surrogates.
    const isJoinable = typeof data === 'string' && isUtf8(encoding) && data.length <= MAX_JOINED_LENGTH;
    const text = isJoinable ? data.toWellFormed() : data;
    this.heldSize += sizeOf(text, encoding);
    const last = this.held?.at(-1);
    if (isJoinable && last?.encoding === 'utf8' && !last.callback && last.data.length <= MAX_JOINED_LENGTH) {
      last.data += /** @type {string} */ (text);
      last.callback = callback;
    } else {
      const piece = { data: text, encoding: isJoinable ? 'utf8' : isUtf8(encoding) ? undefined : encoding, callback };
      if (this.held === null) this.held = [piece];
      else this.held.push(piece);
    }
  }

  /** @returns {string} The line that opens a chunk of what is held, after the head if it is due. */
  openChunk() {
    const opening = `${this.takeHead()}${this.heldSize.toString(16)}\r\n`;
    this.held = null;
    this.heldSize = 0;
    return opening;
  }

  /** @returns {boolean} Whether there is room for more. */
  sendHeld() {
    const { held } = this;
    if (held === null) return true;
    this.put(this.openChunk(), 'latin1');
    for (const { data, encoding, callback } of held) this.put(data, encoding, callback);
    return this.put('\r\n', 'latin1');
  }

  /** Sends what corks have kept back, once the last is gone. */
  release() {
    const { socket } = this;
    if (this.held === null || this.corks > 0 || this.isGathering) return;
    socket?.cork();
    const hasRoom = this.sendHeld();
    socket?.uncork();
    if (hasRoom) this.drain();
  }

  /**
   * Sends the rest of the message.
   * @param {Payload} data
   * @param {string | undefined} encoding
   */
  end(data, encoding) {
    let before;
    let after = '';
    let body = data;
    let bodyEncoding = encoding;
    const { socket } = this;
    if (this.isChunked && this.hasBody && this.held === null && data.length > 0) {
      checkEncoding(encoding);
      this.heldSize = sizeOf(data, encoding);
      before = this.openChunk();
      after = this.trailer === '' ? '\r\n0\r\n\r\n' : `\r\n0\r\n${this.trailer}\r\n`;
    } else if (this.isChunked && this.hasBody) {
      if (data.length > 0) this.hold(data, encoding);
      const { held } = this;
      after = `0\r\n${this.trailer}\r\n`;
      if (held?.length === 1 && !held[0].callback) {
        ({ data: body, encoding: bodyEncoding } = held[0]);
        before = this.openChunk();
        after = `\r\n${after}`;
      } else {
        this.gather();
        this.sendHeld();
        before = this.takeHead();
        body = '';
      }
    } else {
      before = this.takeHead();
      if (data.length > 0 && this.joinsHead(data, encoding)) {
        body = before + data;
        before = '';
      }
    }
    if (socket?.writableCorked && socket.writableLength === 0) this.uncorkFully();
    if (this.queue === null && this.connection?.sendLast(this, before, body, bodyEncoding, after)) return;

    const done = (/** @type {unknown} */ error) => this.onFlushed(error);
    this.gather();
    if (body.length === 0) {
      this.put(before + after, 'latin1', done);
    } else {
      if (before !== '') this.put(before, 'latin1');
      this.put(body, bodyEncoding, after === '' ? done : undefined);
      if (after !== '') this.put(after, 'latin1', done);
    }
    this.uncorkFully();
  }

  gather() {
    if (this.socket && !this.socket.writableCorked) this.socket.cork();
  }

  uncorkFully() {
    this.corks = 0;
    this.isGathering = false;
    for (let count = this.socket?.writableCorked ?? 0; count > 0; count--) /** @type {Socket} */ (this.socket).uncork();
  }

  /** @param {unknown} [error]  Why the last bytes did not leave. */
  onFlushed(error) {
    const { endCallbacks, socket } = this;
    const hasFailed = Boolean(error || socket?._hadError);
    this.isFlushed = !hasFailed;
    this.flushError = error;
    if (endCallbacks !== null) {
      this.endCallbacks = null;
      for (const callback of endCallbacks) callback.call(this.message, error ?? null);
    }
    if (hasFailed) return;
    const { connection, message } = this;
    // In Node the server listens for the event, so a program that wraps emit() can hold it back.
    if (message.emit === originalEmit || !connection) connection?.onResponseFlushed(this);
    else this.flushAtFinish();
    message.emit('finish');
  }

  flushAtFinish() {
    this.message.prependOnceListener('finish', () => this.connection?.onResponseFlushed(this));
  }

  close() {
    if (this.isClosed) return;
    this.isDestroyed = true;
    this.isClosed = true;
    this.message.emit('close');
  }
}

/** @param {Output} output */
function stopGathering(output) {
  if (!output.isGathering) return;
  const { socket } = output;
  output.isGathering = false;
  const hasRoom = output.held !== null && output.corks === 0 && output.sendHeld();
  socket?.uncork();
  if (hasRoom) output.drain();
}

/** @type {(data: Payload, encoding?: string) => number} */
const sizeOf = (data, encoding) => (typeof data === 'string' ? Buffer.byteLength(data, encoding) : data.byteLength);

/** @type {(message: OutgoingMessage) => Output} */
const outputOf = (message) => (message[kState] ??= new Output(message));

module.exports = { Output, outputOf, sizeOf };
