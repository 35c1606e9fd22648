'use strict';
// process.report. Packages read its header to learn which C library their addon must match.

const os = require('os');

let sequence = 0;

/** @param {Error} [error] */
function getReport(error = new Error('JavaScript Callstack')) {
  const [message, ...stack] = String(error.stack).split('\n');
  const glibc = binding('versions').glibc();
  return {
    header: {
      reportVersion: 5,
      event: 'JavaScript API',
      dumpEventTime: new Date().toISOString(),
      processId: process.pid,
      cwd: process.cwd(),
      commandLine: process.argv,
      nodejsVersion: process.version,
      glibcVersionRuntime: glibc,
      glibcVersionCompiler: glibc,
      wordSize: 64,
      arch: process.arch,
      platform: process.platform,
      componentVersions: process.versions,
      release: process.release,
      osName: os.type(),
      osRelease: os.release(),
      osVersion: os.version(),
      osMachine: os.machine(),
      host: os.hostname(),
    },
    javascriptStack: { message, stack: stack.map((line) => line.trim()) },
    javascriptHeap: process.memoryUsage(),
    resourceUsage: process.resourceUsage(),
    ...(!report.excludeEnv && { environmentVariables: { ...process.env } }),
    sharedObjects: [],
  };
}

/**
 * @param {string | Error} [file]
 * @param {Error} [error]
 */
function writeReport(file, error) {
  const name = (typeof file === 'string' && file) || report.filename || `report.${process.pid}.${++sequence}.json`;
  const text = JSON.stringify(getReport(typeof file === 'object' ? file : error), null, report.compact ? 0 : 2);
  require('fs').writeFileSync(require('path').resolve(report.directory, name), text);
  return name;
}

const report = { compact: false, directory: '', excludeEnv: false, filename: '', getReport, writeReport };

for (const name of ['reportOnFatalError', 'reportOnSignal', 'reportOnUncaughtException']) {
  Object.defineProperty(report, name, {
    enumerable: true,
    get: () => false,
    set(value) {
      if (value) throw require('internal/errors').ERR_FEATURE_UNAVAILABLE_ON_PLATFORM(`process.report.${name}`);
    },
  });
}

module.exports = { report };
