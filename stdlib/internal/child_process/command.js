'use strict';
// The record that runtime/child/command.h reads.

const VIRTUAL_ROOT = binding('fs_blocking').virtualRoot();
/** Set by fork(), whose `execPath` may be a copy of this executable. */
const kAsNode = Symbol('asNode');

/**
 * @typedef {object} Command
 * @property {string} file
 * @property {string[]} args
 * @property {string[]} envPairs
 * @property {number[]} stdio
 * @property {string} [cwd]
 * @property {number} [programSlot]
 * @property {number} [uid]
 * @property {number} [gid]
 * @property {boolean} [detached]
 * @property {() => void} [afterStart]
 * @property {() => void} [afterExit]
 */

/** @param {Command} command */
function involvesEmbeddedFiles({ file, args, cwd }) {
  if (file.includes(VIRTUAL_ROOT) || args.some((word) => word.includes(VIRTUAL_ROOT))) return true;
  try {
    return (cwd?.[0] === '/' ? cwd : process.cwd()).startsWith(VIRTUAL_ROOT);
  } catch {
    return false; // The working directory has been removed.
  }
}

/** @type {(options: Record<string | symbol, any>, slots: import('internal/child_process/stdio').Slot[]) => Command} */
function toCommand(options, slots) {
  const { file, args = [file], envPairs = [], cwd, uid, gid, detached } = options;
  const stdio = slots.map((slot) => slot.source);
  /** @type {Command & { __proto__: null }} */
  const command = {
    __proto__: null,
    file,
    args: [...args],
    envPairs: [...envPairs],
    cwd: cwd || undefined,
    stdio,
    uid,
    gid,
    detached,
  };
  if (involvesEmbeddedFiles(command)) require('internal/child_process/embedded').adaptToEmbeddedFiles(command);

  // A packed app takes all its arguments for its own, unless this variable tells it to act as `node`.
  const { execPath } = process;
  /** @param {string} text  A shell sets "_" to the path of each program that it starts. */
  const mentionsUs = (text) => text.includes(execPath) && !text.startsWith('_=');
  if (options[kAsNode] || command.file === execPath) command.envPairs.push('EVPACK_AS_NODE=1');
  else if (command.args.some(mentionsUs) || envPairs.some(mentionsUs))
    command.envPairs.push(`EVPACK_AS_NODE=${execPath}`);
  return command;
}

module.exports = { VIRTUAL_ROOT, kAsNode, toCommand };
