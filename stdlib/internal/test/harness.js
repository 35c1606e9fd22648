'use strict';
// The run that a program gets by declaring a test.

const { perLaunch } = require('internal/launch');
const { running } = require('internal/test/invoke');
const { openReporters } = require('internal/test/reporters');
const { Session } = require('internal/test/session');
const { optionsFromFlags, readSettings } = require('internal/test/settings');

/** @import { Test } from 'internal/test/types' */

/** Holds the id of the process that reads this one's events, because grandchildren inherit it too. */
const RUNNER_VARIABLE = 'EVPACK_TEST_RUNNER';

const EXIT_NOT_STARTED = 7;

/** run() puts its own here while it loads files into this process. @type {{ session?: InstanceType<typeof Session> }} */
const hosting = {};

/** @param {unknown} error  The run cannot start. */
function exitWith(error) {
  require('internal/process/stdio').writeStdio(2, `${require('internal/util/inspect').inspect(error)}\n`);
  process.exit(EXIT_NOT_STARTED);
}

const hasRunner = () => process.env[RUNNER_VARIABLE] === `${process.ppid}`;

const ownSession = perLaunch(() => {
  const isChild = hasRunner();
  const settings = readSettings({ ...optionsFromFlags(), summaryFile: process.argv[1], isChild });
  if (isChild) settings.only ??= false;
  const send = isChild ? require('internal/test/child').sendToRunner : openReporters(settings);
  const session = new Session(settings, send, { timeout: settings.timeout });
  session.coverage?.startHere();
  if (settings.forceExit) session.onDrained = () => session.finish();
  // The rest of the file is declared first, since a later test may be marked `only`. What it throws is fatal.
  Promise.resolve()
    .then()
    .then(() => {
      session.watchProcess();
      if (settings.globalSetupPath === undefined) session.root.open();
      else session.setUp().then(() => session.root.open(), exitWith);
    });
  return session;
});

/** @returns {Test} The test or suite that a new one belongs to. */
const currentParent = () => running.getStore()?.test ?? (hosting.session ?? ownSession()).root;

module.exports = { RUNNER_VARIABLE, currentParent, exitWith, hasRunner, hosting };
