'use strict';
// In a rehearsal: stands in for the event loop and the network, so that the start gets to its end.

const { standInForMachine } = require('internal/snapshot/stand_in_machine');
const { runPendingJobs } = require('internal/tasks');

const LOOPBACK = '127.0.0.1';
const EOF = -4095;
/** A timer that is due later than this is no part of the start. */
const LONGEST_WAIT_MS = 50;

/** What the loop would call back, in order. @type {Array<() => void>} */
const completions = [];
/** The same, for when there is nothing else to do. @type {Array<() => void>} */
const requests = [];

function standInForNetwork() {
  binding('tcp').localAddress = () => [LOOPBACK, 'IPv4', 1];
  binding('tcp').remoteAddress = binding('tcp').localAddress;
  /** @type {(socket: object, address: string, port: number, done: Function) => number} */
  binding('tcp').connect = (_socket, _address, _port, done) => {
    completions.push(() => done(0));
    return 0;
  };
  binding('handle').close = (/** @type {object} */ _handle, /** @type {Function | undefined} */ done) => {
    if (done) completions.push(() => done());
  };
  /** @type {(name: string, family: number, hints: number, done: (status: number, addresses: string[]) => void) => number} */
  binding('lookup').lookup = (_name, _family, _hints, done) => {
    completions.push(() => done(0, [LOOPBACK]));
    return 0;
  };
}

/** Each operation is done at once by its blocking form, which reads embedded files and fakes the rest. */
function standInForThreadPool() {
  /** @type {Record<string, Function>[]} */
  const [pooled, blocking] = [binding('fs_pooled'), binding('fs_blocking')];
  for (const name of Object.keys(pooled)) {
    pooled[name] = (/** @type {unknown[]} */ ...args) => {
      const done = /** @type {Function} */ (args.pop());
      try {
        const result = blocking[name](...args);
        completions.push(() => done(null, result));
      } catch (error) {
        completions.push(() => done(error));
      }
    };
  }
}

/** @typedef {{ _handle?: { dispatch?(event: number, value: unknown): void } | null }} Endpoint */
/** @typedef {Endpoint & { parser?: { parse(chunk: Uint8Array): void } }} Socket */

let hasListened = false;

/** @type {(socket: Socket, routes: string[]) => void} The last request ends the connection. */
function sendRequests(socket, routes) {
  const { END, SHUTDOWN } = require('internal/enums/stream_event');
  const send = (/** @type {string} */ route, /** @type {string} */ connection) => () => {
    const request = `GET ${route} HTTP/1.1\r\nHost: localhost\r\nAccept: */*\r\nConnection: ${connection}\r\n\r\n`;
    socket.parser?.parse(require('buffer').Buffer.from(request));
  };
  requests.unshift(
    ...routes.map((route, index) => send(route, index + 1 < routes.length ? 'keep-alive' : 'close')),
    () => socket._handle?.dispatch?.(SHUTDOWN, 0),
    () => socket._handle?.dispatch?.(END, EOF),
  );
}

/** A server has started when it has answered. @param {string[]} routes */
function standInForClients(routes) {
  const EventEmitter = require('events');
  const { emit } = EventEmitter.prototype;
  /** One connection each, because a request may never be answered here. @type {string[]} */
  let asking = [];
  /** @type {(this: Endpoint, ...args: unknown[]) => boolean} */
  EventEmitter.prototype.emit = function (...args) {
    if (args[0] === 'listening') {
      hasListened = true;
      for (const paths of [['/', '/'], ...routes.map((route) => [route])]) {
        requests.push(() => {
          asking = paths;
          this._handle?.dispatch?.(require('internal/enums/stream_event').CONNECTION, {});
        });
      }
    }
    if (args[0] === 'connection' && typeof args[1] === 'object' && args[1] !== null)
      sendRequests(args[1], asking.splice(0));
    return Reflect.apply(emit, this, args);
  };
}

/** Any property, call or `new` gives itself, and it is an empty list, an empty text and no promise. @type {object} */
const anything = new Proxy(function () {}, {
  get(_target, key) {
    if (key === Symbol.iterator) return () => [].values();
    if (key === Symbol.toPrimitive) return () => '';
    return key === 'then' || typeof key === 'symbol' ? undefined : anything;
  },
  apply: () => anything,
  construct: () => anything,
});

/** Resumes code that waits for what no stand-in gives. @param {(value: unknown) => void} continuation */
function answer(continuation) {
  completions.push(() => continuation(anything));
}

let now = 0;
let wakesAt = Number.POSITIVE_INFINITY;

function standInForClock() {
  binding('timers').now = () => now;
  binding('timers').wakeAfter = (/** @type {number} */ milliseconds) => {
    wakesAt = now + Math.max(milliseconds, 1);
  };
}

/** @type {(id: string, patch: () => void) => void} To load it now would keep the rehearsal from noting it. */
function whenLoaded(id, patch) {
  if ([...require.loader.loadedIds()].includes(id)) return patch();
  const { load } = require.loader;
  require.loader.load = (wanted) => {
    const loaded = load(wanted);
    if (wanted === id) patch();
    return loaded;
  };
}

/** @param {string[]} routes */
function standIn(routes) {
  standInForMachine();
  standInForNetwork();
  standInForThreadPool();
  binding('addons').load = () => anything;
  whenLoaded('events', () => standInForClients(routes));
  standInForClock();
}

/** One turn of the loop, but for immediates. False if there was nothing to do. @param {() => void} runTimers */
function turn(runTimers) {
  if (completions.length === 0 && wakesAt <= LONGEST_WAIT_MS) {
    now = wakesAt;
    wakesAt = Number.POSITIVE_INFINITY;
    completions.push(runTimers);
  }
  const due = completions.length > 0 ? completions.splice(0) : requests.splice(0, 1);
  for (const complete of due) {
    complete();
    runPendingJobs();
  }
  return due.length > 0;
}

module.exports = { answer, isWaiting: () => !hasListened, standIn, turn };
