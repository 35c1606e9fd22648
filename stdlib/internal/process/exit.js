'use strict';
// The exit code, and the events with which a thread ends.

const { setHook } = require('internal/launch');

const native = binding('exit');

/** Each is called if the loop runs out of work first. @type {Set<() => void>} */
const unfinishedWork = new Set();

/** @type {number | undefined} */
let exitCode;

/** @param {any} code */
function setExitCode(code) {
  const number = typeof code === 'string' && code !== '' && !Number.isNaN(+code) ? +code : (code ?? undefined);
  if (number !== undefined && !Number.isInteger(number)) require('internal/validators').validateInteger(number, 'code');
  exitCode = number === undefined ? undefined : number | 0;
}

/** @param {number} [code] */
function exit(code) {
  if (code !== undefined) process.exitCode = code;
  if (!process._exiting) {
    process._exiting = true;
    process.emit('exit', exitCode ?? 0);
  }
  process.reallyExit(exitCode ?? 0);
}

/** @param {number} [code] */
function reallyExit(code) {
  native.exit(code ?? 0);
}

setHook('loopEmpty', () => process.emit('beforeExit', exitCode ?? 0));
setHook('finish', () => {
  for (const report of unfinishedWork) report();
  process._exiting = true;
  process.emit('exit', exitCode ?? 0);
});
setHook('leave', () => reallyExit(exitCode));
setHook('checkInterrupts', () => {
  for (;;);
});

module.exports = { exit, getExitCode: () => exitCode, reallyExit, setExitCode, unfinishedWork };
