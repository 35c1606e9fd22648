'use strict';
// Opens and closes this thread's port for debuggers: by inspector.open(), by --inspect and its forms, or by SIGUSR1.

const { address, chosen, isDebugPort } = require('internal/inspector/address');
const { getOption } = require('internal/options');

const HELP = 'For help, see: https://nodejs.org/learn/getting-started/debugging';
const EXIT_BAD_OPTION = 9;

/** @type {{ server: object, url: string } | undefined} */
let listening;
let hasEverOpened = false;

const native = () => binding('inspector');

/** @param {string} text */
const say = (text) => binding('core').writeAll(2, `${text}\n`);

/** @returns {string[]} Where the address, whose path is all that keeps others out, is made known. */
const publicity = () => (getOption('--inspect-publish-uid') ?? 'stderr,http').split(',');

/** @type {(waits: boolean, port?: number, host?: string) => void} A failure is printed, and the program goes on. */
function open(waits, port = address().port, host = address().host) {
  require('internal/modules/shared').stopAdopting();
  const { threadId } = require('internal/worker/thread').thread;
  const script = process.argv[1];
  const settings = {
    host,
    port,
    threadId,
    title: script ?? `${process.title}[${process.pid}]`,
    scriptUrl: script ? require('internal/url').pathToFileURL(script).href : 'file://',
    isListed: publicity().includes('http'),
    hasTargets: Boolean(getOption('--experimental-worker-inspection')),
  };
  native().expectDebugger(waits);
  const server = native().createServer();
  const outcome = JSON.parse(native().startServer(server, JSON.stringify(settings)) || '{"error":"no thread"}');
  if (outcome.error !== undefined) {
    native().stopServer(server);
    say(`Starting inspector on ${host}:${port} failed: ${outcome.error}`);
    native().expectDebugger(false);
    return;
  }
  listening = { server, url: outcome.url };
  Object.assign(chosen, { host, port: outcome.port });
  if (!hasEverOpened) {
    hasEverOpened = true;
    require('internal/inspector/hooks').forwardConsole();
    require('internal/process/uncaught').fatalErrorWatchers.push(native().reportException);
  }
  if (publicity().includes('stderr')) say(`Debugger listening on ${outcome.url}\n${HELP}`);
  native().waitForDebugger();
}

function close() {
  if (listening === undefined) return;
  const { server, url } = listening;
  listening = undefined;
  native().stopServer(server);
  if (publicity().includes('stderr')) say(`Debugger ending on ${url}\n${HELP}`);
}

function openOnSignal() {
  if (listening === undefined && !getOption('--disable-sigusr1')) open(false);
}

function openAsOptionsSay() {
  const problem =
    (!isDebugPort(address().port) && "the inspector's port must be 0 or in range 1024 to 65535.") ||
    (publicity().some((to) => to !== 'stderr' && to !== 'http') &&
      '--inspect-publish-uid destination can be stderr or http');
  if (problem) {
    say(`${process.argv0}: ${problem}`);
    process.reallyExit(EXIT_BAD_OPTION);
  }
  // The test runner leaves the debugger to the processes that it starts.
  if (getOption('--test') && getOption('--test-isolation') !== 'none') return;
  open(Boolean(getOption('--inspect-brk') || getOption('--inspect-wait')));
}

/** Pauses at the first of the program's code that runs from now on. */
function breakOnStart() {
  const session = new (require('internal/inspector/session').Session)();
  /** @type {Array<number | undefined>} */
  const breaks = [];
  session.connect();
  session.post('Debugger.enable');
  session.on('Debugger.scriptParsed', (/** @type {import('./types').ScriptParsed} */ { params: { url, scriptId } }) => {
    if (url !== '' && !url.startsWith('node:')) breaks.push(native().breakAtStart(Number(scriptId)));
  });
  session.once('Debugger.paused', () => {
    for (const id of breaks) if (id !== undefined) native().removeBreak(id);
    session.disconnect();
  });
  native().explainNextPause('Break on start');
}

const breakIfListening = () => listening && breakOnStart();

module.exports = {
  breakIfListening,
  breakOnStart,
  close,
  open,
  openAsOptionsSay,
  openOnSignal,
  url: () => listening?.url,
};
