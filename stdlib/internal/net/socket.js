'use strict';
// net.Socket: a Duplex over a handle.

const { Buffer } = require('buffer');
const { Duplex } = require('internal/streams/duplex');
const { getAsyncContext, setAsyncContext } = require('internal/async_context');
const { ERR_INVALID_ARG_VALUE, ERR_INVALID_HANDLE_TYPE, errnoError } = require('internal/errors');
const { optionalBlockList } = require('internal/net/arguments');
const { ERR_SOCKET_CLOSED, ERR_SOCKET_CLOSED_BEFORE_CONNECTION, Status, checkStatus } = require('internal/net/errors');
const { PipeHandle, TcpHandle, handleForDescriptor } = require('internal/net/handle');
const { applyOptions, initializeOptions, optionMethods, stopTimers } = require('internal/net/socket_options');
const {
  kBlockList,
  kConnectionClosed,
  kCreateHandle,
  kOnConnected,
  kOnDrain,
  kOnEnd,
  kIsIdle,
  kOnRead,
  kOnShutdown,
  kRelease,
  kReopen,
} = require('internal/net/symbols');
const { nextTick } = require('internal/tasks');
const { validateInt32, validateNumber } = require('internal/validators');

/** @import { Batch, Payload, Socket, SocketClass, SocketOptions, SystemHandle } from 'internal/net/types' */
/** @import { Done } from 'internal/streams/types' */

const kClosedHandle = Symbol('closedHandle');
const kEndedByPeer = Symbol('endedByPeer');
const kReader = Symbol('reader');
// The write or shutdown that the handle has yet to finish.
const kWaiting = Symbol('waiting');

/** @typedef {InstanceType<typeof import('internal/net/read_into').BufferReader>} BufferReader */
/**
 * @typedef {{
 *   [kClosedHandle]: import('internal/net/types').SocketHandle | null,
 *   [kEndedByPeer]: boolean,
 *   [kIsIdle]?: boolean,
 *   [kReader]: BufferReader | undefined,
 *   [kWaiting]: { done: Done, syscall: string, context: ReturnType<typeof getAsyncContext> } | null,
 * }} SocketSlots
 */

const OBJECT_MODES = /** @type {const} */ (['objectMode', 'readableObjectMode', 'writableObjectMode']);

/** @type {(options: SocketOptions) => void} */
function validateOptions(options) {
  if (options.objectMode || options.readableObjectMode || options.writableObjectMode) {
    const name = OBJECT_MODES.find((mode) => options[mode]);
    throw ERR_INVALID_ARG_VALUE(
      `options.${name}`,
      options[/** @type {keyof SocketOptions} */ (`${name}`)],
      'is not supported',
    );
  }
  const delay = options.keepAliveInitialDelay;
  if (delay !== undefined) validateNumber(delay, 'options.keepAliveInitialDelay');
}

/** @type {(fd: number) => SystemHandle} */
function openDescriptor(fd) {
  validateInt32(fd, 'fd', 0);
  const handle = handleForDescriptor(fd);
  const status = handle.open(fd);
  if (status < 0) handle.close();
  checkStatus(status, 'open');
  if (fd === 1 || fd === 2) handle.setBlocking(true);
  return handle;
}

const Socket = /** @type {SocketClass} */ (
  /** @this {Socket} */ function Socket(/** @type {SocketOptions | number | undefined} */ given) {
    if (!(this instanceof Socket)) return new /** @type {SocketClass} */ (Socket)(given);
    const options = typeof given === 'number' ? { fd: given } : { ...given };
    validateOptions(options);
    this.connecting = false;
    this._hadError = false;
    this._handle = null;
    this._parent = null;
    this._host = null;
    this._sockname = null;
    this._peername = null;
    this._pendingData = null;
    this._pendingEncoding = '';
    this.server = null;
    this._server = null;
    this[kEndedByPeer] = false;
    this[kWaiting] = null;
    this[kClosedHandle] = null;
    initializeOptions(this, options);

    options.allowHalfOpen = Boolean(options.allowHalfOpen);
    options.emitClose = false;
    options.autoDestroy = true;
    options.decodeStrings = false;
    Duplex.call(this, options);
    this._readableState.pushesUnasked = this._read === streamMethods._read;
    this.on('end', onPeerEnded);

    if (options.blockList) this[kBlockList] = optionalBlockList(options.blockList, 'options.blockList');
    if (options.onread)
      this[kReader] = require('internal/net/read_into').BufferReader.from(options.onread) ?? undefined;

    const handle = options.handle ?? (options.fd === undefined ? undefined : openDescriptor(options.fd));
    if (!handle) return;
    const isBoundOnly = kRelease in handle;
    this._handle = isBoundOnly ? handle[kRelease]() : handle;
    this._handle.owner = this;
    if (isBoundOnly || options.readable === false) return;
    if (options.pauseOnCreate) this.readableFlowing = false;
    else if (!options.manualStart) this.read(0);
  }
);

