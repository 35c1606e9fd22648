'use strict';
// EventEmitter. It is in every snapshot, so all but its methods load on first use.
// Packages read `_events`: a name maps to one listener, or to an array of several.

const { ERR_INVALID_ARG_TYPE } = require('internal/errors');
const { defineLazy } = require('internal/launch');
const { validateBoolean, validateNumber } = require('internal/validators');

/** @typedef {string | symbol} Name */
/** @typedef {Function & { listener?: Function }} Listener */

const kCapture = Symbol('kCapture');
const kShapeMode = Symbol('shapeMode');
const errorMonitor = Symbol('events.errorMonitor');
const reports = () => require('internal/events/reports');

/** A list up to this long is copied when it changes, so that emit() need not copy it. Longer ones work the other way. */
const SHORT_LIST = 16;

let defaultMaxListeners = 10;

/**
 * A function, not a class: much code inherits from it with EventEmitter.call(this).
 * @type {any}
 */
const EventEmitter = function EventEmitter(/** @type {{ captureRejections?: boolean }} */ options) {
  EventEmitter.init.call(this, options);
};
const { prototype } = EventEmitter;

/** @param {unknown} listener */
function checkListener(listener) {
  if (typeof listener !== 'function') throw ERR_INVALID_ARG_TYPE('listener', 'Function', listener);
}

/** @type {(emitter: any) => number} */
const limitOf = (emitter) => emitter._maxListeners ?? defaultMaxListeners;

/** @type {(listener: Listener) => Function} */
const unwrap = (listener) => listener.listener ?? listener;

/** @type {(events: any, name: Name) => any} The name's list, safe to change. */
function editableList(events, name) {
  const list = events[name];
  if (list.length > SHORT_LIST) return list;
  const copy = list.slice();
  if (list.warned) copy.warned = true;
  events[name] = copy;
  return copy;
}

