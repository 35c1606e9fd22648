'use strict';

const { Buffer } = require('buffer');
const {
  maxBufferOf,
  signalName,
  signalNumber,
  sortExecArguments,
  toSpawnOptions,
  withShell,
} = require('internal/child_process/arguments');
const { toCommand } = require('internal/child_process/command');
const { PIPE, toSlots } = require('internal/child_process/stdio');
const { ERR_INVALID_ARG_TYPE } = require('internal/errors');

const native = binding('child_blocking');

/** @type {(input: any, index: number, encoding: any) => ArrayBufferView | undefined} */
function toInput(input, index, encoding) {
  if (typeof input === 'string') return Buffer.from(input, encoding);
  if (input === undefined || ArrayBuffer.isView(input)) return input;
  throw ERR_INVALID_ARG_TYPE(`options.stdio[${index}]`, ['Buffer', 'TypedArray', 'DataView', 'string'], input);
}

/** @type {(file: string, args?: any, given?: any) => Record<string, any>} */
function spawnSync(file, args, given) {
  const options = toSpawnOptions(file, args, given);
  const { input, killSignal, timeout } = options;
  const maxBuffer = maxBufferOf(options);
  const encoding = options.encoding === 'buffer' ? undefined : options.encoding;
  const slots = toSlots(options.stdio, true);
  if (input) slots[0] = { source: PIPE, input };
  const inputs = slots.map((slot, i) => toInput(slot.input, i, encoding));

  const command = toCommand(options, slots);
  inputs.length = command.stdio.length;
  const outcome = native.run(command, inputs, timeout ?? 0, maxBuffer, signalNumber(killSignal ?? undefined));
  command.afterStart?.();
  command.afterExit?.();

  const { code, error, outputs, pid, signal } = outcome;
  /** @type {(slot: { source: number }, index: number) => unknown} */
  const outputOf = ({ source }, i) => {
    if (i === 0 || source !== PIPE) return null;
    return encoding ? outputs[i].toString(encoding) : outputs[i];
  };
  const output = pid === 0 ? null : slots.map(outputOf);
  return {
    ...(error !== 0 && { error: require('internal/child_process/errors').spawnError(error, 'spawnSync', options) }),
    status: pid === 0 || signal !== 0 ? null : code,
    signal: signal ? (signalName(signal) ?? '') : null,
    output,
    pid,
    stdout: output?.[1],
    stderr: output?.[2],
  };
}

/** @type {(file: string, words: string[], options: Record<string, any>) => any} */
function runForOutput(file, words, options) {
  const result = spawnSync(file, words, options);
  const { error, status, stderr } = result;
  if (!options.stdio && stderr?.length > 0) process.stderr.write(stderr);
  if (!error && status === 0) return result.stdout;
  const line = [options.argv0 || file, ...words].join(' ');
  throw Object.assign(error ?? new Error(`Command failed: ${line}${stderr?.length > 0 ? `\n${stderr}` : ''}`), result);
}

/** @type {(file: string, args?: any, options?: any) => any} */
function execFileSync(file, args, options) {
  const sorted = sortExecArguments(args, options);
  return runForOutput(file, sorted.args, sorted.options);
}

/** @type {(command: string, options?: any) => any} */
function execSync(command, options) {
  return runForOutput(command, [], withShell(command, options));
}

module.exports = { execFileSync, execSync, spawnSync };
