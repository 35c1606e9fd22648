const { execFile, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { promisify } = require('node:util');
const { over, records, sized } = require('../inputs.js');

const COUNTS = { small: 1, large: 1000 };
const ECHO =
  "const { parentPort } = require('node:worker_threads'); parentPort.on('message', (m) => parentPort.postMessage(m));";
const startWorker = (code) => new (require('node:worker_threads').Worker)(code, { eval: true });

function echoing(count, defer) {
  const worker = startWorker(ECHO);
  const message = records(count);
  defer(() => worker.terminate());
  return () => {
    worker.postMessage(message);
    return once(worker, 'message');
  };
}

module.exports = {
  spawnSync: () => () => spawnSync('/bin/true'),
  execFile: () => () => promisify(execFile)('/bin/echo', ['hello']),
  'start a worker': () => () => once(startWorker(''), 'exit'),
  ...sized('worker echo', echoing, COUNTS),
  ...over('structuredClone', records, (input) => structuredClone(input), COUNTS),
};
