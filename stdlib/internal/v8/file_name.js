'use strict';

const { thread } = require('internal/worker/thread');

let count = 0;

/** @type {(prefix: string, extension: string) => string} Such as "Heap.20260131.235959.1234.0.001.heapsnapshot". */
function diagnosticFileName(prefix, extension) {
  const now = new Date();
  /** @param {number[]} numbers */
  const digits = (...numbers) => numbers.map((number) => `${number}`.padStart(2, '0')).join('');
  const date = digits(now.getFullYear(), now.getMonth() + 1, now.getDate());
  const time = digits(now.getHours(), now.getMinutes(), now.getSeconds());
  return [prefix, date, time, process.pid, thread.threadId, `${++count}`.padStart(3, '0'), extension].join('.');
}

module.exports = { diagnosticFileName };
