const { AsyncLocalStorage } = require('node:async_hooks');
const { EventEmitter } = require('node:events');
const { sized } = require('../inputs.js');

const listener = () => {};

/** Schedules 1000 callbacks, and resolves when they have all run. */
const burst = (schedule) => () => () =>
  new Promise((resolve) => {
    let left = 1000;
    for (let i = 0; i < 1000; i++) schedule(() => --left === 0 && resolve());
  });

function emitting(listeners) {
  const emitter = new EventEmitter();
  let total = 0;
  for (let i = 0; i < listeners; i++) emitter.on('data', (n) => (total += n & 1));
  return (i) => emitter.emit('data', i) && total;
}

module.exports = {
  ...sized('emit', emitting, { '1 listener': 1, '5 listeners': 5 }),
  'new, once and emit': () => () => new EventEmitter().once('data', listener).emit('data'),
  dispatchEvent() {
    const target = new EventTarget();
    target.addEventListener('data', listener);
    return () => target.dispatchEvent(new Event('data'));
  },
  AbortController: () => () => new AbortController().abort('stop'),
  'setTimeout and clear': () => () => clearTimeout(setTimeout(listener, 1000)),
  '1000 immediates': burst((callback) => setImmediate(callback)),
  '1000 ticks': burst((callback) => process.nextTick(callback)),
  '1000 microtasks': burst((callback) => queueMicrotask(callback)),
  'one turn of the loop': () => () => new Promise(setImmediate),
  'Promise.all of 100': () => () => Promise.all(Array.from({ length: 100 }, async (_, i) => i)),
  AsyncLocalStorage() {
    const storage = new AsyncLocalStorage();
    return (i) => storage.run(i, () => Promise.resolve().then(() => storage.getStore()));
  },
};
