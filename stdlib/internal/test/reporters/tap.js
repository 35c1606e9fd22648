'use strict';
// The Test Anything Protocol, version 13 (testanything.org), with each result's details in YAML.

const { causeOf } = require('internal/test/failure');
const { coverageTable } = require('internal/test/reporters/coverage');
const { indented } = require('internal/test/reporters/text');
const { inspect } = require('internal/util/inspect');

/** @import { TestEvent, TestResult } from 'internal/test/types' */

/** @type {Record<string, string>} */
const ESCAPES = {
  '\b': '\\b',
  '\f': '\\f',
  '\t': '\\t',
  '\n': '\\n',
  '\r': '\\r',
  '\v': '\\v',
  '\\': '\\\\',
  '#': '\\#',
};

/** @param {unknown} text */
const escaped = (text) => `${text}`.replace(/[\b\f\t\n\r\v\\#]/g, (character) => ESCAPES[character]);

/** @type {(name: string, value: unknown, outer?: object[]) => string[]} */
function yamlLines(name, value, outer = []) {
  if (value === undefined) return [];
  if (value === null) return [`${name}: ~`];
  if (typeof value === 'string' && value.includes('\n')) return [`${name}: |-`, indented(value, '  ')];
  if (typeof value !== 'object' || value instanceof Date)
    return [`${name}: ${inspect(value, { breakLength: Infinity })}`];
  if (outer.includes(value)) return [`${name}: <Circular>`];
  const inner = Object.entries(value).flatMap(([key, item]) => yamlLines(key, item, [...outer, value]));
  return [`${name}:`, ...inner.map((line) => indented(line, '  '))];
}

/** @param {string} frame */
const isOfProgram = (frame) => /:\d+\)?$/.test(frame) && !/(^|[( ])node:/.test(frame) && !frame.includes(' async ');

/** @typedef {CodedError & { actual?: unknown, expected?: unknown, operator?: string }} Thrown */

/** @type {(error: Thrown & { failureType?: string, exitCode?: number, signal?: string }) => string[]} */
function errorLines(error) {
  const { failureType, exitCode, signal } = error;
  const thrown = /** @type {Partial<Error> | undefined} */ (causeOf(error));
  const {
    name,
    code = error.code,
    stack,
    expected,
    actual,
    operator,
  } = thrown instanceof Error ? /** @type {Thrown} */ (thrown) : error;
  const fields = { failureType, exitCode, signal, error: thrown?.message ?? error.message, code };
  const comparison = operator === undefined ? {} : { expected, actual, operator };
  const lines = Object.entries({ ...fields, name: name === 'Error' ? undefined : name, ...comparison });
  const frames = Array.from(`${stack}`.matchAll(/^ {4}at (.*)/gm), (match) => `  ${match[1]}`);
  return [
    ...lines.flatMap(([key, value]) => yamlLines(key, value)),
    ...((thrown instanceof Error ? frames.length > 0 : frames.some(isOfProgram)) ? ['stack: |-', ...frames] : []),
  ];
}

/** @param {TestResult} result */
function directiveOf({ skip, todo, expectFailure }) {
  const [word, reason] =
    Object.entries({ SKIP: skip, TODO: todo, 'EXPECTED FAILURE': expectFailure }).find(([, set]) => set) ?? [];
  return word === undefined ? '' : ` # ${word}${reason === true ? '' : ` ${escaped(reason)}`}`;
}

/** @param {TestResult} result */
function resultText(result) {
  const { details, file, line, column } = result;
  const fields = [
    ...yamlLines('duration_ms', Number(details.duration_ms.toFixed(6))),
    ...yamlLines('type', details.type),
    ...(details.error && file ? yamlLines('location', `${file}:${line}:${column}`) : []),
    ...(details.error ? errorLines(details.error) : []),
  ];
  const heading = `${details.error ? 'not ok' : 'ok'} ${result.testNumber} - ${escaped(result.name)}${directiveOf(result)}`;
  return `${heading}\n${indented(['---', ...fields, '...'].join('\n'), '  ')}`;
}

/** @param {import('internal/test/types').TestIdentity} test */
const interruptedText = ({ name, file, line, column }) =>
  `# ${escaped(`Interrupted while running: ${name}${file ? ` at ${file}:${line}:${column}` : ''}`)}`;

/** @type {(event: TestEvent) => string | undefined} */
function textOf({ type, data }) {
  switch (type) {
    case 'test:start':
      return `# Subtest: ${escaped(data.name)}`;
    case 'test:pass':
    case 'test:fail':
      return resultText(data);
    case 'test:plan':
      return `1..${data.count}`;
    case 'test:stdout':
    case 'test:stderr':
      return data.message.trim() && `# ${escaped(data.message.trimEnd())}`;
    case 'test:diagnostic':
    case 'test:log':
      return `# ${escaped(data.message)}`;
    case 'test:coverage':
      return coverageTable(data.summary, '# ').trimEnd();
    case 'test:interrupted':
      return data.tests.map(interruptedText).join('\n');
  }
}

/** @returns {import('../reporters').Format} */
function create() {
  return {
    start: 'TAP version 13\n',
    write(event) {
      const text = textOf(event);
      return (
        text && `${indented(text, '    '.repeat(/** @type {{ nesting?: number }} */ (event.data)?.nesting ?? 0))}\n`
      );
    },
  };
}

module.exports = { create };
