'use strict';
// V8's counts of what has run, and the files of them that NODE_V8_COVERAGE asks for.

const { URL } = require('internal/url');

/** @typedef {{ startOffset: number, endOffset: number, count: number }} Range */
/** @typedef {{ functionName: string, ranges: Range[], isBlockCoverage: boolean }} FunctionCoverage */
/** @typedef {{ scriptId: string, url: string, functions: FunctionCoverage[], text?: string }} ScriptCoverage */
/** @typedef {{ sources?: string[], sourcesContent?: Array<string | null> }} MapData */
/** @typedef {{ lineLengths: number[], data: MapData | null, url: string | null }} CachedSourceMap */
/** @typedef {{ result: ScriptCoverage[], timestamp: number, 'source-map-cache'?: Record<string, CachedSourceMap> }} Counts */

/** Set while files are wanted. @type {string | undefined} */
let directory;
/** @type {InstanceType<typeof import('../inspector/session').Session>} */
let session;

/** @type {(method: string, params?: object) => unknown} */
const ask = (method, params) => require('internal/inspector/session').ask(session, method, params);

/** Only functions that are compiled afterwards have their blocks counted. */
function startCounting() {
  if (session !== undefined) return;
  session = new (require('internal/inspector/session').Session)();
  session.connect();
  ask('Profiler.enable');
  ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
}

/** @type {(scripts: ScriptCoverage[]) => Record<string, CachedSourceMap>} From the text that ran, which a hook may have made. */
function sourceMapsOf(scripts) {
  /** @type {Record<string, string>} */
  const sources = binding('inspector').sourcesWithMaps();
  /** @type {Record<string, CachedSourceMap>} */
  const maps = {};
  for (const { scriptId, url } of scripts.filter((script) => Object.hasOwn(sources, script.scriptId))) {
    const { findReference, readMap } = require('internal/modules/source_map_support');
    const [reference = 'data:', map] = [findReference(sources[scriptId]), readMap(url, sources[scriptId])];
    const remote = URL.canParse(reference) && !reference.startsWith('data:') ? reference : null;
    maps[url] = { lineLengths: map?.lineLengths ?? [], data: map?.payload ?? null, url: remote };
  }
  return maps;
}

/** @returns {Counts} For each script of the program's own. The counts start again from zero. */
function takeCounts() {
  /** @type {Counts} */
  const { result: all, timestamp } = /** @type {Counts} */ (ask('Profiler.takePreciseCoverage'));
  const result = all.filter(({ url }) => url !== '' && !url.startsWith('node:'));
  const maps = sourceMapsOf(result);
  return { result, timestamp, ...(Object.keys(maps).length > 0 && { 'source-map-cache': maps }) };
}

function takeCoverage() {
  if (directory === undefined) return;
  const name = `coverage-${process.pid}-${Date.now()}-${require('internal/worker/thread').thread.threadId}.json`;
  require('internal/v8/files').save(directory, name, JSON.stringify(takeCounts()));
}

function stopCoverage() {
  if (directory !== undefined) ask('Profiler.stopPreciseCoverage');
  directory = undefined;
}

function recordUntilExit() {
  directory = require('path').resolve(process.env.NODE_V8_COVERAGE ?? '');
  // Children may start elsewhere.
  process.env.NODE_V8_COVERAGE = directory;
  startCounting();
  require('internal/process/last_steps').beforeLeaving(takeCoverage);
}

module.exports = { recordUntilExit, startCounting, stopCoverage, takeCounts, takeCoverage };
