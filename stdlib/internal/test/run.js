'use strict';
// run(), and `--test`: runs test files, in processes of their own or in this one.

const { getOption } = require('internal/options');
const { Readable } = require('internal/streams/readable');
const { exitWith, hasRunner, hosting } = require('internal/test/harness');
const { importForRun } = require('internal/test/invoke');
const { Session } = require('internal/test/session');
const { optionsFromFlags, readSettings } = require('internal/test/settings');
const path = require('path');

/** @import { RunOptions, Settings, TestEvent } from 'internal/test/types' */

function defaultPatterns() {
  const extensions = getOption('--no-strip-types') ? '{js,mjs,cjs}' : '{js,mjs,cjs,ts,mts,cts}';
  return [`**/{test,test-*,*[._-]test}.${extensions}`, `**/test/**/*.${extensions}`];
}

/** @typedef {InstanceType<typeof Session>} Run */

class TestsStream extends Readable {
  constructor() {
    super({ objectMode: true, highWaterMark: Number.MAX_SAFE_INTEGER });
  }

  _read() {}
}

/** @type {(settings: Settings) => string[]} */
function findFiles({ files, globPatterns, cwd, shard }) {
  const patterns =
    /** @type {number} */ (globPatterns?.length) > 0 ? /** @type {string[]} */ (globPatterns) : defaultPatterns();
  /** @param {string} name */
  const exclude = (name) => path.basename(name) === 'node_modules';
  /** @type {string[]} */
  const all = files ?? require('fs').globSync(patterns, { cwd, exclude }).sort();
  return shard ? all.filter((_, i) => i % shard.total === shard.index - 1) : all;
}

/** @type {(session: Run, name: string, file: string, body: Function, options?: object) => void} */
function addFile(session, name, file, body, options = {}) {
  session.root.add({ name, body, options, location: { line: 1, column: 1, file } });
}

/** @type {(session: Run, settings: Settings, names: string[]) => void} Without isolation, all the files share one. */
function declareProcesses(session, settings, names) {
  const { RelayedFile } = require('internal/test/child');
  const shared = settings.isolation === 'none' ? ['--test', '--test-isolation=none', '--', ...names] : undefined;
  /** @type {boolean[]} */
  const busy = [];
  for (const name of shared ? names.slice(0, 1) : names) {
    const file = path.resolve(settings.cwd, name);
    const relayed = new RelayedFile(session, name, file, shared);
    /** @param {{ signal: Signal }} context */
    const body = ({ signal }) => {
      const slot = busy.includes(false) ? busy.indexOf(false) : busy.length;
      busy[slot] = true;
      return relayed.run(settings, slot + 1, signal).finally(() => busy.fill(false, slot, slot + 1));
    };
    addFile(session, name, file, body, { relayed, signal: settings.signal });
  }
}

/** @type {(session: Run, settings: Settings, names: string[]) => Promise<void>} */
async function declareHere(session, settings, names) {
  process.env.NODE_TEST_WORKER_ID = '1';
  session.coverage?.startHere();
  session.watchProcess();
  hosting.session = session;
  await settings.preload?.();
  for (const name of names) {
    const file = path.resolve(settings.cwd, name);
    const countBefore = session.testCount;
    session.currentFile = file;
    const loaded = importForRun(require('internal/url').pathToFileURL(file).href);
    const hasFailed = await loaded.then(
      () => false,
      () => true,
    );
    if (hasFailed || session.testCount === countBefore) addFile(session, name, file, () => loaded);
  }
  hosting.session = undefined;
}

/** @type {(settings: Settings) => number} */
function concurrencyOf(settings) {
  const { concurrency, inspectPort, isolation } = settings;
  if (isolation === 'none') return 1;
  if (inspectPort === undefined && require('internal/test/child').isInspected(settings)) {
    process.emitWarning(
      'Using the inspector with --test forces running at a concurrency of 1. Use the inspectPort option to run with concurrency',
    );
    return 1;
  }
  return concurrency === true ? Math.max(require('os').availableParallelism() - 1, 1) : concurrency || 1;
}

/** @type {(settings: Settings, send: (event: TestEvent) => void, prepare?: (session: Run) => unknown) => Promise<void>} */
async function runFiles(settings, send, prepare) {
  // Modules that this process has loaded could not be loaded again after a change.
  const isHere = settings.isolation === 'none' && !settings.watch;
  const session = new Session(settings, send, {
    concurrency: concurrencyOf(settings),
    timeout: isHere ? settings.timeout : undefined,
  });
  const names = findFiles(settings);
  await prepare?.(session);
  await session.setUp();
  await (isHere ? declareHere : declareProcesses)(session, settings, names);
  // A command's run ends with its process, so that an error which comes after the last test is reported too.
  const endsWithProcess = isHere && settings.preload !== undefined && !settings.forceExit;
  if (!endsWithProcess) session.onDrained = () => session.finish();
  session.root.open();
}

/** @param {RunOptions} [options] */
function run(options = {}) {
  const settings = readSettings(options);
  const stream = new TestsStream();
  /** @param {TestEvent} event */
  function send(event) {
    try {
      stream.emit(event.type, event.data);
    } catch (error) {
      // A listener's fault must not stall the run.
      process.nextTick(() => {
        throw error;
      });
    }
    stream.push(event);
    // The summary of each file's own process comes first.
    if (event.type === 'test:summary' && event.data.file === undefined && !settings.watch) stream.push(null);
  }
  async function watch() {
    await settings.setup?.(stream);
    await require('internal/test/watch').watchFiles(settings, send);
    stream.push(null);
  }
  const running = settings.watch ? watch() : runFiles(settings, send, () => settings.setup?.(stream));
  running.catch((error) => stream.destroy(error));
  return stream;
}

/** @param {() => Promise<void>} preload  For tests that run in this process. */
function runFromCommandLine(preload) {
  const [index, total] = getOption('--test-shard')?.split('/').map(Number) ?? [];
  const options = optionsFromFlags();
  const globPatterns = binding('options').arguments();
  const settings = readSettings({
    ...options,
    globPatterns,
    preload,
    ...(hasRunner() && { isChild: true, summaryFile: process.cwd() }),
    concurrency: options.concurrency ?? true,
    isolation: getOption('--test-isolation'),
    shard: index === undefined ? undefined : { index, total },
  });
  const { concurrency = true, timeout = Infinity, isolation, shard } = settings;
  require('util').debuglog('test_runner')('settings: %O', {
    concurrency: isolation === 'none' ? 1 : concurrency,
    timeout,
    isolation,
    shard,
    globPatterns,
  });
  if (globPatterns.length > 0 && findFiles({ ...settings, shard: undefined }).length === 0) {
    require('internal/process/stdio').writeStdio(2, `Could not find '${globPatterns.join(', ')}'\n`);
    process.exit(1);
  }
  const send = settings.isChild
    ? require('internal/test/child').sendToRunner
    : require('internal/test/reporters').openReporters(settings);
  /** @type {Run | undefined} */
  let current;
  /** @param {Run} session */
  const prepare = (session) => {
    current = session;
  };
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => (current?.isFinished === false ? current.interrupt() : process.exit()));
  }
  (settings.watch ? require('internal/test/watch').watchFiles : runFiles)(settings, send, prepare).catch(exitWith);
}

module.exports = { defaultPatterns, findFiles, run, runFiles, runFromCommandLine };
