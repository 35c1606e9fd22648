'use strict';
// What each launch does before the program's own code.

const { setHook } = require('internal/launch');
const { getOption, hasOptions } = require('internal/options');

/** A parent's variable is meant for this process alone, not for its children. @param {string} name */
function takeVariable(name) {
  const value = process.env[name];
  if (value !== undefined) delete process.env[name];
  return value;
}

let runProgram = () => require('internal/modules/main').runMain();

/** @param {'main' | 'worker'} mode */
function start(mode) {
  if (mode === 'worker') runProgram = require('internal/worker/main').connect();
  if (hasOptions()) require('internal/process/apply_options').applyOptions();
  if (process.env.NODE_V8_COVERAGE) require('internal/v8/coverage').recordUntilExit();
  if (process.env.NODE_COMPILE_CACHE) require('internal/modules/compile_cache').enableCompileCache();
  if (process.env.NODE_DEBUG) require('internal/process/debug_sections').logEnabledSections();
  if (getOption('--classic')) require('classic/index').install();
  if (mode === 'worker') return runProgram();

  const channel = takeVariable('NODE_CHANNEL_FD');
  if (channel !== undefined) require('internal/process/ipc').setUpChildChannel(Number(channel));
  if (process.env.NODE_UNIQUE_ID !== undefined) require('internal/cluster/worker').setUp();
  runProgram();
}

setHook('start', start);
exports.start = start;

/** A snapshot whose program has already begun says how it goes on. @param {() => void} resume */
exports.setProgram = (resume) => {
  runProgram = resume;
};
