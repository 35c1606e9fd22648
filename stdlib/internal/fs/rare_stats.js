'use strict';
// BigIntStats, StatFs, and times as Temporal instants.

const { TIMES, deferTimes, fields, statsMethods } = require('internal/fs/stats');

const COUNTS = ['dev', 'mode', 'nlink', 'uid', 'gid', 'rdev', 'blksize', 'ino', 'size', 'blocks'];
const FILE_SYSTEM = ['type', 'bsize', 'frsize', 'blocks', 'bfree', 'bavail', 'files', 'ffree'];
const counts = new BigUint64Array(fields.buffer, 0, COUNTS.length);
const times = new BigInt64Array(fields.buffer, counts.byteLength);

class BigIntStats {}
Object.setPrototypeOf(BigIntStats.prototype, statsMethods);

class StatFs {}

/** @param {boolean | undefined} found */
function takeBigIntStats(found) {
  if (!found) return undefined;
  const stats = new BigIntStats();
  for (const [i, name] of COUNTS.entries()) stats[name] = counts[i];
  for (const [i, time] of TIMES.entries()) stats[`${time}Ms`] = times[2 * i] * 1000n + times[2 * i + 1] / 1000000n;
  for (const [i, time] of TIMES.entries()) stats[`${time}Ns`] = times[2 * i] * 1000000000n + times[2 * i + 1];
  if (times[1] < 0n) {
    deferTimes(stats, 'Ms', (seconds) => BigInt(seconds) * 1000n);
    deferTimes(stats, 'Ns', (seconds) => BigInt(seconds) * 1000000000n);
  }
  return stats;
}

/** @type {(values: string[], asBigint: boolean) => object} */
function toStatFs(values, asBigint) {
  const stats = new StatFs();
  for (const [i, name] of FILE_SYSTEM.entries()) stats[name] = asBigint ? BigInt(values[i]) : Number(values[i]);
  return stats;
}

/** @type {(stats: any, time: string) => object} */
function instantOf(stats, time) {
  const nanoseconds = stats[`${time}Ns`] ?? BigInt(Math.round(stats[`${time}Ms`] * 1000)) * 1000n;
  return new (require('internal/web/temporal').Temporal.Instant)(nanoseconds);
}

module.exports = { instantOf, takeBigIntStats, toStatFs };
