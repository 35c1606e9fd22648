'use strict';
// Histograms with a fixed number of significant figures, in the buckets of HdrHistogram (hdrhistogram.org).

const {
  ERR_ILLEGAL_CONSTRUCTOR,
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_ARG_VALUE_RANGE,
  ERR_OUT_OF_RANGE,
} = require('internal/errors');
const { validateInteger, validateNumber, validateObject } = require('internal/validators');
const { stateReader } = require('internal/web/interface');

const { now } = binding('core');
const kBuckets = Symbol('buckets');
const EMPTY_MINIMUM = 2n ** 63n - 1n;
const NANOSECONDS_PER_MILLISECOND = 1e6;

/** @type {(histogram: unknown) => Buckets} */
const bucketsOf = stateReader(kBuckets, 'Histogram');

/** @typedef {{ lowest: number, highest: number, figures: number }} Range */

/** The counts are in shared memory, because a histogram that is sent to another thread stays the same histogram. */
class Buckets {
  /**
   * @param {Range} range
   * @param {SharedArrayBuffer} [memory]
   */
  constructor(range, memory = undefined) {
    this.range = range;
    this.unit = 2 ** Math.floor(Math.log2(range.lowest));
    /** Each doubling of the value is split into this many buckets. */
    this.perOctave = 2 ** Math.ceil(Math.log2(10 ** range.figures));
    const { BYTES_PER_ELEMENT } = Float64Array;
    this.memory = memory ?? new SharedArrayBuffer((this.#indexOf(range.highest) + 3) * BYTES_PER_ELEMENT);
    this.totals = new Float64Array(this.memory, 0, 2);
    this.counts = new Float64Array(this.memory, 2 * BYTES_PER_ELEMENT);
  }

  get total() {
    return this.totals[0];
  }

  get exceeds() {
    return this.totals[1];
  }

  /** @param {number} value */
  #indexOf(value) {
    const octave = Math.max(Math.floor(Math.log2(value / this.unit / this.perOctave)), 0);
    return octave * this.perOctave + Math.floor(value / this.unit / 2 ** octave);
  }

  /** @param {number} index  The lowest value of that bucket. */
  floorOf(index) {
    const octave = Math.max(Math.floor(index / this.perOctave) - 1, 0);
    return (index - octave * this.perOctave) * this.unit * 2 ** octave;
  }

  /** @type {(value: number, count?: number) => void} */
  add(value, count = 1) {
    const fits = value <= this.range.highest;
    if (fits) this.counts[this.#indexOf(value)] += count;
    this.totals[fits ? 0 : 1] += count;
  }

  /** @returns {Array<[index: number, count: number]>} */
  filled() {
    /** @type {Array<[number, number]>} */
    const found = [];
    for (let i = 0, left = this.total; left > 0 && i < this.counts.length; left -= this.counts[i++]) {
      if (this.counts[i] > 0) found.push([i, this.counts[i]]);
    }
    return found;
  }

  /** @type {(measure: (middle: number) => number) => number} */
  average(measure) {
    /** @param {number} index */
    const middle = (index) => Math.floor((this.floorOf(index) + this.floorOf(index + 1)) / 2);
    return this.filled().reduce((sum, [index, count]) => sum + count * measure(middle(index)), 0) / this.total;
  }

  /** @type {(percent: number) => [floor: number, countUpTo: number, ceiling: number]} The bucket of a percentile. */
  bucketAt(percent) {
    const wanted = Math.max(Math.round((percent / 100) * this.total), 1);
    let seen = 0;
    for (const [index, count] of this.filled()) {
      seen += count;
      if (seen >= wanted) return [this.floorOf(index), seen, this.floorOf(index + 1) - 1];
    }
    return [0, this.total, 0];
  }

  /** @param {number} percent */
  valueAt(percent) {
    return this.bucketAt(percent)[2];
  }
}

class Histogram {
  /** @param {Buckets} [buckets] */
  constructor(buckets = undefined) {
    if (!(buckets instanceof Buckets)) throw ERR_ILLEGAL_CONSTRUCTOR();
    this[kBuckets] = buckets;
  }

  get count() {
    return bucketsOf(this).total;
  }

  get exceeds() {
    return bucketsOf(this).exceeds;
  }

  get min() {
    return Number(this.minBigInt);
  }

  get minBigInt() {
    return this.count === 0 ? EMPTY_MINIMUM : BigInt(bucketsOf(this).bucketAt(0)[0]);
  }

  get max() {
    return bucketsOf(this).valueAt(100);
  }

  get mean() {
    return bucketsOf(this).average((value) => value);
  }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(bucketsOf(this).average((value) => (value - mean) ** 2));
  }

  /** Each step halves the distance to 100. */
  get percentiles() {
    const buckets = bucketsOf(this);
    const steps = new Map();
    for (let rest = 100, seen = 0; seen < buckets.total; rest /= 2) {
      const [floor, countUpTo] = buckets.bucketAt(100 - rest + (50 - 1e-6) / buckets.total);
      steps.set(100 - rest, floor);
      seen = countUpTo;
    }
    return steps.set(100, buckets.bucketAt(100)[0]);
  }

  get percentilesBigInt() {
    return new Map(this.percentiles.entries().map(([percent, value]) => [percent, BigInt(value)]));
  }

  /** @param {number} percent */
  percentile(percent) {
    validateNumber(percent, 'percentile');
    if (!(percent > 0 && percent <= 100)) throw ERR_OUT_OF_RANGE('percentile', '> 0 && <= 100', percent);
    return bucketsOf(this).valueAt(percent);
  }

  /** @param {number} percent */
  percentileBigInt(percent) {
    return BigInt(this.percentile(percent));
  }

  reset() {
    new Float64Array(bucketsOf(this).memory).fill(0);
  }

  toJSON() {
    const { count, min, max, mean, exceeds, stddev, percentiles } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(percentiles) };
  }

