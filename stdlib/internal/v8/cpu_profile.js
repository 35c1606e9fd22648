'use strict';

const { getOption } = require('internal/options');
const { validateNumber, validateObject } = require('internal/validators');

const native = binding('profiler');
const MICROSECONDS_PER_MILLISECOND = 1000;

/** @param {{ sampleInterval?: number }} [options]  The interval is in milliseconds. */
function startCpuProfile(options = {}) {
  validateObject(options, 'options');
  const { sampleInterval = 0 } = options;
  validateNumber(sampleInterval, 'options.sampleInterval', 0, 2 ** 31 / MICROSECONDS_PER_MILLISECOND);
  const profile = native.startCpuProfile(Math.ceil((sampleInterval || 1) * MICROSECONDS_PER_MILLISECOND));
  const stop = () => require('buffer').Buffer.concat(native.finishCpuProfile(profile)).toString() || undefined;
  return { stop, [Symbol.dispose]: stop };
}

/** For --cpu-prof. */
function profileUntilExit() {
  const sampleInterval = Number(getOption('--cpu-prof-interval') ?? 0) / MICROSECONDS_PER_MILLISECOND;
  require('internal/v8/files').saveAtExit(startCpuProfile({ sampleInterval }), '--cpu-prof', 'CPU', 'cpuprofile');
}

module.exports = { profileUntilExit, startCpuProfile };
