'use strict';
// --secure-heap, and crypto.secureHeapUsed().

const { getOption } = require('internal/options');

const native = binding('crypto_secure_heap');

const total = () => Number(getOption('--secure-heap') ?? 0);
const min = () => Math.max(Number(getOption('--secure-heap-min') ?? 2), 2);

/** @param {number} size */
const isPowerOfTwo = (size) => size === size >>> 0 && (size & (size - 1)) === 0;

/** @returns {string[]} What is wrong with the options, if anything. */
function startSecureHeap() {
  if (total() < 2) return [];
  const wrong = Object.entries({ '--secure-heap': total(), '--secure-heap-min': min() })
    .filter(([, size]) => !isPowerOfTwo(size))
    .map(([option]) => `${option} must be a power of 2`);
  if (wrong.length === 0 && !native.start(total(), Math.min(min(), total())))
    process.emitWarning('The secure heap could not be locked into memory');
  return wrong;
}

function secureHeapUsed() {
  const used = native.used();
  if (used === undefined) return { total: 0, used: 0, utilization: Number.NaN, min: min() };
  return { total: total(), used, utilization: used / total(), min: min() };
}

module.exports = { secureHeapUsed, startSecureHeap };
