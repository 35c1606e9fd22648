'use strict';
// OutgoingMessage: the API that responses and client requests share, over an Output.

const EventEmitter = require('events');
const { ERR_INVALID_ARG_TYPE, ERR_METHOD_NOT_IMPLEMENTED } = require('internal/errors');
const { storeHead } = require('internal/http/head');
const headers = require('internal/http/headers');
const { Output, sizeOf } = require('internal/http/output');
const { exposeState, extend } = require('internal/http/state');
const { kState } = require('internal/http/symbols');
const { nextTick } = require('internal/tasks');
const { validateString } = require('internal/validators');
const { Stream, getDefaultHighWaterMark } = require('stream');

const { checkedText, fieldNamed, findField, lowerName } = headers;
const errors = () => require('internal/http/errors');

/** @type {any} */
const OutgoingMessage = function OutgoingMessage(/** @type {any} */ options) {
  const output = new Output(this);
  this[kState] = output;
  if (options) {
    output.highWaterMark = options.highWaterMark;
    output.rejectsStrayBody = options.rejectNonStandardBodyWrites ?? false;
  }
  if (EventEmitter.usingDomains) EventEmitter.init.call(this);
};

/** @type {(message: any) => Output} */
const outputOf = (message) => (message[kState] ??= new Output(message));

/** @type {(message: any, verb: string) => void} */
function refuseIfSent(message, verb) {
  if (message._header) throw errors().ERR_HTTP_HEADERS_SENT(verb);
}

/** @type {(message: any, name: any) => number} */
function findHeader(message, name) {
  validateString(name, 'name');
  const list = message[kState]?.headers ?? null;
  return list === null ? -1 : findField(list, lowerName(name));
}

/** @type {(message: any, read: (field: any, value: any) => any) => any[]} */
function mapHeaders(message, read) {
  const list = message[kState]?.headers ?? [];
  const results = [];
  for (let i = 0; i < list.length; i += 2) results.push(read(list[i], list[i + 1]));
  return results;
}

