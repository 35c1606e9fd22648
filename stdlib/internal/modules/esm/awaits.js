'use strict';
// Where a graph of modules has top-level await, for --experimental-print-required-tla.

const { defaultLoad, pathOf, textOf } = require('internal/modules/esm/defaults');
const { native, Slot } = require('internal/modules/esm/record');

/** @import { AnyRecord } from 'internal/modules/esm/types' */

const AWAIT = /\bfor\s+await\b|\bawait\s+using\b|\bawait\b/g;

/** @type {(words: string) => string} Something of the same length and grammar that does not wait. */
const withoutAwait = (words) => (words === 'await' ? 'void ' : words.replace('await', '     '));

/** @type {(source: string, offset: number) => boolean} V8 says whether a module waits with that one alone left in. */
function isAtTopLevel(source, offset) {
  const variant = source.replace(AWAIT, (words, at) => (at === offset ? words : withoutAwait(words)));
  const module = new Slot();
  native.compile(module, variant, { filename: '' });
  return native.hasTopLevelAwait(module);
}

/** @typedef {{ url: string, line: number, column: number, sourceLine: string }} Place  Both count from 1. */

/** @type {(url: string, source: string, offset: number) => Place} */
function placeAt(url, source, offset) {
  const before = source.slice(0, offset).split('\n');
  const line = before.length;
  const sourceLine = source.split(/\r?\n/)[line - 1];
  return Object.setPrototypeOf({ url, line, column: before[line - 1].length + 1, sourceLine }, null);
}

/** @type {(root: AnyRecord) => Place[]} */
function findAwaits(root) {
  const graph = new Set([root]);
  const places = [];
  for (const record of graph) {
    for (const dependency of record.dependencies ?? []) graph.add(dependency);
    if (!record.isSource || !native.hasTopLevelAwait(record) || !/\.m?js$/.test(`${pathOf(record.url)}`)) continue;
    const source = textOf(defaultLoad(record.url, {}).source);
    for (const { index } of source.matchAll(AWAIT)) {
      if (isAtTopLevel(source, index)) places.push(placeAt(record.url, source, index));
    }
  }
  return places;
}

/** @param {Place} place */
function describePlace({ url, line, column, sourceLine }) {
  return `${pathOf(url)}:${line}\n\n${sourceLine}\n${sourceLine.slice(0, column - 1).replace(/[^\t]/g, ' ')}^\n\n`;
}

/** @type {(error: Error, root: AnyRecord) => void} */
function showAwaits(error, root) {
  const places = findAwaits(root);
  Object.defineProperty(error, 'topLevelAwaitLocations', { value: places, writable: true, configurable: true });
  error.stack = places.map(describePlace).join('') + error.stack;
}

module.exports = { showAwaits };