  /** @type {(depth: number, options: object) => string} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { min, max, mean, exceeds, stddev, count, percentiles } = this;
    const fields = { min, max, mean, exceeds, stddev, count, percentiles };
    return require('internal/util/inspect').inspectAs(
      depth < 0 ? this.constructor.name : 'Histogram',
      fields,
      depth,
      options,
    );
  }

  [Symbol.for('evpack.clone')]() {
    const { range, memory } = bucketsOf(this);
    return { module: 'internal/perf/histogram', data: { range, memory } };
  }
}
for (const name of ['count', 'exceeds', 'max']) {
  Object.defineProperty(Histogram.prototype, `${name}BigInt`, {
    configurable: true,
    get() {
      return BigInt(this[name]);
    },
  });
}

/** @type {(value: unknown, name: string, min: number) => number} */
function checkedInteger(value, name, min) {
  if (typeof value !== 'bigint') validateInteger(value, name, min);
  else if (value < min || value > EMPTY_MINIMUM) throw ERR_INVALID_ARG_VALUE_RANGE(name, value);
  return Number(value);
}

class RecordableHistogram extends Histogram {
  /** @type {number | undefined} */
  #previous;

  /** @param {number | bigint} value */
  record(value) {
    bucketsOf(this).add(checkedInteger(value, 'val', 1));
  }

  recordDelta() {
    const time = now();
    if (this.#previous !== undefined)
      bucketsOf(this).add(Math.round((time - this.#previous) * NANOSECONDS_PER_MILLISECOND));
    this.#previous = time;
  }

  /** @param {unknown} other */
  add(other) {
    if (!(other instanceof RecordableHistogram)) throw ERR_INVALID_ARG_TYPE('other', 'RecordableHistogram', other);
    const [from, to] = [bucketsOf(other), bucketsOf(this)];
    for (const [index, count] of from.filled()) to.add(from.floorOf(index), count);
    to.add(Infinity, from.exceeds);
  }
}

/** Records the time between the runs of a timer. */
class ELDHistogram extends Histogram {
  #resolution;
  /** @type {object | undefined} */
  #timer;

  /**
   * @param {Buckets} buckets
   * @param {number} resolution
   */
  constructor(buckets, resolution) {
    super(buckets);
    this.#resolution = resolution;
  }

  enable() {
    if (this.#timer) return false;
    const recorder = new RecordableHistogram(bucketsOf(this));
    this.#timer = require('timers')
      .setInterval(() => recorder.recordDelta(), this.#resolution)
      .unref();
    return true;
  }

  disable() {
    if (!this.#timer) return false;
    require('timers').clearInterval(this.#timer);
    this.#timer = undefined;
    return true;
  }

  [Symbol.dispose]() {
    this.disable();
  }
}

/** @param {{ lowest?: number | bigint, highest?: number | bigint, figures?: number }} [options] */
function createHistogram(options = {}) {
  validateObject(options, 'options');
  const { lowest: low = 1, highest: high = Number.MAX_SAFE_INTEGER, figures = 3 } = options;
  const lowest = checkedInteger(low, 'options.lowest', 1);
  const highest = checkedInteger(high, 'options.highest', 2 * lowest);
  validateInteger(figures, 'options.figures', 1, 5);
  return new RecordableHistogram(new Buckets({ lowest, highest, figures }));
}

/** @param {{ resolution?: number }} [options] */
function monitorEventLoopDelay(options = {}) {
  validateObject(options, 'options');
  const { resolution = 10 } = options;
  validateInteger(resolution, 'options.resolution', 1);
  return new ELDHistogram(new Buckets({ lowest: 1000, highest: Number.MAX_SAFE_INTEGER, figures: 3 }), resolution);
}

/** @param {Buckets} data */
const fromClone = (data) => new RecordableHistogram(new Buckets(data.range, data.memory));

module.exports = { NANOSECONDS_PER_MILLISECOND, createHistogram, fromClone, monitorEventLoopDelay };
