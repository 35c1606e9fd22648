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
  const directory = require('path').resolve(getOption('--cpu-prof-dir') ?? '.');
  const name = getOption('--cpu-prof-name') ?? require('internal/v8/file_name').diagnosticFileName('CPU', 'cpuprofile');
  const profile = startCpuProfile({
    sampleInterval: Number(getOption('--cpu-prof-interval') ?? 0) / MICROSECONDS_PER_MILLISECOND,
  });
  process.on('exit', () => {
    const { mkdirSync, writeFileSync } = /** @type {any} */ (require('fs'));
    mkdirSync(directory, { recursive: true });
    writeFileSync(require('path').resolve(directory, name), profile.stop());
  });
}

module.exports = { profileUntilExit, startCpuProfile };
