'use strict';
// A line for each test, indented under its suites, and the failures at the end.

const { coverageTable } = require('internal/test/reporters/coverage');
const { Painter, placeOf } = require('internal/test/reporters/text');

/** @import { TestIdentity, TestResult } from 'internal/test/types' */

/** @type {Record<string, 'blue' | 'yellow' | 'red'>} */
const LEVEL_COLORS = { info: 'blue', warn: 'yellow', error: 'red' };

/** @type {(stream: object) => import('../reporters').Format} */
function create(stream) {
  const painter = new Painter(stream);
  /** Tests that have started and have no heading yet. @type {TestIdentity[]} */
  const unannounced = [];
  /** @type {TestResult[]} */
  const failures = [];
  /** @param {{ nesting: number }} data */
  const indentOf = ({ nesting }) => '  '.repeat(nesting);

  /** @param {TestResult} result */
  function resultText(result) {
    unannounced.pop();
    const headings = unannounced.splice(0).map((test) => `${indentOf(test)}▶ ${test.name}\n`);
    if (result.details.error && result.details.error.failureType !== 'subtestsFailed') failures.push(result);
    return `${headings.join('')}${indentOf(result)}${painter.resultLine(result)}\n`;
  }

  /** @param {TestResult} result */
  const failureText = (result) => (result.file ? `test at ${placeOf(result)}\n` : '') + painter.failureText(result);

  const takeFailures = () =>
    failures.length === 0
      ? ''
      : `\n${painter.paint('red', '✖ failing tests:')}\n\n${failures.splice(0).map(failureText).join('\n')}`;

  /** @param {TestIdentity} test */
  const interruptedText = (test) =>
    `${painter.paint('yellow', `⚠ ${test.name}`)}${test.file ? ` (${placeOf(test)})` : ''}\n`;

  return {
    write({ type, data }) {
      switch (type) {
        case 'test:start':
          return void unannounced.push(data);
        case 'test:pass':
        case 'test:fail':
          return resultText(data);
        case 'test:stdout':
        case 'test:stderr':
          return data.message;
        case 'test:diagnostic':
        case 'test:log':
          return `${indentOf(data)}${painter.paint(LEVEL_COLORS[data.level ?? 'info'], `ℹ ${data.message}`)}\n`;
        case 'test:interrupted':
          return `\nInterrupted while running:\n\n${data.tests.map(interruptedText).join('')}`;
        case 'test:coverage':
          return painter.paint('blue', coverageTable(data.summary, 'ℹ ', painter.hasColors));
        case 'test:summary':
          return data.file === undefined ? takeFailures() : undefined;
        case 'test:watch:restarted':
          return `\nRestarted at ${new Date().toLocaleString()}\n`;
      }
    },
    end: takeFailures,
  };
}

module.exports = { create };
