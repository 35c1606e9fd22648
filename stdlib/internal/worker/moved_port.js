'use strict';
// moveMessagePortToContext(): a port whose methods, messages and errors belong to a context of node:vm.

const { codedError } = require('internal/errors');
const { clone, kLink } = require('internal/worker/clone');
const { MessagePort } = require('internal/worker/port');

const vm = require('vm');

/** @import { Port } from 'internal/worker/types' */

/** @typedef {'postMessage' | 'start' | 'close' | 'ref' | 'unref' | 'hasRef'} Method */

/** Run in the context. Its port has no events, only `onmessage` and `onmessageerror`. */
const CLASSES_SOURCE = `(forward) => {
  class DOMException extends Error {}
  class MessagePort {
    postMessage(value, transferList) { forward(this, 'postMessage', value, transferList); }
    start() { forward(this, 'start'); }
    close() { forward(this, 'close'); }
    ref() { forward(this, 'ref'); }
    unref() { forward(this, 'unref'); }
    hasRef() { return forward(this, 'hasRef'); }
  }
  return { __proto__: null, DOMException, MessagePort, globalThis };
}`;

/** The port of the main context that stands behind each moved one. @type {WeakMap<object, Port>} */
const originals = new WeakMap();
/** By sandbox. @type {WeakMap<object, Realm>} */
const realms = new WeakMap();

/** @param {unknown} value  What cloning goes into. */
function partsOf(value) {
  if (value instanceof Map) return [...value].flat();
  if (value instanceof Set) return [...value];
  return ArrayBuffer.isView(value) ? [value.buffer] : [];
}

class Realm {
  #classes;

  /** @param {object} sandbox */
  constructor(sandbox) {
    this.#classes = /** @type {Function} */ (vm.runInContext(CLASSES_SOURCE, sandbox))(
      (/** @type {object} */ port, /** @type {Method} */ method, /** @type {unknown[]} */ ...args) =>
        this.#forward(port, method, args),
    );
  }

  /** @type {(original: Port) => object} */
  wrap(original) {
    const port = new this.#classes.MessagePort();
    originals.set(port, original);
    for (const type of ['message', 'messageerror']) {
      original.addEventListener(type, (/** @type {{ data: unknown, ports: Port[] }} */ { data, ports }) => {
        const event = this.#eventOf(type, data, ports);
        port[`on${event.type}`]?.(Object.assign(event, { target: port }));
      });
    }
    original[kLink].setReceiving(false);
    original.unref();
    return port;
  }

  /** @type {(type: string, data: unknown, ports: Port[]) => { type: string }} */
  #eventOf(type, data, ports) {
    try {
      return this.#adopt({ data, type, ports: [...ports] }, new Map());
    } catch (error) {
      return this.#adopt({ data: error, type: 'messageerror', ports: [] }, new Map());
    }
  }

  /** @type {(port: object, method: Method, args: unknown[]) => unknown} */
  #forward(port, method, [value, transfer]) {
    const original = /** @type {Port} */ (originals.get(port));
    if (method === 'start') original.ref();
    try {
      return method === 'postMessage' ? original.postMessage(value, transfer) : original[method]();
    } catch (thrown) {
      const error = /** @type {CodedError} */ (thrown);
      if (error?.name !== 'DataCloneError') throw error;
      throw Object.assign(new this.#classes.DOMException(error.message), { name: error.name, code: error.code });
    }
  }

  /** @type {(value: any, seen: Map<object, object>) => any} Nothing else holds a message, so it is changed in place. */
  #adopt(value, seen) {
    if (Object(value) !== value || seen.has(value)) return seen.get(value) ?? value;
    seen.set(value, value instanceof MessagePort ? this.wrap(value) : value);
    const { name } = Object.getPrototypeOf(value).constructor;
    const Class = this.#classes.globalThis[name];
    if (value instanceof MessagePort) return seen.get(value);
    if (typeof Class !== 'function') {
      throw codedError('ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE', Error, `A ${name} cannot exist in the port's context`);
    }
    for (const part of partsOf(value)) this.#adopt(part, seen);
    const keys = ArrayBuffer.isView(value) || value instanceof String ? [] : Object.keys(value);
    for (const key of keys) Object.defineProperty(value, key, { value: this.#adopt(value[key], seen) });
    return Object.setPrototypeOf(value, Class.prototype);
  }
}

/** @type {(port: Port, sandbox: object) => object} The port that is given can no longer be used. */
function moveMessagePortToContext(port, sandbox) {
  if (!(port instanceof MessagePort))
    throw codedError('ERR_INVALID_ARG_TYPE', TypeError, 'The "port" argument must be a MessagePort instance');
  if (!port[kLink].isOpen) throw codedError('ERR_CLOSED_MESSAGE_PORT', Error, 'Cannot send data on closed MessagePort');
  if (Object(sandbox) !== sandbox || !vm.isContext(sandbox))
    throw codedError('ERR_INVALID_ARG_TYPE', TypeError, 'Invalid context argument');
  if (!realms.has(sandbox)) realms.set(sandbox, new Realm(sandbox));
  return /** @type {Realm} */ (realms.get(sandbox)).wrap(clone(port, [port]));
}

module.exports = { moveMessagePortToContext };