/** @this {Socket} */
function onPeerEnded() {
  this[kEndedByPeer] = !this.allowHalfOpen;
}

/** @type {(socket: Socket) => void} */
function startReading(socket) {
  const handle = socket._handle;
  if (!handle || handle.reading) return;
  handle.reading = true;
  const status = handle.readStart();
  if (status < 0) socket.destroy(errnoError(status, 'read'));
}

/** @type {(socket: Socket) => void} A socket with the `onread` option bypasses Readable's flow control. */
function resumeReader(socket) {
  const reader = /** @type {BufferReader} */ (socket[kReader]);
  if (!reader.paused) return;
  reader.paused = false;
  nextTick(() => {
    if (reader.deliver(socket) && !socket.connecting) startReading(socket);
  });
}

/** @type {(socket: Socket, status: number, syscall: string, done: Done) => void} */
function awaitHandle(socket, status, syscall, done) {
  if (status === 0) done();
  else if (status < 0) done(errnoError(status, syscall));
  else socket[kWaiting] = { done, syscall, context: getAsyncContext() };
}

/** @type {(socket: Socket, syscall: string, status: number) => void} */
function finishWaiting(socket, syscall, status) {
  const waiting = socket[kWaiting];
  if (waiting?.syscall !== syscall) return;
  socket[kWaiting] = null;
  socket._unrefTimer();
  const outer = getAsyncContext();
  setAsyncContext(waiting.context);
  waiting.done(status < 0 ? errnoError(status, syscall) : null);
  setAsyncContext(outer);
}

/** @type {(socket: Socket, batch: boolean, data: Payload | Batch, encoding: string, done: Done) => void} */
function writeOnceConnected(socket, batch, data, encoding, done) {
  const onClose = () => done(ERR_SOCKET_CLOSED_BEFORE_CONNECTION());
  socket._pendingData = data;
  socket._pendingEncoding = encoding;
  socket.once('close', onClose).once('connect', () => {
    socket.removeListener('close', onClose);
    socket._pendingData = null;
    socket._pendingEncoding = '';
    socket._writeGeneric(batch, data, encoding, done);
  });
}

/** @type {(chunks: Batch) => number} */
const sizeOf = (chunks) => chunks.reduce((sum, { chunk, encoding }) => sum + Buffer.byteLength(chunk, encoding), 0);

