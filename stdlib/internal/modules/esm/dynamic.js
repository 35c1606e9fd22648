'use strict';
// import()

const { workingDirectoryUrl } = require('internal/modules/esm/defaults');
const {
  evaluate,
  fetchRecord,
  link,
  NO_ATTRIBUTES,
  resolveImport,
  staticResolution,
} = require('internal/modules/esm/loader');
const { native, settings } = require('internal/modules/resolution');
const { features } = require('internal/modules/shared');

/** By the importer's URL and the specifier. @type {Map<string, import('./loader').Resolution>} */
const resolutions = new Map();

/** @type {(scriptName: unknown) => string} */
function urlOfScript(scriptName) {
  if (typeof scriptName !== 'string' || scriptName.startsWith('node:')) return workingDirectoryUrl();
  if (scriptName[0] === '/') return native.pathToUrl(scriptName);
  return /^[a-z][a-z\d+.-]*:/i.test(scriptName) ? scriptName : workingDirectoryUrl() + encodeURI(scriptName);
}

/** @type {(specifier: string, parentUrl: string, attributes: Record<string, string>) => import('./loader').Resolution} */
function resolveOnce(specifier, parentUrl, attributes) {
  if (features.hooks !== undefined) return resolveImport(specifier, parentUrl, attributes);
  const key = `${parentUrl}\0${specifier}`;
  if (!resolutions.has(key))
    resolutions.set(key, staticResolution(specifier, parentUrl) ?? resolveImport(specifier, parentUrl, attributes));
  return /** @type {import('./loader').Resolution} */ (resolutions.get(key));
}

/** @this {unknown[]} */
function* iterateArray() {
  for (let i = 0; i < this.length; i++) yield this[i];
}

/** @type {<Result>(work: () => Result) => Result} A program may have deleted the iterator of arrays. The loader's own steps borrow one. */
function withArrayIterator(work) {
  if (Symbol.iterator in Array.prototype) return work();
  Reflect.set(Array.prototype, Symbol.iterator, iterateArray);
  try {
    return work();
  } finally {
    Reflect.deleteProperty(Array.prototype, Symbol.iterator);
  }
}

/** @type {(specifier: string, parentUrl: string, attributes?: Record<string, string>, phase?: string) => Promise<object>} */
async function importModule(specifier, parentUrl, attributes = NO_ATTRIBUTES, phase = 'evaluation') {
  // The importer, and the graph that it is part of, run to their end first.
  await undefined;
  const waiting = features.hooks?.asyncLoader();
  const record = waiting
    ? await waiting.fetch(specifier, parentUrl, attributes)
    : withArrayIterator(() => {
        const resolution = resolveOnce(specifier, parentUrl, attributes);
        if (phase !== 'source' && Object.keys(attributes).length === 0) features.adopter?.link(resolution.url);
        return fetchRecord(resolution, attributes);
      });
  if (phase === 'source') return record.moduleSource();
  if (waiting) await waiting.complete(record);
  await evaluate(withArrayIterator(() => link(record)));
  if (!settings().compiled?.isCompiled(parentUrl)) return record.namespace;
  return require('internal/modules/esm/loose_imports').namespaceOf(record, parentUrl);
}

/** @type {(specifier: string, scriptName: unknown, attributes: Record<string, string> | undefined, phase?: string) => Promise<object>} */
function importFromScript(specifier, scriptName, attributes, phase) {
  const parentURL = urlOfScript(scriptName);
  const trace = features.traces?.import;
  if (!trace?.hasSubscribers) return importModule(specifier, parentURL, attributes, phase);
  return /** @type {Promise<object>} */ (
    trace.tracePromise(importModule, { parentURL, url: specifier }, undefined, specifier, parentURL, attributes, phase)
  );
}

/**
 * What V8 calls for each import().
 * @param {string} specifier
 * @param {unknown} scriptName
 * @param {Record<string, string>} attributes
 * @param {string} phase
 * @param {symbol | undefined} importerId  Set if node:vm compiled the importer.
 * @param {object | undefined} sandbox  Set if it runs in a context of node:vm.
 * @returns {Promise<unknown>}
 */
function handleImport(specifier, scriptName, attributes, phase, importerId, sandbox) {
  if (importerId === undefined && sandbox === undefined)
    return importFromScript(specifier, scriptName, attributes, phase);
  return require('internal/vm/importers').importFromVm(
    { specifier, scriptName, attributes, phase },
    importerId,
    sandbox,
  );
}

module.exports = { handleImport, importFromScript, importModule };
