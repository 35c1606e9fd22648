'use strict';
// Domains. The active one travels in the async context, and a callback starts with only that one on the stack.

const EventEmitter = require('events');
const { dropFrame, findFrame, findFrameIn, setFrame } = require('internal/async_hooks/frames');
const { unhandledError } = require('internal/events/reports');

const FRAME_KEY = {};

/** The entered domains, outermost first. @type {Domain[]} */
let stack = [];
/** The frame that `stack` goes with. Any other frame means that another callback has begun. @type {unknown} */
let stackFrame;
let isResetQueued = false;
/** What process.domain is outside any domain. Programs can tell the two apart. @type {null | undefined} */
let noDomain = null;

/** @typedef {{ domain: Domain }} DomainFrame */

/** @returns {Domain | undefined} */
const activeDomain = () => /** @type {{ value: DomainFrame } | undefined} */ (findFrame(FRAME_KEY))?.value.domain;

function currentStack() {
  const frame = /** @type {DomainFrame | undefined} */ (findFrame(FRAME_KEY)?.value);
  if (frame === undefined) return [];
  return frame === stackFrame ? stack : [frame.domain];
}

function forgetStack() {
  isResetQueued = false;
  stackFrame = undefined;
}

/** @type {(next: Domain[], otherwise?: null) => void} */
function setStack(next, otherwise = undefined) {
  stack = next;
  noDomain = otherwise;
  if (next.length === 0) {
    dropFrame(FRAME_KEY);
    return;
  }
  stackFrame = { domain: next.at(-1) };
  setFrame(FRAME_KEY, stackFrame);
  if (!isResetQueued) process.nextTick(forgetStack);
  isResetQueued = true;
}

/** @type {(domain: Domain | undefined, otherwise?: null) => void} Its 'error' listeners run outside it, so that they cannot loop. */
function stepOutOf(domain, otherwise = undefined) {
  const entered = currentStack();
  setStack(entered.slice(0, entered.findLastIndex((each) => each !== domain) + 1), otherwise);
}

/** @type {(object: object, domain: Domain | null) => void} */
function setDomainOf(object, domain) {
  Object.defineProperty(object, 'domain', { value: domain, enumerable: false, writable: true, configurable: true });
}

/** @type {(error: any, domain: Domain, details: object) => void} */
function annotate(error, domain, details) {
  if (Object(error) !== error || !Object.isExtensible(error)) return;
  setDomainOf(error, domain);
  Object.assign(error, details);
}

/** @type {(error: unknown) => boolean} Offers an uncaught error to the active domain. */
function capture(error) {
  const domain = activeDomain();
  if (domain === undefined) return false;
  try {
    annotate(error, domain, { domainThrown: true });
    stepOutOf(domain);
    if (domain.listenerCount('error') === 0) return capture(error);
    domain.emit('error', error);
    return true;
  } catch (second) {
    if (!capture(second)) throw second;
    return true;
  } finally {
    setStack([], null);
  }
}

/** @typedef {{ domain?: (Domain & Member) | null, _onTimeout?: unknown }} Member  An emitter, a timer or a domain. */

class Domain extends EventEmitter {
  /** @type {Member[]} */
  members = [];

  enter() {
    setStack([...currentStack(), this]);
  }

  exit() {
    const entered = currentStack();
    if (entered.includes(this)) setStack(entered.slice(0, entered.lastIndexOf(this)));
  }

  /** @param {Member} member  An emitter or a timer. */
  add(member) {
    if (member.domain === this) return;
    member.domain?.remove(member);
    // Domains that held each other would pass an error round for ever.
    for (let outer = /** @type {Member} */ (this).domain; outer; outer = outer.domain) if (outer === member) return;
    setDomainOf(member, this);
    this.members.push(member);
    const { _onTimeout: callback } = member;
    if (typeof callback !== 'function') return;
    member._onTimeout = function (/** @type {unknown[]} */ ...args) {
      return runIn(member.domain, callback, this, args);
    };
  }

  /** @param {Member} member */
  remove(member) {
    member.domain = null;
    this.members = this.members.filter((each) => each !== member);
  }

  /** @type {(action: Function, ...args: unknown[]) => unknown} */
  run(action, ...args) {
    return runIn(this, action, this, args);
  }

  /** @param {Function} callback */
  bind(callback) {
    const domain = this;
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    function runBound(...args) {
      return runIn(domain, callback, this, args);
    }
    setDomainOf(runBound, domain);
    return runBound;
  }

  /** @param {Function} callback  Is called without its first argument, unless that is an error. */
  intercept(callback) {
    const domain = this;
    return /** @this {unknown} */ function runIntercepted(
      /** @type {unknown} */ error,
      /** @type {unknown[]} */ ...args
    ) {
      if (!(error instanceof Error)) return runIn(domain, callback, this, args);
      annotate(error, domain, { domainBound: callback, domainThrown: false });
      domain.emit('error', error);
    };
  }
}

/** @type {(domain: Domain | null | undefined, action: Function, receiver: unknown, args: unknown[]) => unknown} */
function runIn(domain, action, receiver, args) {
  domain?.enter();
  // No `finally`: the domain has to be active still when what was thrown goes uncaught.
  const result = Reflect.apply(action, receiver, args);
  domain?.exit();
  return result;
}

/** @type {(emitter: Emitter & { domain: Domain }, thrown: unknown) => void} An emitter's unheard error goes to its domain. */
function forwardError(emitter, thrown) {
  const { domain } = emitter;
  const error = thrown || unhandledError(thrown);
  annotate(error, domain, { domainEmitter: emitter, domainThrown: false });
  const entered = currentStack();
  stepOutOf(activeDomain(), null);
  domain.emit('error', error);
  setStack(entered);
}

const active = {
  enumerable: true,
  get: () => activeDomain() ?? noDomain,
  set: (/** @type {Domain} */ domain) => setStack(domain ? [domain] : [], null),
};

require('internal/launch').onFirstRequire('domain', () => {
  const { init, prototype } = EventEmitter;
  const { emit } = prototype;

  EventEmitter.usingDomains = true;
  EventEmitter.init = function (/** @type {object} */ options) {
    setDomainOf(this, this instanceof Domain ? null : (activeDomain() ?? null));
    return init.call(this, options);
  };
  /** @type {(this: Emitter & { domain?: unknown }, ...args: unknown[]) => unknown} */
  prototype.emit = function (...args) {
    const isError = args[0] === 'error';
    if (!(this.domain instanceof Domain) || this === process || (isError && this.listenerCount('error') > 0)) {
      return Reflect.apply(emit, this, args);
    }
    if (!isError) return runIn(this.domain, emit, this, args);
    forwardError(/** @type {Emitter & { domain: Domain }} */ (this), args[1]);
    return false;
  };

  const { AsyncResource, contextOf } = require('internal/async_hooks/resource');
  Object.defineProperty(AsyncResource.prototype, 'domain', {
    configurable: true,
    get() {
      return /** @type {DomainFrame | undefined} */ (findFrameIn(contextOf(this), FRAME_KEY)?.value)?.domain;
    },
    set(domain) {
      setDomainOf(this, domain);
    },
  });

  Object.defineProperty(process, 'domain', active);
  require('internal/process/uncaught').addUncaughtExceptionCaptureCallback(capture);
});

const create = () => new Domain();

module.exports = { Domain, create, createDomain: create };
Object.defineProperties(module.exports, { active, _stack: { enumerable: true, get: currentStack } });
