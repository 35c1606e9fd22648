'use strict';
// Sends a run's events to the reporters that the command line names.

const { ERR_INVALID_ARG_VALUE } = require('internal/errors');
const { getOptions } = require('internal/options');
const { writeStdio } = require('internal/process/stdio');
const { printSoon } = require('internal/test/output');

/** @import { Settings, TestEvent } from 'internal/test/types' */

const EXIT_BROKEN_REPORTER = 7;
const BUILT_IN = ['dot', 'junit', 'lcov', 'spec', 'tap'];
/** @type {Record<string, 1 | 2>} */
const DESCRIPTORS = { stdout: 1, stderr: 2 };

/**
 * @typedef {{ start?: string, write: (event: TestEvent) => string | undefined, end?: () => string }} Format
 * @typedef {{ write: (event: TestEvent) => void, end: () => unknown }} Sink
 */

/** @type {(name: string, stream?: object) => Format} The stream decides whether there are colours. */
const createFormat = (name, stream = process.stdout) => require(`internal/test/reporters/${name}`).create(stream);

/** @type {(destination: string) => (text: string) => void} */
function openDestination(destination) {
  if (Object.hasOwn(DESCRIPTORS, destination)) return (text) => writeStdio(DESCRIPTORS[destination], text);
  const { openSync, writeFileSync } = require('fs');
  const fd = openSync(destination, 'w');
  return (text) => writeFileSync(fd, text);
}

/** @type {(format: Format, print: (text: string) => void) => Sink} */
function builtInSink(format, print) {
  /** @param {string | undefined} text */
  const printAny = (text) => text && printSoon(() => print(text));
  printAny(format.start);
  return { write: (event) => printAny(format.write(event)), end: () => printAny(format.end?.()) };
}

/** @type {(specifier: string, print: (text: string) => void) => Sink} */
function customSink(specifier, print) {
  const events = new (require('stream').PassThrough)({ objectMode: true });
  async function report() {
    const loaded = await require('internal/test/invoke').importForRun(specifier);
    const reporter = loaded.default ?? loaded;
    const isClass = Object.hasOwn(reporter.prototype ?? {}, 'constructor');
    // Flowing, because an iterator would drop the text that came just before an error.
    const output = events.compose(isClass ? new reporter() : reporter).on('data', print);
    await require('stream/promises').finished(output);
  }
  const finished = report().catch((error) => {
    writeStdio(2, `${require('internal/util/inspect').inspect(error)}\n`);
    process.exit(EXIT_BROKEN_REPORTER);
  });
  return { write: (event) => events.write(event), end: () => events.end() && finished };
}

/** @type {(settings: Settings) => (event: TestEvent) => void} It also sets the exit code. */
function openReporters({ summaryFile, forceExit, watch }) {
  const names = getOptions('--test-reporter');
  const destinations = getOptions('--test-reporter-destination');
  if (names.length + destinations.length === 0) names.push('spec');
  if (names.length === 1 && destinations.length === 0) destinations.push('stdout');
  if (names.length !== destinations.length) {
    throw ERR_INVALID_ARG_VALUE(
      '--test-reporter',
      names,
      "must match the number of specified '--test-reporter-destination'",
    );
  }
  const sinks = names.map((name, i) => {
    const print = openDestination(destinations[i]);
    const stream = Object.hasOwn(DESCRIPTORS, destinations[i])
      ? process[/** @type {'stdout' | 'stderr'} */ (destinations[i])]
      : {};
    return BUILT_IN.includes(name) ? builtInSink(createFormat(name, stream), print) : customSink(name, print);
  });
  return (event) => {
    for (const sink of sinks) sink.write(event);
    if (event.type !== 'test:summary' || event.data.file !== summaryFile || watch) return;
    if (!event.data.success) process.exitCode = 1;
    const ended = Promise.all(sinks.map((sink) => sink.end()));
    if (forceExit) ended.then(() => process.exit());
  };
}

module.exports = { createFormat, openReporters };