/** @param {any} emitter */
function clearEvents(emitter) {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

/**
 * @param {any} emitter
 * @param {Name} name
 * @param {Listener} listener
 * @param {boolean} first
 */
function insert(emitter, name, listener, first) {
  checkListener(listener);
  if (emitter._events === undefined) clearEvents(emitter);
  else if (emitter._events.newListener !== undefined) emitter.emit('newListener', name, unwrap(listener));

  const events = emitter._events;
  let present = events[name];
  if (present === undefined) {
    events[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof present === 'function') {
    present = events[name] = first ? [listener, present] : [present, listener];
  } else {
    present = editableList(events, name);
    if (first) present.unshift(listener);
    else present.push(listener);
  }

  const limit = limitOf(emitter);
  if (present.length > limit && limit > 0 && !present.warned) {
    present.warned = true;
    reports().warnOfLeak(emitter, name, present.length, limit);
  }
  return emitter;
}

/**
 * @param {any} emitter
 * @param {Name} name
 * @param {Function} listener
 */
function wrapOnce(emitter, name, listener) {
  checkListener(listener);
  let fired = false;
  function onceWrapper() {
    if (fired) return;
    fired = true;
    emitter.removeListener(name, onceWrapper);
    return listener.apply(emitter, arguments);
  }
  onceWrapper.listener = listener;
  return onceWrapper;
}

/**
 * Drops a name that has no listener left. A table with a fixed shape keeps the key, and so stays fast.
 * @param {any} emitter
 * @param {Name} name
 */
function forget(emitter, name) {
  emitter._eventsCount--;
  if (emitter[kShapeMode]) emitter._events[name] = undefined;
  else delete emitter._events[name];
}

/** @type {(emitter: any, name: Name) => Listener[]} */
function copyListeners(emitter, name) {
  const present = emitter._events?.[name];
  if (present === undefined) return [];
  return typeof present === 'function' ? [present] : present.slice();
}

prototype._events = undefined;
prototype._eventsCount = 0;
prototype._maxListeners = undefined;
Object.defineProperty(prototype, kCapture, { value: false, writable: true });

/** @param {number} limit */
prototype.setMaxListeners = function setMaxListeners(limit) {
  validateNumber(limit, 'setMaxListeners', 0);
  this._maxListeners = limit;
  return this;
};

prototype.getMaxListeners = function getMaxListeners() {
  return limitOf(this);
};

/** @type {(name: Name, ...args: unknown[]) => boolean} */
prototype.emit = function emit(name, ...args) {
  const events = this._events;
  if (name === 'error') {
    if (events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
    if (events?.error === undefined) throw reports().unheardError(this, args[0], emit);
  }
  if (events === undefined) return false;
  // By far the commonest event gets a look-up of its own, which V8 can specialise.
  const present = name === 'data' ? events.data : events[name];
  if (present === undefined) return false;

  if (typeof present === 'function') {
    const result = present.apply(this, args);
    if (result !== undefined && this[kCapture]) reports().captureRejection(this, result, name, args, kCapture);
    return true;
  }
  const listeners = present.length > SHORT_LIST ? present.slice() : present;
  for (let i = 0; i < listeners.length; i++) {
    const result = listeners[i].apply(this, args);
    if (result !== undefined && this[kCapture]) reports().captureRejection(this, result, name, args, kCapture);
  }
  return true;
};

/** @type {(name: Name, listener: Listener) => any} */
prototype.addListener = function addListener(name, listener) {
  return insert(this, name, listener, false);
};
prototype.on = prototype.addListener;

/** @type {(name: Name, listener: Listener) => any} */
prototype.prependListener = function prependListener(name, listener) {
  return insert(this, name, listener, true);
};

/** @type {(name: Name, listener: Listener) => any} */
prototype.once = function once(name, listener) {
  this.on(name, wrapOnce(this, name, listener));
  return this;
};

/** @type {(name: Name, listener: Listener) => any} */
prototype.prependOnceListener = function prependOnceListener(name, listener) {
  this.prependListener(name, wrapOnce(this, name, listener));
  return this;
};

/** @type {(name: Name, listener: Listener) => any} */
prototype.removeListener = function removeListener(name, listener) {
  checkListener(listener);
  const events = this._events;
  const present = events?.[name];
  if (present === undefined) return this;

  let removed = listener;
  if (typeof present === 'function') {
    if (present !== listener && present.listener !== listener) return this;
    removed = unwrap(present);
    forget(this, name);
  } else {
    let index = present.length - 1;
    while (index >= 0 && present[index] !== listener && present[index].listener !== listener) index--;
    if (index < 0) return this;
    if (present.length === 2) {
      events[name] = present[1 - index];
    } else {
      const list = editableList(events, name);
      for (; index + 1 < list.length; index++) list[index] = list[index + 1];
      list.pop();
    }
  }
  if (events.removeListener !== undefined) this.emit('removeListener', name, removed);
  return this;
};
prototype.off = prototype.removeListener;

/** @param {Name} [name] */
prototype.removeAllListeners = function removeAllListeners(name) {
  const events = this._events;
  if (events === undefined) return this;
  const isObserved = events.removeListener !== undefined;

  if (arguments.length === 0) {
    if (isObserved) {
      for (const each of Reflect.ownKeys(events)) if (each !== 'removeListener') this.removeAllListeners(each);
      this.removeAllListeners('removeListener');
    }
    clearEvents(this);
    this[kShapeMode] = false;
  } else if (isObserved) {
    for (const listener of copyListeners(this, name).reverse()) this.removeListener(name, listener);
  } else if (events[name] !== undefined) {
    forget(this, name);
  }
  return this;
};

/** @param {Name} name */
prototype.listeners = function listeners(name) {
  return copyListeners(this, name).map(unwrap);
};

/** @param {Name} name */
prototype.rawListeners = function rawListeners(name) {
  return copyListeners(this, name);
};

/** @type {(name: Name, listener?: Function) => number} */
prototype.listenerCount = function listenerCount(name, listener) {
  const present = this._events?.[name];
  if (present === undefined) return 0;
  if (listener === undefined || listener === null) return typeof present === 'function' ? 1 : present.length;
  return copyListeners(this, name).filter((each) => each === listener || each.listener === listener).length;
};

prototype.eventNames = function eventNames() {
  const events = this._events;
  return this._eventsCount > 0 ? Reflect.ownKeys(events).filter((name) => events[name] !== undefined) : [];
};

/**
 * A subclass may set `_events` first, to a literal that names its usual events with undefined values.
 * @param {{ captureRejections?: boolean }} [options]
 */
EventEmitter.init = function init(options) {
  const inherits = this._events === undefined || this._events === Object.getPrototypeOf(this)._events;
  if (inherits) clearEvents(this);
  this._maxListeners ||= undefined;
  this[kShapeMode] = !inherits;
  if (options?.captureRejections) validateBoolean(options.captureRejections, 'options.captureRejections');
  this[kCapture] = options?.captureRejections || prototype[kCapture];
};

EventEmitter.EventEmitter = EventEmitter;
EventEmitter.usingDomains = false;
EventEmitter.captureRejectionSymbol = Symbol.for('nodejs.rejection');
EventEmitter.errorMonitor = errorMonitor;

Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => prototype[kCapture],
    set(value) {
      validateBoolean(value, 'EventEmitter.captureRejections');
      prototype[kCapture] = value;
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(value) {
      validateNumber(value, 'defaultMaxListeners', 0);
      defaultMaxListeners = value;
    },
  },
});

// Plain functions, because `import { once } from 'events'` reads every export.
const helpers = () => require('internal/events/helpers');
/** @type {Record<string, (...args: any[]) => any>} */
const statics = {
  addAbortListener: (signal, listener) => helpers().addAbortListener(signal, listener),
  once: (emitter, name, options) => helpers().once(emitter, name, options),
  on: (emitter, name, options) => require('internal/events/iterate').on(emitter, name, options),
  getEventListeners: (emitter, name) => helpers().getEventListeners(emitter, name),
  getMaxListeners: (emitter) => helpers().getMaxListeners(emitter),
  listenerCount: (emitter, name) => helpers().listenerCount(emitter, name),
  setMaxListeners: (limit, ...emitters) => helpers().setMaxListeners(limit, emitters),
};
Object.assign(EventEmitter, statics);
defineLazy(EventEmitter, 'EventEmitterAsyncResource', () => require('internal/events/async_resource'));

module.exports = EventEmitter;
