'use strict';
// Moves V8's counts from generated code to the files that its source map names.

const { defineErrors } = require('internal/errors');
const { SourceMap } = require('internal/modules/source_map');

/** @typedef {import('internal/v8/coverage').ScriptCoverage} ScriptCoverage */
/** @typedef {import('internal/v8/coverage').Range} Range */

const { ERR_SOURCE_MAP_CORRUPT, ERR_SOURCE_MAP_MISSING_SOURCE } = defineErrors({
  ERR_SOURCE_MAP_CORRUPT: [Error, (url) => `The source map for '${url}' does not exist or is corrupt.`],
  ERR_SOURCE_MAP_MISSING_SOURCE: [
    Error,
    (source, url) => `Cannot find '${source}' imported from the source map for '${url}'`,
  ],
});

/** @type {(lengths: number[]) => number[]} */
function lineStartsOf(lengths) {
  let next = 0;
  return lengths.map((length) => (next += length + 1) - length - 1);
}

/** @type {(starts: number[], offset: number) => number} */
function indexOfLine(starts, offset) {
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (starts[middle] <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** @type {(map: InstanceType<typeof SourceMap>) => Map<string, { first: number, last: number }>} By source: the lines that code has come from. */
function mappedExtents(map) {
  const extents = new Map();
  let entry = map.findEntry(Infinity, Infinity);
  for (
    ;
    entry.generatedLine !== undefined;
    entry = map.findEntry(entry.generatedLine, Number(entry.generatedColumn) - 1)
  ) {
    const { originalSource, originalLine: line } = entry;
    if (line === undefined) continue;
    const { first = line, last = line } = extents.get(originalSource) ?? {};
    extents.set(originalSource, { first: Math.min(first, line), last: Math.max(last, line) });
  }
  return extents;
}

/**
 * @param {ScriptCoverage} script
 * @param {import('internal/v8/coverage').CachedSourceMap} cached
 * @returns {ScriptCoverage[]} One for each source, with its text if the map has that.
 */
function inOriginalFiles({ url: generated, functions: [topLevel, ...inner] }, { data, lineLengths }) {
  if (data === null) throw ERR_SOURCE_MAP_CORRUPT(generated);
  const map = new SourceMap(data);
  const starts = lineStartsOf(lineLengths);
  const extents = mappedExtents(map);
  /** @param {number} offset */
  function origin(offset) {
    const line = indexOfLine(starts, offset);
    return map.findEntry(line, offset - starts[line]);
  }
  return (data.sources ?? []).flatMap((url, index) => {
    const text = data.sourcesContent?.[index] ?? readOriginal(url);
    if (text === undefined) throw ERR_SOURCE_MAP_MISSING_SOURCE(url, generated);
    const lines = text.split('\n');
    const originalStarts = lineStartsOf(lines.map((line) => line.length));
    /** @type {(range: Range) => Range[]} */
    function move({ startOffset, endOffset, count }) {
      const [first, last] = [origin(startOffset), origin(endOffset - 1)];
      if (first.originalSource !== url || last.originalSource !== url) return [];
      // A map tells where a token starts, and not where it ends.
      const end = originalStarts[Number(last.originalLine)] + (lines[Number(last.originalLine)]?.length ?? 0);
      return [
        {
          startOffset: originalStarts[Number(first.originalLine)] + Number(first.originalColumn),
          endOffset: end,
          count,
        },
      ];
    }
    const [whole, ...blocks] = topLevel.ranges;
    // What lies outside has been left out of the generated code, and never runs.
    const { first = 0, last = -1 } = extents.get(url) ?? {};
    const kept = { startOffset: originalStarts[first] ?? 0, endOffset: originalStarts[last + 1] ?? text.length };
    const functions = [
      { ...topLevel, ranges: [{ ...whole, ...kept }, ...blocks.flatMap(move)] },
      ...inner
        .filter((each) => move(each.ranges[0]).length > 0)
        .map((each) => ({ ...each, ranges: each.ranges.flatMap(move) })),
    ];
    return [{ scriptId: '', url, functions, text }];
  });
}

/** @type {(url: string) => string | undefined} */
function readOriginal(url) {
  const { existsSync, readFileSync } = require('fs');
  const file = url.startsWith('file:') && require('internal/url').fileURLToPath(url);
  return file && existsSync(file) ? readFileSync(file, 'utf8') : undefined;
}

module.exports = { indexOfLine, inOriginalFiles };
