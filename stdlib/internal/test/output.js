'use strict';
// A run's reports are printed once the tests that are ready have run, so what those print comes first, as in Node.

const { beforeLeaving } = require('internal/process/last_steps');

/** @type {Array<() => void>} */
const waiting = [];
let isExitWatched = false;
let holds = 0;

function printWaiting() {
  for (const print of waiting.splice(0)) print();
}

/** @param {() => void} print */
function printSoon(print) {
  if (waiting.push(print) > 1) return;
  if (!isExitWatched) beforeLeaving(printWaiting);
  isExitWatched = true;
  printAfterJobs();
}

function printAfterJobs() {
  Promise.resolve().then(() => process.nextTick(() => holds === 0 && printWaiting()));
}

/** Nothing is printed until the result is called. */
function holdOutput() {
  holds++;
  return () => {
    holds--;
    printAfterJobs();
  };
}

module.exports = { holdOutput, printSoon };