/** @param {any} chunk */
function validateChunk(chunk) {
  if (typeof chunk === 'string' || chunk instanceof Uint8Array) return;
  if (chunk === null) throw errors().ERR_STREAM_NULL_VALUES();
  if (require('util/types').isUint8Array(chunk)) return;
  throw ERR_INVALID_ARG_TYPE('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
}

/** @type {(message: any, callback?: Function) => void} Reports a write that came after the end or the destruction. */
function refuseWrite(message, callback) {
  const { isEnded, isDestroyed } = outputOf(message);
  const error = isEnded ? errors().ERR_STREAM_WRITE_AFTER_END() : errors().ERR_STREAM_DESTROYED('write');
  nextTick(() => {
    callback?.(error);
    if (!isDestroyed && !message.closed) message.emit('error', error);
  });
}

/** @type {(output: Output, size: number, isLast: boolean) => void} */
function countBody(output, size, isLast) {
  const { contentLength } = output;
  const total = output.bodySize + size;
  const isDeclared = contentLength !== null && output.hasBody && !output.removedContentLength && !output.isChunked;
  if (isDeclared && (isLast ? total !== contentLength : total > contentLength)) {
    throw errors().ERR_HTTP_CONTENT_LENGTH_MISMATCH(total, contentLength);
  }
  output.bodySize = total;
}

/** @type {(output: Output) => boolean} False if the method or the status rules out a body. */
function acceptsBody(output) {
  if (!output.hasBody && output.rejectsStrayBody) throw errors().ERR_HTTP_BODY_NOT_ALLOWED();
  return output.hasBody;
}

extend(OutgoingMessage, Stream, {
  writable: true,

  get socket() {
    return this[kState]?.socket;
  },
  set socket(socket) {
    const output = outputOf(this);
    for (let i = 0; i < output.corks; i++) {
      socket?.cork();
      output.socket?.uncork();
    }
    output.socket = socket;
  },
  get connection() {
    return this.socket;
  },
  set connection(socket) {
    this.socket = socket;
  },
  get _header() {
    return this[kState]?.head;
  },
  set _header(head) {
    outputOf(this).head = head;
  },
  get outputData() {
    return this[kState] && (this[kState].queue ??= []);
  },
  set outputData(pieces) {
    outputOf(this).queue = pieces;
  },
  get headersSent() {
    return Boolean(this._header);
  },
  get errored() {
    return this[kState]?.errored;
  },
  get closed() {
    return this[kState]?.isClosed;
  },
  get writableEnded() {
    return this[kState]?.isEnded;
  },
  get writableFinished() {
    return this[kState]?.isFlushed;
  },
  get writableObjectMode() {
    return false;
  },
  get writableCorked() {
    return this.socket ? this.socket.writableCorked : this[kState]?.corks;
  },
  get writableLength() {
    const output = this[kState];
    return output?.unsentSize();
  },
  get writableHighWaterMark() {
    return this.socket?.writableHighWaterMark ?? this[kState]?.highWaterMark ?? getDefaultHighWaterMark(false);
  },
  get writableNeedDrain() {
    const output = this[kState];
    return output !== undefined && output.needsDrain && !output.isDestroyed && !output.isEnded;
  },

  /** @type {(name: string, value: any) => any} */
  setHeader(name, value) {
    refuseIfSent(this, 'set');
    const field = fieldNamed(name);
    const output = outputOf(this);
    checkedText(field, value, output.isLenient);
    const list = output.headers;
    const index = findField(list, field.lower);
    if (list === null) {
      output.headers = [field, value];
    } else if (index < 0) {
      list.push(field, value);
    } else {
      list[index] = field;
      list[index + 1] = value;
    }
    return this;
  },

  /** @param {any} entries  A Headers or a Map. */
  setHeaders(entries) {
    refuseIfSent(this, 'set');
    if (Array.isArray(entries) || typeof entries?.keys !== 'function' || typeof entries.get !== 'function') {
      throw ERR_INVALID_ARG_TYPE('headers', ['Headers', 'Map'], entries);
    }
    let cookies;
    for (const [name, value] of entries) {
      if (name === 'set-cookie') cookies = (cookies ?? []).concat(value);
      else this.setHeader(name, value);
    }
    if (cookies !== undefined) this.setHeader('set-cookie', cookies);
    return this;
  },

  /** @type {(name: string, value: any) => any} */
  appendHeader(name, value) {
    refuseIfSent(this, 'append');
    const output = outputOf(this);
    const field = fieldNamed(name);
    const index = findField(output.headers, field.lower);
    if (index < 0) return this.setHeader(name, value);
    checkedText(field, value, output.isLenient);
    const present = output.headers[index + 1];
    output.headers[index + 1] = (Array.isArray(present) ? present : [present]).concat(value);
    return this;
  },

  /** @param {string} name */
  getHeader(name) {
    const index = findHeader(this, name);
    return index < 0 ? undefined : this[kState].headers[index + 1];
  },

  /** @param {string} name */
  hasHeader(name) {
    return findHeader(this, name) >= 0;
  },

  getHeaderNames() {
    return mapHeaders(this, (field) => field.lower);
  },

  getRawHeaderNames() {
    return mapHeaders(this, (field) => field.name);
  },

  getHeaders() {
    const all = Object.create(null);
    const list = this[kState]?.headers ?? [];
    for (let i = 0; i < list.length; i += 2) all[list[i].lower] = list[i + 1];
    return all;
  },

  /** @param {string} name */
  removeHeader(name) {
    const index = findHeader(this, name);
    refuseIfSent(this, 'remove');
    const output = outputOf(this);
    const lower = lowerName(name);
    if (lower === 'connection') output.removedConnection = true;
    else if (lower === 'content-length') output.removedContentLength = true;
    else if (lower === 'transfer-encoding') output.removedTransferEncoding = true;
    else if (lower === 'date') output.sendDate = false;
    if (index >= 0) output.headers.splice(index, 2);
  },

  /** @param {any} trailers  An object or an array of pairs. */
  addTrailers(trailers) {
    const output = outputOf(this);
    let text = '';
    for (const [name, value] of Array.isArray(trailers) ? trailers : Object.entries(trailers)) {
      headers.validateHeaderName(name, 'Trailer name');
      const isOneLine = !Array.isArray(value) || output.uniqueHeaders?.has(name.toLowerCase());
      for (const line of isOneLine ? [Array.isArray(value) ? value.join('; ') : `${value}`] : value.map(String)) {
        if (headers.hasInvalidCharacter(line, output.isLenient))
          throw errors().ERR_INVALID_CHAR('trailer content', name);
        text += `${name}: ${line}\r\n`;
      }
    }
    output.trailer = text;
  },

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    outputOf(this).send('', 'latin1');
  },

  /** @type {(chunk: any, encoding?: any, callback?: any) => boolean} */
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') {
      callback = encoding;
      encoding = undefined;
    }
    if (typeof callback !== 'function') callback = undefined;
    validateChunk(chunk);
    const output = outputOf(this);
    if (output.isEnded || output.isDestroyed) {
      refuseWrite(this, callback);
      return false;
    }
    if (!output.head) this._implicitHeader();
    if (output.strictContentLength) countBody(output, sizeOf(chunk, encoding), false);
    if (acceptsBody(output)) return output.write(chunk, encoding, callback);
    if (callback !== undefined) nextTick(callback);
    return true;
  },

  /** @type {(chunk?: any, encoding?: any, callback?: any) => any} */
  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') {
      callback = chunk;
      chunk = encoding = undefined;
    } else if (typeof encoding === 'function') {
      callback = encoding;
      encoding = undefined;
    }
    if (typeof callback !== 'function') callback = undefined;
    const output = outputOf(this);
    if (output.isEnded) {
      if (chunk) refuseWrite(this, callback);
      else if (output.isFlushed) callback?.(errors().ERR_STREAM_ALREADY_FINISHED('end'));
      else if (callback !== undefined) (output.endCallbacks ??= []).push(callback);
      return this;
    }

    let body = chunk || '';
    validateChunk(body);
    if (output.isDestroyed && chunk) {
      output.isEnded = true;
      return this;
    }
    if (!output.head) {
      output.contentLength = sizeOf(body, encoding);
      this._implicitHeader();
    }
    if (output.strictContentLength) countBody(output, sizeOf(body, encoding), true);
    if (chunk && !acceptsBody(output)) body = '';
    if (callback !== undefined) output.endCallbacks = [callback];
    output.end(body, encoding);
    output.isEnded = true;
    if (output.queue === null && output.socket?._httpMessage === this) this._finish();
    return this;
  },

  cork() {
    outputOf(this).corks++;
    this.socket?.cork();
  },

  uncork() {
    const output = outputOf(this);
    if (output.corks === 0) return;
    output.corks--;
    output.release();
    this.socket?.uncork();
  },

  /** @type {(ms: number, callback?: Function) => any} */
  setTimeout(ms, callback) {
    if (callback) this.on('timeout', callback);
    if (this.socket) this.socket.setTimeout(ms);
    else this.once('socket', (/** @type {any} */ socket) => socket.setTimeout(ms));
    return this;
  },

  /** @param {any} [error] */
  destroy(error) {
    const output = outputOf(this);
    if (output.isDestroyed) return this;
    output.isDestroyed = true;
    output.errored = error;
    if (output.socket) {
      output.socket.destroy(error);
    } else {
      this.once('socket', (/** @type {any} */ socket) => socket.destroy(error));
      nextTick(() => output.close());
    }
    return this;
  },

  pipe() {
    this.emit('error', errors().ERR_STREAM_CANNOT_PIPE());
  },

  /** @param {any} error */
  [EventEmitter.captureRejectionSymbol](error) {
    this.destroy(error);
  },

  // Undocumented, but packages call or replace these.

  _implicitHeader() {
    throw ERR_METHOD_NOT_IMPLEMENTED('_implicitHeader()');
  },
  _finish() {
    this.emit('prefinish');
  },
  _flush() {
    outputOf(this).flush();
  },
  /** @type {(firstLine: string, fields?: any) => void} */
  _storeHeader(firstLine, fields) {
    storeHead(outputOf(this), firstLine, fields);
  },
  /** @type {(data: any, encoding?: string, callback?: Function) => boolean} */
  _send(data, encoding, callback) {
    return outputOf(this).send(data, encoding, callback);
  },
  /** @type {(data: any, encoding?: any, callback?: Function) => boolean} */
  _writeRaw(data, encoding, callback) {
    const output = outputOf(this);
    return typeof encoding === 'function'
      ? output.put(data, undefined, encoding)
      : output.put(data, encoding, callback);
  },
  _renderHeaders() {
    refuseIfSent(this, 'render');
    return Object.fromEntries(mapHeaders(this, (field, value) => [field.name, value]));
  },
});

exposeState(OutgoingMessage.prototype, outputOf, {
  chunkedEncoding: 'isChunked',
  destroyed: 'isDestroyed',
  finished: 'isEnded',
  maxRequestsOnConnectionReached: 'reachedMaxRequests',
  outputSize: 'queuedSize',
  sendDate: 'sendDate',
  shouldKeepAlive: 'shouldKeepAlive',
  strictContentLength: 'strictContentLength',
  useChunkedEncodingByDefault: 'chunksByDefault',
  _closed: 'isClosed',
  _contentLength: 'contentLength',
  _defaultKeepAlive: 'hintsKeepAlive',
  _hasBody: 'hasBody',
  _headerSent: 'isHeadSent',
  _keepAliveTimeout: 'keepAliveTimeout',
  _last: 'isLast',
  _removedConnection: 'removedConnection',
  _removedContLen: 'removedContentLength',
  _removedTE: 'removedTransferEncoding',
  _trailer: 'trailer',
});

module.exports = { OutgoingMessage, outputOf, refuseIfSent };
