'use strict';
// The effects of Node's options that belong to no one module.

const { getOption, getOptions } = require('internal/options');

const PROCESS_FLAGS = {
  '--no-deprecation': 'noDeprecation',
  '--no-warnings': 'noProcessWarnings',
  '--throw-deprecation': 'throwDeprecation',
  '--trace-deprecation': 'traceDeprecation',
  '--trace-warnings': 'traceProcessWarnings',
};

function loadEnvFiles() {
  const { existsSync } = require('fs');
  const optional = getOptions('--env-file-if-exists').filter((path) => existsSync(path));
  // A later file wins, and loading never overwrites.
  for (const path of [...getOptions('--env-file'), ...optional].reverse()) process.loadEnvFile(path);
}

function applyOptions() {
  for (const [option, property] of Object.entries(PROCESS_FLAGS)) {
    if (getOption(option)) process[property] = true;
  }
  if (getOption('--disable-proto')) Reflect.deleteProperty(Object.prototype, '__proto__');
  if (!binding('core').isMainThread()) return;

  if (getOption('--version')) {
    binding('core').writeAll(1, `${process.version}\n`);
    process.exit(0);
  }
  if (getOption('--title')) process.title = getOption('--title');
  if (getOption('--env-file') || getOption('--env-file-if-exists')) loadEnvFiles();
  if (getOption('--heapsnapshot-signal')) {
    process.on(getOption('--heapsnapshot-signal'), () => require('v8').writeHeapSnapshot());
  }
  if (getOption('--cpu-prof')) require('internal/v8/cpu_profile').profileUntilExit();
}

module.exports = { applyOptions };
