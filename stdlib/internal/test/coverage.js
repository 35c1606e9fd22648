'use strict';
// Sums V8's counts, from every process of a run, into lines, branches and functions for each file.

const { fileURLToPath } = require('internal/url');
const { indexOfLine, inOriginalFiles } = require('internal/test/coverage_maps');
const path = require('path');

/** @import { CoverageKind, FileCoverage, Hit, Journal, Settings, Shares } from 'internal/test/types' */

const fs = require('fs');

/** No map leads to an empty line or to an import of types, yet neither has been dropped as dead code. */
const NOTHING_TO_RUN = /^\s*($|import\s+type\b)/;

/** @type {Record<string, string>} */
const KINDS = { Line: 'lines', Branch: 'branches', Function: 'functions' };

/** @typedef {import('internal/v8/coverage').Range} Range */
/** @typedef {import('internal/v8/coverage').ScriptCoverage} ScriptCoverage */
/** @typedef {{ line: number, start: number, end: number, count: number, isIgnored: boolean }} Line */

/** @type {(source: string, isMapped: boolean) => Line[]} Honours the `node:coverage` comments. */
function linesOf(source, isMapped) {
  let [start, ignored, isDisabled] = [0, 0, false];
  return source.split(/(?<=\n)/).map((text, i) => {
    const line = {
      line: i + 1,
      start,
      end: start + text.replace(/\r?\n$/, '').length,
      count: isMapped && NOTHING_TO_RUN.test(text) ? 1 : 0,
      isIgnored: isDisabled || ignored-- > 0,
    };
    const [, command, count = 1] = /\/\* node:coverage (enable|disable|ignore next) (?:(\d+) )?\*\//.exec(text) ?? [];
    if (command === 'ignore next') ignored = Number(count);
    else if (command !== undefined) isDisabled = command === 'disable';
    start += text.length;
    return line;
  });
}

/** @type {(lines: Line[], starts: number[], ranges: Range[]) => void} An inner range comes later, and overrides the lines that it holds whole. */
function addLineCounts(lines, starts, ranges) {
  const counts = lines.map(() => 0);
  for (const { startOffset, endOffset, count } of ranges) {
    for (let i = indexOfLine(starts, startOffset); lines[i]?.end <= endOffset; i++) {
      if (lines[i].start >= startOffset) counts[i] = count;
    }
  }
  for (const [i, count] of counts.entries()) lines[i].count += count;
}

/** @type {(ranges: Range[], range: Range) => number} V8 leaves out a block that ran as often as the one around it. */
const countWithin = (ranges, { startOffset, endOffset }) =>
  ranges.findLast((outer) => outer.startOffset <= startOffset && outer.endOffset >= endOffset)?.count ?? 0;

/** @type {(part: Record<string, unknown>, kind: string, total: number, covered: number) => void} */
function setShare(part, kind, total, covered) {
  part[`total${kind}Count`] = total;
  part[`covered${kind}Count`] = covered;
  part[`covered${kind}Percent`] = total === 0 ? 100 : (covered / total) * 100;
}

/** @type {(file: string, scripts: ScriptCoverage[]) => FileCoverage} From each process that loaded the file. */
function summarizeFile(file, scripts) {
  const lines = linesOf(scripts[0]?.text ?? fs.readFileSync(file, 'utf8'), scripts[0]?.text !== undefined);
  const starts = lines.map(({ start }) => start);
  const reports = scripts.map((script) => script.functions);
  const rangeLists = reports.map((report) => report.flatMap((each) => each.ranges));
  for (const ranges of rangeLists) addLineCounts(lines, starts, ranges);
  /** @param {Array<Range & { name?: string }>} ranges */
  function tally(ranges) {
    const distinct = new Map(ranges.map((range) => [`${range.startOffset}-${range.endOffset}`, range]));
    return Array.from(distinct.values(), (range) => {
      const { line, isIgnored } = lines[indexOfLine(starts, range.startOffset)];
      const count = rangeLists.reduce((sum, list) => sum + countWithin(list, range), 0);
      return { name: range.name, line, count, isIgnored };
    });
  }
  // The first function of a script is its top level.
  const functions = reports.flatMap((report) =>
    report.slice(1).map((each) => ({ ...each.ranges[0], name: each.functionName })),
  );
  const blocks = reports.flat().flatMap((each) => (each.isBlockCoverage ? each.ranges : []));
  /** @type {Record<string, unknown>} */
  const summary = { path: file };
  for (const [kind, items] of Object.entries({ Line: lines, Branch: tally(blocks), Function: tally(functions) })) {
    setShare(summary, kind, items.length, items.filter((item) => item.count > 0 || item.isIgnored).length);
    summary[KINDS[kind]] = items
      .filter((item) => !item.isIgnored)
      .map((/** @type {Hit & { name?: string }} */ { name, line, count }) =>
        kind === 'Function' ? { name, line, count } : { line, count },
      );
  }
  return /** @type {FileCoverage & typeof summary} */ (summary);
}

