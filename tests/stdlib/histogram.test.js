'use strict';
// The expected numbers are Node 26's.
const assert = require('node:assert/strict');
const {
  createHistogram,
  createSlidingWindowHistogram,
  importHistogram,
  monitorEventLoopDelay,
} = require('node:perf_hooks');
const { test } = require('node:test');
const { setTimeout } = require('node:timers/promises');

function histogramOf(values, options) {
  const histogram = createHistogram(options);
  for (const value of values) histogram.record(value);
  return histogram;
}

const wide = histogramOf([1, 2, 2, 5, 9, 14, 3000, 3001, 70000], { halfLife: 3, threshold: 4 });
const narrow = histogramOf([2, 3, 4, 4, 8, 100]);

const assertNear = (actual, expected) =>
  assert.deepEqual(
    Array.from(actual, (value) => Number(value.toPrecision(8))),
    expected,
  );

test('a histogram describes its shape and its recent values', () => {
  assertNear([wide.skewness, wide.kurtosis, wide.cdf(4)], [2.4600725, 4.0822663, 0.33333333]);
  assertNear([wide.ewmaMean, wide.ewmaStddev, wide.burnRate(0.9)], [15325.077, 27904.368, 7.5]);
  assert.deepEqual([...wide.linearBuckets(30000)].flat(), [30000, 8, 60000, 0, 89984, 1]);
});

test('confidence intervals hold the mean and a percentile', () => {
  assertNear(Object.values(narrow.meanCI()), [20.166667, -20.932731, 61.266064]);
  assert.deepEqual({ ...wide.percentileCI(50) }, { value: 9, lower: 2, upper: 3001 });
});

test('two histograms are compared', () => {
  assertNear([wide.ksTest(narrow), wide.cliffsD(narrow), wide.cohensD(narrow)], [0.38888889, 0.22222222, 0.46474219]);
  assertNear([wide.welchTest(narrow).pValue, wide.mannWhitneyTest(narrow).pValue], [0.30591314, 0.47713036]);
});

test('the density estimate spreads a wide bucket', async () => {
  assertNear((await wide.qrde({ bins: 3 })).quantiles, [1, 50.599981, 4295.5805, 69984]);
});

test('an export is in the format of Node, and a damaged one is refused', () => {
  const saved =
    'ab00010101021b001fffffffffffff030304060502061864070008fb3ff00000000000000919b0000a8a0201010101020401185c01';
  assert.equal(Buffer.from(narrow.export()).toString('hex'), saved);
  const data = wide.export();
  assert.deepEqual(importHistogram(data).toJSON(), wide.toJSON());
  for (let i = 0; i < data.length; i++)
    assert.throws(() => importHistogram(data.slice(0, i)), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('a sliding window forgets its oldest chunk', () => {
  const window = createSlidingWindowHistogram({ chunks: 2, recordsPerChunk: 2 });
  for (let value = 1; value <= 5; value++) window.record(value);
  assert.deepEqual([window.snapshot().min, window.snapshot().count], [3, 3]);
});

test('the loop is sampled on each turn, without being woken', async () => {
  const delays = monitorEventLoopDelay({ samplePerIteration: true });
  delays.enable();
  for (let i = 0; i < 3; i++) await setTimeout(10);
  delays.disable();
  assert.ok(delays.count >= 2 && delays.count < 30, `${delays.count}`);
});
