'use strict';
// In a rehearsal: stands in for servers, clients and child processes.

const LOOPBACK = '127.0.0.1';
const EOF = -4095;
/** An app may start another for each that ends. */
const MOST_ENDING_CHILDREN = 8;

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

/** They succeed, and print nothing. */
function standInForChildren() {
  /** @type {WeakMap<object, Function>} */
  const listeners = new WeakMap();
  let count = 0;
  binding('stream').attach = (/** @type {object} */ stream, /** @type {Function} */ listener) =>
    void listeners.set(stream, listener);
  binding('child_process').create = (/** @type {Function} */ onExit) => {
    if (++count <= MOST_ENDING_CHILDREN) completions.push(() => onExit(0, 0));
    return {};
  };
  /** @type {(child: object, place: number, pipe: object) => void} */
  binding('child_process').handOver = (_child, place, pipe) => {
    if (place > 0) completions.push(() => listeners.get(pipe)?.(require('internal/enums/stream_event').END, EOF));
  };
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

module.exports = {
  completions,
  hasListened: () => hasListened,
  requests,
  standInForChildren,
  standInForClients,
  standInForNetwork,
};
