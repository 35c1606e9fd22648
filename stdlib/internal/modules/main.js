'use strict';
// Starts a thread's program: a file, a string, stdin or the REPL.

const Module = require('module');
const { absolutePath, declaredFormat, extensionOf, native, scopeOf, settings } = require('internal/modules/resolution');
const { getOption, getOptions } = require('internal/options');

/** @import { CommonJs } from 'internal/modules/types' */

const esmEntry = () => require('internal/modules/esm/entry');

/** Whether the ES module loader has work to do before the program starts. */
function hasImportPreloads() {
  return getOptions('--import').length + getOptions('--experimental-loader').length > 0;
}

/** @type {(filename: string) => boolean} */
function startsAsModule(filename) {
  const extension = extensionOf(filename);
  return extension === '.wasm' || (declaredFormat(filename) ?? scopeOf(filename)?.type)?.startsWith('module') === true;
}

/** @type {(main: string) => void} Runs a file as the main module. */
function runEntry(main) {
  if (getOption('--entry-url')) {
    require('internal/util/experimental').warnExperimental('--entry-url');
    const { href } = new (require('internal/url').URL)(main, `${native.pathToUrl(absolutePath('.'))}/`);
    return esmEntry().afterPreloads(() => esmEntry().runModuleFile(href));
  }
  const path = absolutePath(main);
  const filename = settings().compiled?.sourceOf(path) ?? Module._findPath(path, null, true);
  if (hasImportPreloads()) {
    esmEntry().afterPreloads(() => esmEntry().runModuleFile(native.pathToUrl(filename || path)));
  } else if (filename && startsAsModule(filename)) {
    esmEntry().runModuleFile(native.pathToUrl(filename));
  } else {
    Module._load(settings().compiled?.sourceOf(path) ?? path, null, true);
  }
}

/** Does what must come before any program, in a worker too. */
function prepare() {
  Module._preloadModules(getOptions('--require'));
  if (getOption('--frozen-intrinsics')) require('internal/process/intrinsics').freezeIntrinsics();
  if (getOption('--inspect-brk')) require('internal/inspector/activation').breakIfListening();
}

/** @type {(source: string, module: CommonJs) => void} A packed app has been told by its build. */
function watchForClassic(source, module) {
  if (module.filename?.includes('/node_modules/')) return;
  if (/\bputs\b|\bnode\s*\.\s*(?:http|tcp)\b|['"`]posix['"`]/.test(source))
    require('classic/index').installIfUsed(source, module);
}

/** Preloads that run beside the tests follow the global setup, and may declare tests. */
function runTests() {
  if (getOption('--test-isolation') !== 'none') prepare();
  require('internal/test/run').runFromCommandLine(async () => {
    prepare();
    if (hasImportPreloads()) await new Promise((resolve) => esmEntry().afterPreloads(() => resolve(undefined)));
  });
}

function runMain() {
  if (binding('classic').canDetect()) require('internal/modules/shared').features.beforeScript = watchForClassic;
  if (getOption('--test')) return runTests();
  prepare();
  const script = process.argv[1];
  const hasCode = getOption('--eval') !== undefined || typeof getOption('--print') === 'string';
  if (!hasCode && script !== undefined && script !== '-' && !getOption('--check')) {
    Module.runMain(script);
    return;
  }
  const start = () => require('internal/modules/input').runInput();
  if (hasImportPreloads()) esmEntry().afterPreloads(start);
  else start();
}

module.exports = { prepare, runEntry, runMain };
