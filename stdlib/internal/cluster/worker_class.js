'use strict';
// cluster.Worker: the primary's view of a worker, and a worker's of itself.

const EventEmitter = require('events');

/** @type {(worker: any) => any} The module for the side that this process is on. */
const sideOf = (worker) => require(worker.process === process ? 'internal/cluster/worker' : 'internal/cluster/primary');

/** @type {any} */
const Worker = function Worker(options) {
  if (!(this instanceof Worker)) return Reflect.construct(Worker, [options]);
  /** @type {any} */
  const worker = this;
  EventEmitter.call(worker);
  worker.exitedAfterDisconnect = undefined;
  worker.state = options?.state || 'none';
  worker.id = options?.id | 0;
  if (!options?.process) return;
  worker.process = options.process;
  worker.process.on('error', (error) => worker.emit('error', error));
  worker.process.on('message', (message, handle) => worker.emit('message', message, handle));
};
Object.setPrototypeOf(Worker, EventEmitter);
Object.setPrototypeOf(Worker.prototype, EventEmitter.prototype);

/** @type {ThisType<any> & Record<string, Function>} */
const methods = {
  /** @param {unknown[]} args */
  send(...args) {
    return this.process.send(...args);
  },
  isConnected() {
    return this.process.connected;
  },
  isDead() {
    return (this.process.exitCode ?? this.process.signalCode ?? undefined) !== undefined;
  },
  disconnect() {
    sideOf(this).disconnect(this);
    return this;
  },
  /** @param {string | number} [signal] */
  destroy(signal) {
    sideOf(this).destroy(this, signal);
  },
  /** @param {string | number} [signal] */
  kill(signal) {
    this.destroy(signal);
  },
};
Object.assign(Worker.prototype, methods);

module.exports = { Worker };
