'use strict';
// What `socket._handle` and `server._handle` are: the JavaScript half of a stream in runtime/net/stream.h.
// Methods return libuv's status rather than throwing. Packages reach for some of them, so those keep Node's names.

const { asyncTracking, getAsyncContext, setAsyncContext } = require('internal/async_context');
const { UTF8, encodingId } = require('internal/buffer/encodings');
const { RawBuffer } = require('internal/buffer/memory');
const { ERR_INVALID_FD_TYPE } = require('internal/errors');
const { kOnDrain, kOnEnd, kOnRead, kOnShutdown } = require('internal/net/symbols');

/** @import { Address, ConnectRequest } from 'internal/net/types' */

const handles = binding('handle');
const pipes = binding('pipe');
const sockets = binding('socket');
const streams = binding('stream');
const tcp = binding('tcp');

const { DRAIN, END, READ, SHUTDOWN } = require('internal/enums/stream_event');

/** @type {(encoding?: string) => number} */
const toEncodingId = (encoding) =>
  encoding === 'buffer' || encoding === 'utf8' ? UTF8 : (encodingId(encoding) ?? UTF8);

/** @type {(chunks: Array<{ chunk: string | ArrayBufferView, encoding?: string }>) => Array<string | ArrayBufferView | number>} As runtime/net/js_chunks.h takes them. */
function flattenChunks(chunks) {
  const items = new Array(chunks.length * 2);
  for (let i = 0; i < chunks.length; i++) {
    items[i * 2] = chunks[i].chunk;
    items[i * 2 + 1] = toEncodingId(chunks[i].encoding);
  }
  return items;
}

/** @type {(result: number | [string, string, number], out: Partial<Address>) => number} */
function copyAddress(result, out) {
  if (typeof result === 'number') return result;
  out.address = result[0];
  out.family = result[1];
  out.port = result[2];
  return 0;
}

/** The part that every libuv handle has. */
class Handle {
  /**
   * @param {object & { handle?: Handle }} native
   * @param {string} asyncType  What async_hooks calls it.
   */
  constructor(native, asyncType) {
    this.native = native;
    // process._getActiveHandles() finds sockets through this.
    native.handle = this;
    /** @type {import('internal/net/types').HandleOwner | null} */
    this.owner = null;
    this.asyncToken = asyncTracking.observer?.init(asyncType, this);
    /** That of all its events, the last included. */
    this.asyncContext = getAsyncContext();
  }

  /** @returns {number} */
  get fd() {
    return sockets.fd(this.native);
  }

  /** @param {() => void} [done] */
  close(done) {
    const outer = getAsyncContext();
    setAsyncContext(this.asyncContext);
    handles.close(this.native, done);
    setAsyncContext(outer);
    if (this.asyncToken !== undefined) asyncTracking.observer?.destroy(this.asyncToken);
    this.asyncToken = undefined;
  }

  ref() {
    handles.ref(this.native);
  }

  unref() {
    handles.unref(this.native);
  }

  /** @returns {boolean} */
  hasRef() {
    return handles.hasRef(this.native);
  }

  /**
   * Binds a method that C++ will call, so that async_hooks sees the calls.
   * @param {Function} method
   * @returns {Function}
   */
  asCallback(method) {
    const token = this.asyncToken;
    if (token === undefined) return method.bind(this);
    return (/** @type {unknown[]} */ ...args) => {
      const observer = asyncTracking.observer;
      observer?.before(token);
      Reflect.apply(method, this, args);
      observer?.after(token);
    };
  }
}

class StreamHandle extends Handle {
  /**
   * @param {object} native
   * @param {string} [asyncType]
   */
  constructor(native, asyncType = 'JSSTREAM') {
    super(native, asyncType);
    this.reading = false;
    /** @type {((status: number, peer?: StreamHandle) => void) | null} */
    this.onconnection = null;
    streams.attach(native, this.asCallback(this.dispatch));
  }

  /**
   * @param {number} event
   * @param {number | object} value
   */
  dispatch(event, value) {
    if (event === READ) this.deliver(new RawBuffer(/** @type {ArrayBuffer} */ (value)));
    else if (event === END) this.owner?.[kOnEnd](/** @type {number} */ (value));
    else if (event === DRAIN) this.owner?.[kOnDrain]?.(/** @type {number} */ (value));
    else if (event === SHUTDOWN) this.owner?.[kOnShutdown]?.(/** @type {number} */ (value));
    else if (typeof value === 'number') this.onconnection?.(value);
    else this.onconnection?.(0, this.wrapPeer(value));
  }

  /** @type {(native: object) => StreamHandle} A peer has opened the connection, so it has no async context. */
  wrapPeer(native) {
    const listening = getAsyncContext();
    setAsyncContext(undefined);
    const peer = Reflect.construct(this.constructor, [false, native]);
    setAsyncContext(listening);
    return peer;
  }

  /** @param {Uint8Array} chunk */
  deliver(chunk) {
    this.owner?.[kOnRead](chunk);
  }

  /** @returns {number} */
  get bytesRead() {
    return streams.bytesRead(this.native);
  }

  /** @returns {number} */
  get bytesWritten() {
    return streams.bytesWritten(this.native);
  }

  /** @returns {number} */
  get writeQueueSize() {
    return streams.queuedSize(this.native);
  }

  /** @returns {number} A number that changes whenever bytes move. */
  get progress() {
    return streams.progress(this.native);
  }

  /** @returns {boolean} Whether the kernel holds input that the loop has yet to see. */
  hasUnreadInput() {
    return sockets.hasUnreadInput(this.native);
  }

  /** @returns {number} */
  readStart() {
    this.reading = true;
    return streams.readStart(this.native);
  }

  /** @returns {number} */
  readStop() {
    this.reading = false;
    return streams.readStop(this.native);
  }