/** @satisfies {ThisType<Socket>} */
const streamMethods = {
  /** @param {unknown[]} args */
  connect(...args) {
    return require('internal/net/connect').connectSocket(this, args);
  },

  /** @param {boolean} isPipe */
  [kCreateHandle](isPipe) {
    return isPipe ? new PipeHandle() : new TcpHandle();
  },

  /** @param {boolean} isPipe  Makes a new or a used socket ready to connect. */
  [kReopen](isPipe) {
    this[kEndedByPeer] = false;
    if (this.destroyed) this._handle = null;
    this._sockname = null;
    this._peername = null;
    if (this._handle) return;
    this._undestroy();
    this._handle = this[kCreateHandle](isPipe);
    this._handle.owner = this;
  },

  [kOnConnected]() {
    this.connecting = false;
    this._unrefTimer();
    applyOptions(this);
    this.emit('connect');
    this.emit('ready');
    if (!this.isPaused()) this.read(0);
  },

  /** @param {Uint8Array} chunk */
  [kOnRead](chunk) {
    if (this.destroyed) return;
    // Whoever has taken it from the pool by hand listens to it.
    if (this[kIsIdle] && this.listenerCount('data') + this.listenerCount('readable') === 0) return void this.destroy();
    this._unrefTimer();
    const wantsMore = this[kReader] === undefined ? this.push(chunk) : this[kReader].deliver(this, chunk);
    if (!wantsMore) this._handle?.readStop();
  },

  /** @param {number} status */
  [kOnEnd](status) {
    if (this.destroyed || this[kReader]?.holdsEnd(status)) return;
    if (status !== Status.EOF) return void this.destroy(errnoError(status, 'read'));
    this.push(null);
    this.read(0);
  },

  /** @param {number} status */
  [kOnDrain](status) {
    finishWaiting(this, 'write', status);
  },

  [kOnShutdown]() {
    finishWaiting(this, 'shutdown', 0);
  },

  _read() {
    if (this.connecting || !this._handle) this.once('connect', () => this._read());
    else if (!this[kReader]?.paused) startReading(this);
  },

  /** @param {number} [size] */
  read(size) {
    if (this[kReader] !== undefined && size !== 0) resumeReader(this);
    return Duplex.prototype.read.call(this, size);
  },

  pause() {
    if (this[kReader] !== undefined) {
      this[kReader].paused = true;
      if (this._handle?.reading) this._handle.readStop();
    }
    return Duplex.prototype.pause.call(this);
  },

  resume() {
    if (this[kReader] !== undefined) resumeReader(this);
    return Duplex.prototype.resume.call(this);
  },

  /** @type {(chunk: Payload, encoding?: string, done?: Done) => boolean} */
  write(chunk, encoding, done) {
    if (!this[kEndedByPeer] || !this.writableEnded) return Duplex.prototype.write.call(this, chunk, encoding, done);
    // The program did not end this socket, so "write after end" would mislead.
    const error = Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
    const callback = [encoding, done].find((argument) => typeof argument === 'function');
    if (callback) nextTick(callback, error);
    this.destroy(error);
    return false;
  },

  /** @type {(data: Payload, encoding: string, done: Done) => void} */
  _write(data, encoding, done) {
    this._writeGeneric(false, data, encoding, done);
  },

  /** @type {(chunks: Batch, done: Done) => void} */
  _writev(chunks, done) {
    this._writeGeneric(true, chunks, '', done);
  },

  /** @type {(batch: boolean, data: Payload | Batch, encoding: string, done: Done) => void} */
  _writeGeneric(batch, data, encoding, done) {
    if (this.connecting) return writeOnceConnected(this, batch, data, encoding, done);
    const handle = this._handle;
    if (!handle) return done(ERR_SOCKET_CLOSED());
    const status = batch
      ? handle.writev(/** @type {Batch} */ (data))
      : handle.write(/** @type {Payload} */ (data), encoding);
    this._unrefTimer();
    awaitHandle(this, status, 'write', done);
  },

  /** @param {Done} done */
  _final(done) {
    if (this.connecting) return void this.once('connect', () => this._final(done));
    const status = this._handle?.shutdown() ?? 0;
    awaitHandle(this, status === Status.ENOTCONN ? 0 : status, 'shutdown', done);
  },

  /** @type {(data?: Payload, encoding?: string, done?: (error?: unknown) => void) => Socket} */
  end(data, encoding, done) {
    Duplex.prototype.end.call(this, data, encoding, done);
    return this;
  },

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  },

  resetAndDestroy() {
    if (!this._handle) return this.destroy(ERR_SOCKET_CLOSED());
    if (!(this._handle instanceof TcpHandle)) throw ERR_INVALID_HANDLE_TYPE();
    if (this.connecting) return this.once('connect', this.resetAndDestroy);
    this._handle.discardOnClose();
    return this.destroy();
  },

  /** @type {(error: Error | null, done: Done) => void} */
  _destroy(error, done) {
    const handle = this._handle;
    this.connecting = false;
    stopTimers(this);
    if (handle) {
      handle.close(() => {
        // A layered handle does not report the requests that closing it has cancelled.
        if (this[kWaiting] !== null) finishWaiting(this, this[kWaiting].syscall, 0);
        this.emit('close', Boolean(error));
      });
      this[kClosedHandle] = handle;
      this._handle = null;
      this._sockname = null;
    }
    done(error);
    if (!handle) nextTick(() => this.emit('close'));
    this._server?.[kConnectionClosed]?.();
  },

  [Symbol.for('evpack.transfer')]() {
    return require('internal/net/transfer').packSocket(this);
  },

  get _connecting() {
    return this.connecting;
  },

  get pending() {
    return !this._handle || this.connecting;
  },

  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  },

  get bufferSize() {
    return this._handle ? this.writableLength : undefined;
  },

  get bytesRead() {
    return (this._handle ?? this[kClosedHandle])?.bytesRead ?? 0;
  },

  get _bytesDispatched() {
    return (this._handle ?? this[kClosedHandle])?.bytesWritten ?? 0;
  },

  get bytesWritten() {
    const buffered = this.writableBuffer;
    if (!buffered) return undefined;
    const data = this._pendingData ?? [];
    const pending = Array.isArray(data) ? data : [{ chunk: data, encoding: this._pendingEncoding }];
    return this._bytesDispatched + sizeOf(buffered) + sizeOf(pending);
  },
};

Object.setPrototypeOf(Socket, Duplex);
Object.setPrototypeOf(Socket.prototype, Duplex.prototype);
for (const methods of [streamMethods, optionMethods]) {
  Object.defineProperties(Socket.prototype, Object.getOwnPropertyDescriptors(methods));
}

module.exports = { Socket };
