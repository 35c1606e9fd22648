// Counts the primes below a limit. Each worker takes the next range as soon as it is free.
const os = require('node:os');
const path = require('node:path');

const RANGE = 100_000;
const limit = Number(process.argv[2] ?? 5_000_000);

let next = 0;
let primes = 0;
let busy = os.availableParallelism();

function assign(worker) {
  if (next < limit) {
    worker.postMessage({ from: next, to: Math.min(next + RANGE, limit) });
    next += RANGE;
    return;
  }
  worker.terminate();
  if (--busy === 0) puts(`${primes} primes below ${limit}`);
}

const workers = Array.from({ length: busy }, () => new Worker(path.join(__dirname, 'primes.js')));
for (const worker of workers) {
  worker.onmessage = (event) => {
    primes += event.data;
    assign(worker);
  };
  assign(worker);
}