  /**
   * @param {string | ArrayBufferView} data
   * @param {string} [encoding]
   * @returns {number} 0 if all has left, 1 if the owner will get kOnDrain, or an error.
   */
  write(data, encoding) {
    return streams.write(this.native, data, toEncodingId(encoding));
  }

  /**
   * @param {Array<{ chunk: string | ArrayBufferView, encoding?: string }>} chunks
   * @returns {number} As write().
   */
  writev(chunks) {
    return streams.write(this.native, flattenChunks(chunks), UTF8);
  }

  /** @returns {number} 0 if done, 1 if the owner will get kOnShutdown, or an error. */
  shutdown() {
    return streams.shutdown(this.native);
  }

  /** @type {(backlog: number) => number} */
  listen(backlog) {
    return sockets.listen(this.native, backlog);
  }

  /** @type {(blocking: boolean) => number} */
  setBlocking(blocking) {
    return sockets.setBlocking(this.native, blocking);
  }
}

class TcpHandle extends StreamHandle {
  /**
   * @param {boolean} [isServer]
   * @param {object} [native]
   */
  constructor(isServer = false, native = tcp.create(isServer)) {
    super(native, isServer ? 'TCPSERVERWRAP' : 'TCPWRAP');
  }

  /** @type {(fd: number) => number} */
  open(fd) {
    return tcp.open(this.native, fd);
  }

  /** @returns {number} A descriptor that outlives this handle, or an error. */
  duplicate() {
    return tcp.duplicate(this.native);
  }

  /** @type {(other: TcpHandle) => number} Takes over the connection of a handle that is about to be closed. */
  adopt(other) {
    return tcp.adopt(this.native, other.native);
  }

  /** @type {(ip: string, port: number, flags?: number) => number} The flags are those of bindFlags(). */
  bind(ip, port, flags = 0) {
    return tcp.bind(this.native, ip, port, flags);
  }

  /** @type {(request: ConnectRequest, ip: string, port: number) => number} */
  connect(request, ip, port) {
    return tcp.connect(this.native, ip, port, this.asCallback(request.oncomplete));
  }

  /** @type {(out: Partial<Address>) => number} */
  getsockname(out) {
    return copyAddress(tcp.localAddress(this.native), out);
  }

  /** @type {(out: Partial<Address>) => number} */
  getpeername(out) {
    return copyAddress(tcp.remoteAddress(this.native), out);
  }

  /** @type {(enabled: boolean) => number} */
  setNoDelay(enabled) {
    return tcp.setNoDelay(this.native, enabled);
  }

  /** @type {(enabled: boolean, delay: number, interval?: number, count?: number) => number} In seconds. */
  setKeepAlive(enabled, delay, interval = 1, count = 10) {
    return tcp.setKeepAlive(this.native, enabled, delay, interval, count);
  }

  /** @type {(value: number) => number} */
  setTypeOfService(value) {
    return tcp.setTypeOfService(this.native, value);
  }

  /** @returns {number} */
  getTypeOfService() {
    return tcp.typeOfService(this.native);
  }

  /** Makes close() send a reset. */
  discardOnClose() {
    tcp.discardOnClose(this.native);
  }
}

class PipeHandle extends StreamHandle {
  /**
   * @param {boolean} [ipc]  Whether handles can travel over it.
   * @param {object} [native]
   */
  constructor(ipc = false, native = pipes.create(ipc)) {
    super(native, 'PIPEWRAP');
    this.ipc = ipc;
  }

  /** @param {Uint8Array} chunk */
  deliver(chunk) {
    this.owner?.[kOnRead](chunk, this.ipc ? this.#receiveHandle() : undefined);
  }

  /** @returns {Handle | undefined} */
  #receiveHandle() {
    const type = pipes.pendingType(this.native);
    if (type === undefined) return undefined;
    const Class = type === 'udp' ? require('internal/dgram/handle').UdpHandle : type === 'tcp' ? TcpHandle : PipeHandle;
    const handle = new Class();
    if (pipes.receivePending(this.native, handle.native) === 0) return handle;
    handle.close();
    return undefined;
  }

  /** @type {(fd: number) => number} */
  open(fd) {
    return pipes.open(this.native, fd);
  }

  /** @type {(path: string) => number} */
  bind(path) {
    return pipes.bind(this.native, path);
  }

  /** @type {(request: ConnectRequest, path: string) => number} */
  connect(request, path) {
    return pipes.connect(this.native, path, this.asCallback(request.oncomplete));
  }

  /** @type {(readable: boolean, writable: boolean) => number} */
  openToAll(readable, writable) {
    return pipes.openToAll(this.native, readable, writable);
  }

  /** @type {(data: string | ArrayBufferView, passed: Handle) => number} As write(). */
  writeWithHandle(data, passed) {
    return sockets.writeWithHandle(this.native, data, passed.native);
  }
}

/** @type {(options: { ipv6Only?: boolean, reusePort?: boolean }) => number} */
const bindFlags = ({ ipv6Only, reusePort }) => (ipv6Only === true ? 1 : 0) | (reusePort === true ? 2 : 0);

/** @type {(fd: number, isServer?: boolean) => TcpHandle | PipeHandle} An unopened handle of the descriptor's kind. */
function handleForDescriptor(fd, isServer = false) {
  const kind = binding('core').descriptorKind(fd);
  if (kind === 'PIPE') return new PipeHandle();
  if (kind === 'TCP') return new TcpHandle(isServer);
  throw ERR_INVALID_FD_TYPE(kind);
}

module.exports = {
  Handle,
  PipeHandle,
  StreamHandle,
  TcpHandle,
  bindFlags,
  copyAddress,
  flattenChunks,
  handleForDescriptor,
  toEncodingId,
};
