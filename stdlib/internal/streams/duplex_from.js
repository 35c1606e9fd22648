'use strict';
// Duplex.from(): makes a Duplex of nearly anything.

const { AbortError, ERR_INVALID_ARG_TYPE, ERR_INVALID_RETURN_VALUE } = require('internal/errors');
const { nextTick } = require('internal/tasks');
const { destroyAny } = require('internal/streams/abort');
const { Bridge } = require('internal/streams/bridge');
const { Duplex } = require('internal/streams/duplex');
const { finished } = require('internal/streams/finished');
const { fromIterable, isThenable } = require('internal/streams/from');
const probes = require('internal/streams/probes');
const { Readable } = require('internal/streams/readable');
const { Writable } = require('internal/streams/writable');

const BODIES = [
  'Blob',
  'ReadableStream',
  'WritableStream',
  'Stream',
  'Iterable',
  'AsyncIterable',
  'Function',
  '{ readable, writable } pair',
  'Promise',
];

/** @type {(given: any, output: any) => any} Either stream may be missing. */
function join(given, output) {
  const input = given && typeof given.read !== 'function' ? Readable.wrap(given) : given;
  const readable = Boolean(probes.isReadable(input));
  const writable = Boolean(probes.isWritable(output));
  const modes = { readableObjectMode: input?.readableObjectMode, writableObjectMode: output?.writableObjectMode };
  const bridge = new Bridge({ ...modes, readable, writable }, (error) => {
    destroyAny(output, error);
    destroyAny(input, error);
    return readable || writable;
  });
  let open = Number(readable) + Number(writable);
  /** @param {unknown} error */
  const onSideDone = (error) => {
    if (error || --open === 0) bridge.close(error);
  };
  if (writable) {
    finished(output, input === output ? { readable: false } : {}, onSideDone);
    bridge.writeTo(output, output);
  }
  if (readable) {
    finished(input, input === output ? { writable: false } : {}, onSideDone);
    bridge.readFrom(input);
  }
  return bridge.duplex;
}

/** @type {(body: Function) => { result: any, sink: any }} Calls the function with the chunks that `sink` is given. */
function feed(body) {
  const controller = new (require('internal/web/abort').AbortController)();
  const { signal } = controller;
  /** @type {PromiseWithResolvers<{ chunk?: unknown, done?: boolean, callback: Function }>} */
  let slot = Promise.withResolvers();
  async function* chunks() {
    for (;;) {
      const { chunk, done, callback } = await slot.promise;
      slot = Promise.withResolvers();
      nextTick(callback);
      if (done) return;
      if (signal.aborted) throw new AbortError(undefined, { cause: signal.reason });
      yield chunk;
    }
  }
  const sink = {
    objectMode: true,
    /** @type {(chunk: unknown, encoding: string, callback: Function) => void} */
    write: (chunk, _encoding, callback) => slot.resolve({ chunk, callback }),
    /** @param {Function} callback */
    final: (callback) => slot.resolve({ done: true, callback }),
    /** @type {(error: unknown, callback: Function) => void} */
    destroy(error, callback) {
      controller.abort(error);
      slot.resolve({ done: true, callback() {} });
      callback(error);
    },
  };
  return { result: body(chunks(), { signal }), sink };
}

/** @type {(body: Function, name: string) => any} */
function fromFunction(body, name) {
  const { result, sink } = feed(body);
  if (result?._readableState && probes.hasWritableSide(result) && result._writableState) return result;
  if (probes.isIterable(result)) return fromIterable(Duplex, result, sink);
  if (!isThenable(result)) throw ERR_INVALID_RETURN_VALUE('Iterable, AsyncIterable or AsyncFunction', name, result);
  const settled = Promise.resolve(result).then((value) => {
    if (value !== undefined && value !== null) throw ERR_INVALID_RETURN_VALUE('nully', 'body', value);
  });
  /** @type {(callback: Function) => void} */
  const final = (callback) =>
    sink.final(() =>
      settled.then(
        () => nextTick(callback),
        (error) => nextTick(callback, error),
      ),
    );
  const duplex = new Duplex({ ...sink, readable: false, final });
  settled.catch((error) => destroyAny(duplex, error));
  return duplex;
}

/** @type {(promise: PromiseLike<unknown>) => any} */
function fromPromise(promise) {
  const duplex = new Duplex({ objectMode: true, writable: false, read() {} });
  promise.then(
    (value) => {
      if (value !== undefined && value !== null) duplex.push(value);
      duplex.push(null);
    },
    (error) => destroyAny(duplex, error),
  );
  return duplex;
}

/** @type {(body: any, name: string) => any} */
function toDuplex(body, name) {
  const canRead = probes.hasReadableSide(body);
  const canWrite = probes.hasWritableSide(body);
  if (body?._readableState && typeof body.pipe === 'function' && typeof body.write === 'function') return body;
  if (probes.isNodeStream(body)) return join(canRead ? body : undefined, canWrite && !canRead ? body : undefined);
  if (probes.isWebReadable(body)) return join(Readable.fromWeb(body), undefined);
  if (probes.isWebWritable(body)) return join(undefined, Writable.fromWeb(body));
  if (typeof body === 'function') return fromFunction(body, name);
  if (typeof body?.arrayBuffer === 'function' && body instanceof require('buffer').Blob) {
    return fromPromise(body.arrayBuffer());
  }
  if (probes.isIterable(body)) return fromIterable(Duplex, body, { objectMode: true, writable: false });
  if (probes.isWebReadable(body?.readable) && probes.isWebWritable(body.writable)) return Duplex.fromWeb(body);
  if (typeof body?.readable === 'object' || typeof body?.writable === 'object') {
    /** @type {(side: any, isReady: (side: any) => boolean) => any} */
    const prepare = (side, isReady) => (!side || isReady(side) ? side : toDuplex(side, name));
    return join(prepare(body.readable, probes.hasReadableSide), prepare(body.writable, probes.hasWritableSide));
  }
  if (isThenable(body)) return fromPromise(body);
  throw ERR_INVALID_ARG_TYPE(name, BODIES, body);
}

module.exports = { toDuplex };
