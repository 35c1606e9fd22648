'use strict';

const { getOption } = require('internal/options');
const { validateNumber, validateObject, validateUint32 } = require('internal/validators');

const native = binding('profiler');
const MICROSECONDS_PER_MILLISECOND = 1000;

/** @param {{ sampleInterval?: number, maxBufferSize?: number }} [options]  The interval is in milliseconds. */
function startCpuProfile(options = {}) {
  validateObject(options, 'options');
  const { sampleInterval = 0, maxBufferSize = 2 ** 32 - 1 } = options;
  validateNumber(sampleInterval, 'options.sampleInterval', 0, (2 ** 31 - 1) / MICROSECONDS_PER_MILLISECOND);
  validateUint32(maxBufferSize, 'options.maxBufferSize', true);
  const profile = native.startCpuProfile(
    Math.ceil((sampleInterval || 1) * MICROSECONDS_PER_MILLISECOND),
    maxBufferSize,
  );
  const stop = () => require('buffer').Buffer.concat(native.finishCpuProfile(profile)).toString() || undefined;
  return { stop, [Symbol.dispose]: stop };
}

/** For --cpu-prof. */
function profileUntilExit() {
  const sampleInterval = Number(getOption('--cpu-prof-interval') ?? 0) / MICROSECONDS_PER_MILLISECOND;
  require('internal/v8/files').saveAtExit(startCpuProfile({ sampleInterval }), '--cpu-prof', 'CPU', 'cpuprofile');
}

module.exports = { profileUntilExit, startCpuProfile };
