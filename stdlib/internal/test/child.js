'use strict';
// Runs a test file in its own process. Its events come as marked lines among its output, which keeps their order.

const { Buffer } = require('buffer');
const { writeStdio } = require('internal/process/stdio');
const { failure } = require('internal/test/failure');
const { RUNNER_VARIABLE } = require('internal/test/harness');
const { flagsForChild } = require('internal/test/settings');
const { packThrown, unpackThrown } = require('internal/worker/errors');
const { deserialize, serialize } = require('internal/v8/serializer');

/** @import { Readable } from 'internal/streams/types' */
/** @import { EventData, Session, Settings, TestEvent, TestResult } from 'internal/test/types' */

const MARK = '\0test-event:';

/** @returns {string[]} But for those of installed packages. */
function loadedFiles() {
  const imported = require('internal/modules/esm/loader').loadedUrls();
  const { pathOf } = require('internal/modules/esm/defaults');
  const paths = [...Object.keys(require('module')._cache), ...imported.flatMap((url) => pathOf(url) ?? [])];
  return paths.filter((path) => !path.includes('/node_modules/'));
}

/** @param {TestEvent} event */
function sendToRunner({ type, data }) {
  if (type === 'test:summary' && !data.success) process.exitCode = 1;
  if (type === 'test:summary') sendToRunner({ type: 'test:files', data: { paths: loadedFiles() } });
  const { details } = /** @type {Partial<TestResult>} */ (data);
  const packed = details?.error ? { ...data, details: { ...details, error: packThrown(details.error) } } : data;
  const line = `${MARK}${serialize([type, packed]).toString('base64')}\n`;
  require('internal/test/output').printSoon(() => writeStdio(1, line));
  if (type === 'test:summary' && require('internal/options').getOption('--test-force-exit')) process.exit();
}

/** @type {(text: string) => TestEvent} */
function readEvent(text) {
  const [type, data] = /** @type {[keyof EventData, { details?: { error?: unknown } }]} */ (
    deserialize(Buffer.from(text, 'base64'))
  );
  if (data.details?.error) data.details.error = unpackThrown(/** @type {object} */ (data.details.error));
  return /** @type {TestEvent} */ ({ type, data });
}

/** @type {(event: TestEvent) => boolean} The runner writes its own. */
const isTotal = ({ type, data }) =>
  /** @type {{ nesting?: number }} */ (data).nesting === 0 &&
  (type === 'test:plan' || (type === 'test:diagnostic' && !data.file && /^\w+ [\d.]+$/.test(data.message)));

/** @type {(stream: Readable, onLine: (line: string) => void) => void} */
function readLines(stream, onLine) {
  require('readline').createInterface({ input: stream, crlfDelay: Infinity }).on('line', onLine);
}

/** This process's own options, but for those that say what to run and how to report it. */
function inheritedFlags() {
  /** @type {Array<[string, string | true]>} */
  const options = binding('options').options();
  return options
    .filter(([name]) => !/^--(test(?!-update)|experimental-test-(coverage|tag)|eval|print|input-type|watch)/.test(name))
    .map(([name, value]) => (value === true ? name : `${name}=${value}`));
}

const INSPECTOR_NOTICE = /^(Debugger (listening on|attached|ending on)|For help, see|Waiting for the debugger)/;

let inspectedFiles = 0;

/** @param {Settings} settings */
const isInspected = ({ execArgv = [] }) =>
  [...inheritedFlags(), ...execArgv].some((flag) => /^--inspect(-brk|-wait)?(=|$)/.test(flag));

/** @type {(settings: Settings) => string[]} Each file's process gets a port of its own. */
function inspectorFlags(settings) {
  const { inspectPort } = settings;
  if (!isInspected(settings)) return [];
  const port = typeof inspectPort === 'function' ? inspectPort() : inspectPort;
  return [`--inspect-port=${port ?? (process.debugPort && process.debugPort + inspectedFiles++)}`];
}

/** One test file, as a test of the run. */
class RelayedFile {
  /** They wait here until it is this file's turn to be reported. @type {TestEvent[]} */
  events = [];
  hasResults = false;
  /** What its process has loaded, if that got as far as to say. @type {string[] | undefined} */
  loadedFiles;
  #hasFailures = false;
  #session;
  #name;
  #path;
  #program;

  /**
   * @param {Session} session
   * @param {string} name
   * @param {string} path
   * @param {string[]} [program]  What follows the options in the command.
   */
  constructor(session, name, path, program = [path]) {
    this.#program = program;
    this.#session = session;
    this.#name = name;
    this.#path = path;
  }

  /** @type {(settings: Settings, workerId: number, signal: Signal) => Promise<void>} */
  async run(settings, workerId, signal) {
    const { cwd, execArgv = [], argv = [] } = settings;
    const env = {
      ...(settings.env ?? process.env),
      ...this.#session.coverage?.variablesForChild(),
      NODE_TEST_CONTEXT: 'child-v8',
      NODE_TEST_WORKER_ID: workerId,
      [RUNNER_VARIABLE]: process.pid,
    };
    const args = [
      ...inheritedFlags(),
      ...inspectorFlags(settings),
      ...flagsForChild(settings),
      ...execArgv,
      ...this.#program,
      ...argv,
    ];
    const child = require('child_process').spawn(process.execPath, args, {
      cwd,
      env,
      signal,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    readLines(/** @type {Readable} */ (child.stdout), (line) => this.#onOutput(line));
    readLines(/** @type {Readable} */ (child.stderr), (line) => {
      // A debugger's client waits for these, whatever the reporter.
      if (INSPECTOR_NOTICE.test(line) && isInspected(settings)) writeStdio(2, `${line}\n`);
      else this.#relay('test:stderr', { file: this.#name, message: `${line}\n` });
    });
    const [exitCode, exitSignal] = await require('events').once(child, 'close');
    if (exitCode === 0) return;
    const error = failure(this.#hasFailures ? 'subtestsFailed' : 'testCodeFailure', 'test failed');
    throw Object.assign(error, { exitCode, signal: exitSignal });
  }

  /** @param {string} line */
  #onOutput(line) {
    const [text, encoded] = line.split(MARK);
    if (encoded === undefined || text !== '') this.#relay('test:stdout', { file: this.#name, message: `${text}\n` });
    if (encoded === undefined) return;
    const event = readEvent(encoded);
    this.hasResults ||= event.type === 'test:start';
    this.#hasFailures ||= event.type === 'test:fail' && !event.data.todo;
    if (event.type === 'test:files') this.loadedFiles = event.data.paths;
    else if (!isTotal(event)) this.#relay(event.type, event.data);
  }

  /** @type {(type: keyof EventData, data: TestEvent['data']) => void} */
  #relay(type, data) {
    this.events.push(/** @type {TestEvent} */ ({ type, data: { ...data, entryFile: this.#path } }));
    this.#session.journal.reportDue();
  }
}

module.exports = { isInspected, RelayedFile, sendToRunner };
