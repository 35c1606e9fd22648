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

/** @param {'main' | 'worker'} mode */
function start(mode) {
  if (hasOptions()) require('internal/process/apply_options').applyOptions();
  if (mode === 'worker') return require('internal/worker/main').run();

  const channel = takeVariable('NODE_CHANNEL_FD');
  if (channel !== undefined) require('internal/process/ipc').setUpChildChannel(Number(channel));
  if (process.env.NODE_UNIQUE_ID !== undefined) require('internal/cluster/worker').setUp();
  if (getOption('--classic')) require('classic/index').install();
  require('internal/modules/main').runMain();
}

setHook('start', start);
