'use strict';
// Runs an ES module as the program.

const { workingDirectoryUrl } = require('internal/modules/esm/defaults');
const {
  defineModule,
  entry,
  evaluate,
  fetchRecord,
  link,
  NO_ATTRIBUTES,
  resolveImport,
} = require('internal/modules/esm/loader');
const { native } = require('internal/modules/esm/record');
const { getOption, getOptions } = require('internal/options');

const UNSETTLED_AWAIT_EXIT_CODE = 13;

/** @type {(record: object | undefined) => void} */
function reportUnsettled(record) {
  process.exitCode ??= UNSETTLED_AWAIT_EXIT_CODE;
  if (record === undefined || getOption('--no-warnings')) return;
  for (const place of native.stalledAwaits(record)) {
    require('internal/process/stdio').writeStdio(2, `Warning: Detected unsettled top-level await at ${place}\n\n\n`);
  }
}

/** @type {(work: Promise<unknown>, record?: object) => void} Work that the program must finish before it ends. */
function supervise(work, record) {
  const { unfinishedWork } = require('internal/process/exit');
  const report = () => reportUnsettled(record);
  unfinishedWork.add(report);
  work.then(
    () => unfinishedWork.delete(report),
    (error) => {
      unfinishedWork.delete(report);
      require('internal/process/uncaught').reportUncaught(error, true);
    },
  );
  // In Node a module runs as a promise job, so the jobs that it queues come before its ticks.
  binding('jobs').runMicrotasks();
}

/** @type {(url: string, load: () => any) => void} */
function runModule(url, load) {
  entry.url = url;
  let record;
  try {
    record = link(load());
  } catch (error) {
    supervise(Promise.reject(error));
    return;
  }
  supervise(evaluate(record), record);
}

/** @type {(url: string) => void} */
function runModuleFile(url) {
  runModule(url, () => {
    if (getOption('--input-type')) throw require('internal/modules/errors').ERR_INPUT_TYPE_NOT_ALLOWED();
    const resolution = resolveImport(url, undefined, NO_ATTRIBUTES);
    entry.url = resolution.url;
    return fetchRecord(resolution, NO_ATTRIBUTES);
  });
}

/** @type {(url: string, source: string) => void} */
function runModuleSource(url, source) {
  runModule(url, () => defineModule(url, source));
}

/** @type {(start: () => void) => void} Registers each --loader and imports each --import first. */
function afterPreloads(start) {
  const preload = async () => {
    for (const specifier of [...getOptions('--experimental-loader'), ...getOptions('--loader')]) {
      require('internal/modules/hooks_thread').registerLoader(specifier, workingDirectoryUrl());
    }
    for (const specifier of getOptions('--import')) {
      await require('internal/modules/esm/dynamic').importModule(specifier, workingDirectoryUrl());
    }
    start();
  };
  supervise(preload());
}

module.exports = { afterPreloads, runModuleFile, runModuleSource };
