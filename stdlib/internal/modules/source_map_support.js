'use strict';
// Finds the source maps of loaded modules, and applies them to stack traces.

const { setFrameFormatter } = require('internal/errors/stack');
const { native, readSource, settings, urlOf } = require('internal/modules/resolution');
const { features } = require('internal/modules/shared');
const { validateBoolean, validateObject } = require('internal/validators');

/** @import { Source } from 'internal/modules/types' */

/** @typedef {InstanceType<typeof import('./source_map').SourceMap>} SourceMap */

/** @type {{ __proto__: null, enabled: boolean, nodeModules: boolean, generatedCode: boolean }} */
let support = Object.freeze({ __proto__: null, enabled: false, nodeModules: false, generatedCode: false });

/** By URL: a module's text until its map is first needed, then the map. @type {Map<string, string | SourceMap | undefined>} */
const maps = new Map();

/** @type {(name: string, source: string) => void} */
function remember(name, source) {
  if (support.nodeModules || !name.includes('/node_modules/')) maps.set(urlOf(name), source);
}

/** @type {(source: string) => string | undefined} */
function findReference(source) {
  const start = source.lastIndexOf('sourceMappingURL=');
  if (start < 0) return undefined;
  // Nearly always it is on the last line, and nothing need be parsed.
  const last = /^\/\/[#@] sourceMappingURL=([^\s'"`]+)\s*$/.exec(source.slice(source.lastIndexOf('\n', start) + 1));
  return last?.[1] ?? binding('commonjs').sourceMapUrl(source);
}

/** @type {(url: string, source: string) => SourceMap | undefined} */
function readMap(url, source) {
  const { URL } = require('internal/url');
  try {
    const reference = findReference(source);
    if (reference === undefined) return undefined;
    const isInline = reference.startsWith('data:');
    // The name of eval code need not be a URL.
    const own = URL.canParse(url) ? url : 'file:///';
    const base = isInline ? own : new URL(reference, own).href;
    const text = isInline
      ? /** @type {Source} */ (
          require('internal/modules/esm/defaults').defaultLoad(reference, { type: 'json' }).source
        ).toString()
      : readSource(native.urlToPath(base));
    const payload = JSON.parse(text);
    const root = payload.sourceRoot ? payload.sourceRoot.replace(/\/?$/, '/') : '';
    payload.sources = payload.sources?.map((/** @type {string} */ name) => new URL(urlOf(root + name), base).href);
    if (root) payload.sourceRoot = '';
    const lineLengths = source.split(/[\n\u2028\u2029]/).map((line) => line.length);
    return new (require('internal/modules/source_map').SourceMap)(payload, { lineLengths });
  } catch {
    return undefined; // A missing or damaged map leaves the places as they are.
  }
}

/** @type {(name: string) => string | undefined} Code from eval() has the name that its sourceURL comment gives it. */
const generatedSource = (name) =>
  support.enabled && support.generatedCode && !name.startsWith('node:')
    ? binding('generated_scripts').sourceNamed(name)
    : undefined;

/** @type {(url: string) => string | undefined} The maps of what the build compiled are always used. */
const compiledSource = (url) => (settings().compiled?.isCompiled(url) ? readSource(native.urlToPath(url)) : undefined);

/** @type {(name: string) => SourceMap | undefined} */
function findSourceMap(name) {
  if (typeof name !== 'string') return undefined;
  const url = urlOf(name);
  const known = maps.has(url) ? maps.get(url) : (compiledSource(url) ?? generatedSource(name));
  if (typeof known !== 'string') return known;
  maps.set(url, undefined); // Reading it may format a stack.
  const map = readMap(url, known);
  maps.set(url, map);
  return map;
}

/** @type {(url: string) => string} */
const fileOf = (url) => (url.startsWith('file:') ? native.urlToPath(url) : url);

/** @type {(map: SourceMap, site: CallSite, caller: CallSite | undefined) => string | undefined} For a function that a minifier has renamed or inlined. */
const nameAtCall = (map, site, caller) =>
  caller !== undefined && caller.getFileName() === site.getFileName()
    ? map.findEntry(caller.getLineNumber() - 1, caller.getColumnNumber() - 1).name
    : undefined;

/** @type {(site: CallSite, index?: number, sites?: CallSite[]) => string} */
function formatFrame(site, index = 0, sites = []) {
  const map = findSourceMap(
    /** @type {string} */ (site.isEval() ? site.getScriptNameOrSourceURL() : site.getFileName()),
  );
  const entry = map?.findEntry(site.getLineNumber() - 1, site.getColumnNumber() - 1);
  if (!map || entry?.originalSource === undefined) return `${site}`;
  const start = map.findEntry(site.getEnclosingLineNumber() - 1, site.getEnclosingColumnNumber() - 1);
  const name =
    start.name ??
    nameAtCall(map, site, sites[index + 1]) ??
    site.getFunctionName() ??
    site.getMethodName() ??
    '<anonymous>';
  const type = site.getTypeName();
  const prefix = `${site.isAsync() ? 'async ' : ''}${site.isConstructor() ? 'new ' : ''}`;
  const owner = type !== null && type !== 'global' && !site.isConstructor() ? `${type}.` : '';
  const file = fileOf(entry.originalSource);
  return `${prefix}${owner}${name} (${file}:${Number(entry.originalLine) + 1}:${Number(entry.originalColumn) + 1})`;
}

/** @typedef {[file: string, line: number, text: string, start: number, end: number]} Place */

/** @type {(place: Place) => Place} Where an error was thrown, if a map has the text of that source. */
function originalPlace(place) {
  const [file, line, , start] = place;
  const map = findSourceMap(file);
  const { originalSource, originalLine = 0, originalColumn = 0 } = map?.findEntry(line - 1, start) ?? {};
  if (map === undefined || originalSource === undefined) return place;
  const { sources, sourcesContent } = map.payload;
  const text = sourcesContent?.[/** @type {number} */ (sources?.indexOf(originalSource))]?.split(/\r?\n/)[originalLine];
  return text === undefined
    ? place
    : [fileOf(originalSource), originalLine + 1, text, originalColumn, originalColumn + 1];
}

/** @type {(enabled: boolean, options?: { nodeModules?: boolean, generatedCode?: boolean }) => void} */
function setSourceMapsSupport(enabled, options = {}) {
  validateBoolean(enabled, 'enabled');
  validateObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = options;
  validateBoolean(nodeModules, 'options.nodeModules');
  validateBoolean(generatedCode, 'options.generatedCode');
  support = Object.freeze({ __proto__: null, enabled, nodeModules, generatedCode });
  features.onSource = enabled ? remember : undefined;
  setFrameFormatter(enabled ? formatFrame : undefined);
}

module.exports = {
  findReference,
  findSourceMap,
  formatFrame,
  originalPlace,
  getSourceMapsSupport: () => support,
  readMap,
  setSourceMapsSupport,
};
