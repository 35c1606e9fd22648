'use strict';

const { ERR_METHOD_NOT_IMPLEMENTED } = require('internal/errors');
const { nextTick } = require('internal/tasks');
const { Duplex } = require('internal/streams/duplex');
const { Stream, addMembers } = require('internal/streams/legacy');
const { SYNC } = require('internal/streams/side_state');

const { addListener } = Stream.prototype;

/** The callback of the write that waits for the readable side to be read. */
const kHeldWrite = Symbol('heldWrite');

/** @type {(options: any) => any} With no room on the readable side, the writable side has only what it is given. */
function sidesOf(options) {
  if ((options.highWaterMark ?? options.readableHighWaterMark) !== 0) return options;
  const writableHighWaterMark = options.writableHighWaterMark || 0;
  return { ...options, highWaterMark: null, readableHighWaterMark: 0, writableHighWaterMark };
}

/** @type {any} */
const Transform = function Transform(/** @type {any} */ options) {
  if (!(this instanceof Transform)) return Reflect.construct(Transform, [options]);
  Duplex.call(this, options ? sidesOf(options) : options);
  this._readableState.flags &= ~SYNC;
  this[kHeldWrite] = null;
  if (typeof options?.transform === 'function') this._transform = options.transform;
  if (typeof options?.flush === 'function') this._flush = options.flush;
  addListener.call(this, 'prefinish', flushAfterOwnFinal);
};
Object.setPrototypeOf(Transform.prototype, Duplex.prototype);
Object.setPrototypeOf(Transform, Duplex);

/** @type {(this: any, callback: (error?: unknown) => void) => void} */
function flushAndEnd(callback) {
  /** @type {(error?: unknown, last?: unknown) => void} */
  const onFlushed = (error, last) => {
    if (error) return callback(error);
    if (last !== undefined && last !== null) this.push(last);
    this.push(null);
    callback();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(onFlushed);
  else onFlushed();
}

/** @type {(this: any) => void} A stream that has its own _final() is still flushed. */
function flushAfterOwnFinal() {
  if (this._final !== flushAndEnd) flushAndEnd.call(this, (error) => error && this.destroy(error));
}

addMembers(Transform.prototype, {
  _final: flushAndEnd,

  /** @type {(chunk: any, encoding: string, callback: Function) => void} */
  _transform(_chunk, _encoding, _callback) {
    throw ERR_METHOD_NOT_IMPLEMENTED('_transform()');
  },

  /** @type {(chunk: any, encoding: string, callback: Function) => void} */
  _write(chunk, encoding, callback) {
    const output = this._readableState;
    const lengthBefore = output.length;
    this._transform(chunk, encoding, (/** @type {unknown} */ error, /** @type {unknown} */ result) => {
      if (error) return callback(error);
      if (result !== undefined && result !== null) this.push(result);
      const isFull = output.length !== lengthBefore && output.length >= output.highWaterMark;
      // After push(null), "end" gets its turn before the next write.
      if (output.ended) nextTick(callback);
      else if (isFull && !this._writableState.ended) this[kHeldWrite] = callback;
      else callback();
    });
  },

  _read() {
    const callback = this[kHeldWrite];
    if (!callback) return;
    this[kHeldWrite] = null;
    callback();
  },
});

/** @type {any} */
const PassThrough = function PassThrough(/** @type {any} */ options) {
  if (!(this instanceof PassThrough)) return Reflect.construct(PassThrough, [options]);
  Transform.call(this, options);
};
Object.setPrototypeOf(PassThrough.prototype, Transform.prototype);
Object.setPrototypeOf(PassThrough, Transform);

/** @type {(chunk: any, encoding: string, callback: Function) => void} */
PassThrough.prototype._transform = function _transform(chunk, _encoding, callback) {
  callback(null, chunk);
};

module.exports = { PassThrough, Transform };
