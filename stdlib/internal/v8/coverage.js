'use strict';
// V8's counts of what has run, and the files of them that NODE_V8_COVERAGE asks for.

const native = binding('coverage');

/** Set while files are wanted. @type {string | undefined} */
let directory;

const startCounting = () => native.setCounting(true);

/** @returns {any[]} For each script of the program's own. The counts start again from zero. */
function takeCounts() {
  const { pathToFileURL } = require('internal/url');
  /** @type {Array<{ url: string }>} */
  const scripts = native.take();
  return scripts
    .filter(({ url }) => url !== '' && !url.startsWith('node:'))
    .map((script) => (script.url.startsWith('/') ? { ...script, url: pathToFileURL(script.url).href } : script));
}

function takeCoverage() {
  if (directory === undefined) return;
  const name = `coverage-${process.pid}-${Date.now()}-${require('internal/worker/thread').thread.threadId}.json`;
  const report = { result: takeCounts(), timestamp: Number(process.hrtime.bigint()) / 1e9 };
  require('internal/v8/files').save(directory, name, JSON.stringify(report));
}

function stopCoverage() {
  if (directory !== undefined) native.setCounting(false);
  directory = undefined;
}

function recordUntilExit() {
  directory = require('path').resolve(process.env.NODE_V8_COVERAGE);
  // Children may start elsewhere.
  process.env.NODE_V8_COVERAGE = directory;
  startCounting();
  process.on('exit', takeCoverage);
}

module.exports = { recordUntilExit, startCounting, stopCoverage, takeCounts, takeCoverage };
