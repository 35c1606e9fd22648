'use strict';

const { defineLazy, setHook } = require('internal/launch');

/** Filled by Stats::to_js() in runtime/fs/metadata.cc: ten counts, then seconds and nanoseconds of four times. */
const fields = require('internal/launch').cache(new Float64Array(18));
setHook('statFields', fields);

const TIMES = /** @type {const} */ (['atime', 'mtime', 'ctime', 'birthtime']);
const TYPE_BITS = 0o170000;

/** @type {(stats: { mode: number | bigint }, type: number) => boolean} */
const isType = (stats, type) => (Number(stats.mode) & TYPE_BITS) === type;

/** What Stats and BigIntStats share. @satisfies {ThisType<{ mode: number | bigint }>} */
const statsMethods = {
  isDirectory() {
    return isType(this, 0o040000);
  },
  isFile() {
    return isType(this, 0o100000);
  },
  isBlockDevice() {
    return isType(this, 0o060000);
  },
  isCharacterDevice() {
    return isType(this, 0o020000);
  },
  isSymbolicLink() {
    return isType(this, 0o120000);
  },
  isFIFO() {
    return isType(this, 0o010000);
  },
  isSocket() {
    return isType(this, 0o140000);
  },
};

/**
 * Defines a property that each instance computes on first read, and then keeps.
 * @type {(name: string, make: (stats: import('internal/fs/types').Stats) => unknown) => void}
 */
function defineDerived(name, make) {
  /** @type {(stats: object, value: unknown) => unknown} */
  const keep = (stats, value) => {
    Reflect.defineProperty(stats, name, {
      __proto__: null,
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
    return value;
  };
  Object.defineProperty(statsMethods, name, {
    enumerable: true,
    configurable: true,
    get() {
      return keep(this, make(this));
    },
    set(value) {
      keep(this, value);
    },
  });
}

for (const time of TIMES) {
  const inMilliseconds = /** @type {const} */ (`${time}Ms`);
  defineDerived(time, (stats) => new Date(Math.round(Number(stats[inMilliseconds]))));
  defineDerived(`${time}Instant`, (stats) => require('internal/fs/rare_stats').instantOf(stats, time));
}

/** A function, because programs inherit from it with Stats.call(this). @this {import('internal/fs/types').Stats} @param {number[]} values */
function Stats(...values) {
  this.dev = values[0];
  this.mode = values[1];
  this.nlink = values[2];
  this.uid = values[3];
  this.gid = values[4];
  this.rdev = values[5];
  this.blksize = values[6];
  this.ino = values[7];
  this.size = values[8];
  this.blocks = values[9];
  this.atimeMs = values[10];
  this.mtimeMs = values[11];
  this.ctimeMs = values[12];
  this.birthtimeMs = values[13];
}
Object.setPrototypeOf(Stats.prototype, statsMethods);

/** @type {(index: number) => number} */
const milliseconds = (index) => fields[index] * 1e3 + fields[index + 1] / 1e6;

/**
 * An embedded file has the executable's time, which a snapshot cannot know: it is read when it is asked for.
 * @type {(stats: object, unit: string, convert: (seconds: number) => unknown) => void}
 */
function deferTimes(stats, unit, convert) {
  for (const time of TIMES) defineLazy(stats, time + unit, () => convert(binding('fs_blocking').embeddedTime()));
}

/** @type {(found: boolean | undefined) => import('internal/fs/types').Stats | undefined} Takes what the last binding left in `fields`. */
function takeStats(found) {
  if (!found) return undefined;
  const f = fields;
  // biome-ignore format: the order of Stats' fields.
  const stats = new /** @type {FunctionClass<import('internal/fs/types').Stats, number[]>} */ (Stats)(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8], f[9],
    milliseconds(10), milliseconds(12), milliseconds(14), milliseconds(16));
  if (f[11] < 0) deferTimes(stats, 'Ms', (seconds) => seconds * 1e3);
  return stats;
}

/** @type {(asBigint: boolean) => (found: boolean | undefined) => object | undefined} */
const statsTaker = (asBigint) => (asBigint ? require('internal/fs/rare_stats').takeBigIntStats : takeStats);

module.exports = { Stats, deferTimes, fields, statsMethods, statsTaker };
