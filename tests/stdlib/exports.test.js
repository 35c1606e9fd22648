'use strict';
// Compares the names that we offer with Node 26's, and the differences with the list that `evpack build` warns from.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { objectAt, read } = require('./exports/names');
const reference = require('./exports/node26.json');

const list = fs.readFileSync(`${__dirname}/../../compiler/analysis/missing_apis.inc`, 'utf8');
const knownGaps = Array.from(list.matchAll(/^"(.+)",$/gm), (match) => match[1]);

const isWithin = (path, gap) => path === gap || path.startsWith(`${gap}.`);

const onlyRefuses = (value) =>
  typeof value === 'function' &&
  /^[^{]*\{\s*throw ERR_FEATURE_UNAVAILABLE/.test(Function.prototype.toString.call(value));

function isMissing(path) {
  const split = path.lastIndexOf('.');
  try {
    if (split < 0) return objectAt(path) === undefined;
    const found = read(objectAt(path.slice(0, split)), path.slice(split + 1), path.slice(0, split));
    return found === undefined || onlyRefuses(found.value);
  } catch {
    return true;
  }
}

const paths = Object.entries(reference).flatMap(([holder, names]) => [
  holder,
  ...names.split(' ').flatMap((name) => (name === '' ? [] : [`${holder}.${name}`])),
]);
process.removeAllListeners('warning');

test('every name of Node 26 is here, or is listed as missing', () => {
  const unlisted = paths.filter((path) => isMissing(path) && !knownGaps.some((gap) => isWithin(path, gap)));
  assert.deepEqual([...new Set(unlisted)], []);
});

test('nothing that works is listed as missing', () => {
  const works = (gap) => ![gap, ...paths.filter((path) => isWithin(path, gap))].some(isMissing);
  assert.deepEqual(knownGaps.filter(works), []);
});