class Coverage {
  #settings;
  /** Where the run's other processes write their counts. @type {string | undefined} */
  #directory;
  #countsHere = false;

  /** @param {Settings} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  startHere() {
    this.#countsHere = true;
    require('internal/v8/coverage').startCounting();
  }

  variablesForChild() {
    this.#directory ??= fs.mkdtempSync(path.join(require('os').tmpdir(), 'node-coverage-'));
    return { NODE_V8_COVERAGE: this.#directory };
  }

  /** @returns {FileCoverage[]} */
  summarize() {
    const scripts = this.#takeScripts().filter(
      ({ url }) => url.startsWith('file:') && !url.includes('node-test-mock='),
    );
    const byFile = Map.groupBy(scripts, ({ url }) => /** @type {string} */ (fileURLToPath(url)));
    for (const file of this.#filesToInclude()) if (!byFile.has(file)) byFile.set(file, []);
    return Array.from(byFile)
      .filter(([file, reports]) => (reports[0]?.text !== undefined || fs.existsSync(file)) && this.#includes(file))
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .map(([file, reports]) => summarizeFile(file, reports));
  }

  /** @type {(files: FileCoverage[], journal: Journal) => void} */
  report(files, journal) {
    const [totals, thresholds] = /** @type {[Shares & Record<string, number>, Record<string, number>]} */ ([{}, {}]);
    for (const kind of Object.keys(KINDS)) {
      const [total, covered] = ['total', 'covered'].map((what) =>
        files.reduce((sum, file) => sum + Reflect.get(file, `${what}${kind}Count`), 0),
      );
      setShare(totals, kind, total, covered);
      const [name, actual] = [kind.toLowerCase(), totals[`covered${kind}Percent`]];
      thresholds[name] = this.#settings[/** @type {`${Lowercase<CoverageKind>}Coverage`} */ (`${name}Coverage`)];
      if (actual >= thresholds[name]) continue;
      journal.note(
        `Error: ${actual.toFixed(2)}% ${name} coverage does not meet threshold of ${thresholds[name]}%.`,
        'error',
      );
      journal.isSuccess = false;
      process.exitCode = 1;
    }
    journal.emit('test:coverage', {
      nesting: 0,
      summary: { workingDirectory: this.#settings.cwd, files, totals, thresholds },
    });
  }

  /** @returns {import('internal/v8/coverage').Counts[]} */
  #takeCounts() {
    if (this.#countsHere) return [require('internal/v8/coverage').takeCounts()];
    const directory = this.#directory;
    if (directory === undefined) return [];
    /** @param {string} name */
    const read = (name) => JSON.parse(fs.readFileSync(path.join(directory, name), 'utf8'));
    const counts = fs.readdirSync(directory).map(read);
    fs.rmSync(directory, { recursive: true });
    return counts;
  }

  #takeScripts() {
    const usesMaps = require('internal/options').getOption('--enable-source-maps');
    return this.#takeCounts().flatMap(({ result, 'source-map-cache': maps }) =>
      result.flatMap((script) =>
        usesMaps && maps?.[script.url] && !this.#isDependency(script.url)
          ? inOriginalFiles(script, maps[script.url])
          : script,
      ),
    );
  }

  /** @param {string} url  Packages often publish a map without its sources. */
  #isDependency(url) {
    return url.includes('/node_modules/') && this.#settings.coverageIncludeGlobs.length === 0;
  }

  /** @returns {string[]} Whether or not they were loaded. */
  #filesToInclude() {
    const { cwd, coverageIncludeAll } = this.#settings;
    if (!coverageIncludeAll) return [];
    const exclude = (/** @type {string} */ name) => path.basename(name) === 'node_modules';
    const names = fs.globSync('**/*.{js,mjs,cjs,ts,mts,cts}', { cwd, exclude });
    return names.map((/** @type {string} */ name) => path.resolve(cwd, name));
  }

  /** @param {string} file */
  #includes(file) {
    const { cwd, coverageExcludeGlobs: excluded, coverageIncludeGlobs: included } = this.#settings;
    /** @type {(name: string, glob: string) => boolean} A name that starts with a dot is like any other. */
    const matches = (name, glob) =>
      path.matchesGlob(name, glob) || path.matchesGlob(name.replaceAll(/(?<=^|\/)\.(?=[^./])/g, ''), glob);
    /** @param {string[]} globs */
    const isMatchedBy = (globs) =>
      globs.some((glob) => matches(path.relative(cwd, file), glob) || path.matchesGlob(file, glob));
    if (isMatchedBy(excluded.length > 0 ? excluded : require('internal/test/run').defaultPatterns())) return false;
    return included.length > 0 ? isMatchedBy(included) : !file.includes('/node_modules/');
  }
}

module.exports = { Coverage };
