'use strict';
// require() of an ES module.

const { Module } = require('internal/modules/cjs/loader');
const { pathOf } = require('internal/modules/esm/defaults');
const { defineModule, link } = require('internal/modules/esm/loader');
const { ModuleRecord, native, Status } = require('internal/modules/esm/record');
const { absolutePath, native: resolver, scopeOf } = require('internal/modules/resolution');
const { getOption } = require('internal/options');

/** @import { AnyRecord, Namespace } from 'internal/modules/esm/types' */
/** @import { CommonJs, Parent } from 'internal/modules/types' */

const errors = () => require('internal/modules/errors');

/** Makes code that was compiled from ES modules to CommonJS find the default export. */
const MARKED_SOURCE = 'export * from "m"; export { default } from "m"; export const __esModule = true;';

/** @type {Map<AnyRecord, AnyRecord>} */
const marked = new Map();

/** The file that asked for each module that is running. @type {Map<AnyRecord, string | null | undefined>} */
const requirers = new Map();

/** @type {(record: AnyRecord) => boolean | undefined} */
const isRunning = (record) =>
  record.status === Status.EVALUATING ||
  record.status === Status.LINKING ||
  (record.isCommonJs && Module._cache[record.filename]?.loaded === false);

/** @type {(root: AnyRecord, filename: string, from: string | null | undefined) => void} */
function refuseCycle(root, filename, from) {
  if (isRunning(root)) {
    throw errors().ERR_REQUIRE_CYCLE_MODULE(`require() ES Module ${filename}`, requirers.get(root) ?? from);
  }
  /** @type {Set<AnyRecord>} */
  const graph = new Set([root]);
  for (const record of graph) {
    if (record.status > Status.EVALUATING) continue;
    for (const [index, dependency] of (record.dependencies ?? []).entries()) {
      if (dependency.status <= Status.EVALUATING && isRunning(dependency)) {
        const action = `import ${dependency.isCommonJs ? 'CommonJS ' : ''}Module ${native.requests(record)[index].specifier}`;
        throw errors().ERR_REQUIRE_CYCLE_MODULE(action, pathOf(record.url) ?? record.url);
      }
      graph.add(dependency);
    }
  }
}

/** @type {(record: AnyRecord, filename: string, parent: Parent) => Error} */
function asyncGraphError(record, filename, parent) {
  const showsPlaces = Boolean(getOption('--experimental-print-required-tla'));
  const error = errors().ERR_REQUIRE_ASYNC_MODULE(filename, parent, showsPlaces);
  if (showsPlaces) require('internal/modules/esm/awaits').showAwaits(error, record);
  return error;
}

/** @type {(record: AnyRecord) => Namespace} */
function evaluateNow(record) {
  const done = native.evaluate(record);
  if (record.status !== Status.ERRORED) return record.namespace;
  done.catch(() => {}); // The caller gets the error instead.
  const error = require('internal/process/uncaught').keepPlace(native.error(record));
  throw require('internal/modules/esm/failures').explainEvaluationError(error, record);
}

/** @type {(record: AnyRecord) => unknown} */
function exportsOf(record) {
  const namespace = evaluateNow(record);
  if ('module.exports' in namespace) return namespace['module.exports'];
  if (!('default' in namespace) || '__esModule' in namespace) return namespace;
  if (!marked.has(record)) {
    const facade = new ModuleRecord(record.url).compile(MARKED_SOURCE);
    facade.dependencies = [record];
    marked.set(record, link(facade));
  }
  return evaluateNow(/** @type {AnyRecord} */ (marked.get(record)));
}

/** @type {(record: AnyRecord, filename: string, parent: Parent) => unknown} The record must be linked. */
function requireRecord(record, filename, parent) {
  refuseCycle(record, filename, parent?.filename);
  if (native.isGraphAsync(record)) throw asyncGraphError(record, filename, parent);
  requirers.set(record, parent?.filename);
  try {
    return exportsOf(record);
  } finally {
    requirers.delete(record);
  }
}

/** @type {(filename: string, from: string | null | undefined) => void} */
function traceRequire(filename, from) {
  if (getOption('--trace-require-module') === 'no-node-modules' && from?.includes('/node_modules/')) return;
  const who = from ? `CommonJS module ${from} is loading` : 'Loading';
  process.emitWarning(
    `${who} ES Module ${filename} using require().\nSupport for loading ES Module in require() is an experimental ` +
      'feature and might change at any time',
    'ExperimentalWarning',
  );
}

/** @type {(loading: CommonJs, filename: string, source: string, customUrl?: string) => void} */
function requireModule(loading, filename, source, customUrl) {
  const url = customUrl ?? resolver.pathToUrl(absolutePath(filename));
  if (loading === process.mainModule) {
    // Only its syntax has shown that the main module is not CommonJS.
    process.mainModule = undefined;
    delete Module._cache[filename];
    if (scopeOf(filename)?.type === undefined) require('internal/modules/esm/failures').warnIfTypeless(url);
    require('internal/modules/esm/entry').runModuleSource(url, source);
    return;
  }
  if (getOption('--no-require-module')) {
    const scope = filename.endsWith('.js') ? scopeOf(filename) : null;
    const mayBeCommonJs = scope?.type === 'module' && !/^\s*(import|export)\b/m.test(source);
    throw errors().ERR_REQUIRE_ESM(filename, loading.parent?.filename, mayBeCommonJs ? scope.path : undefined);
  }
  if (getOption('--trace-require-module')) traceRequire(filename, loading.parent?.filename);
  const record = link(defineModule(url, source));
  // While it runs, a require() that comes back to it must be seen to be a cycle.
  delete Module._cache[filename];
  loading.exports = requireRecord(record, filename, loading.parent);
  Module._cache[filename] = loading;
}

module.exports = { requireModule, requireRecord };
