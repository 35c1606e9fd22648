'use strict';
// Reads the arguments of `new Worker()`.

const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, defineError } = require('internal/errors');
const { validateArray, validateString } = require('internal/validators');
const { SHARE_ENV } = require('internal/worker/thread');

/** @import { Program, WorkerOptions } from 'internal/worker/types' */

/** An option of `new Worker()`: the id of a private module whose run() is the program. */
const kStdlibProgram = Symbol('stdlibProgram');

/** @typedef {{ [kStdlibProgram]?: string }} ProgramSlots */

const LIMITS = ['maxYoungGenerationSizeMb', 'maxOldGenerationSizeMb', 'codeRangeSizeMb', 'stackSizeMb'];

const ERR_WORKER_PATH = defineError('ERR_WORKER_PATH', TypeError, (path) => {
  const scheme = /^(?:file:\/\/|data:(?=text\/javascript))/.exec(path)?.[0];
  return (
    "The worker script or module filename must be an absolute path or a relative path starting with './' or '../'." +
    `${scheme ? ` Wrap ${scheme} URLs with \`new URL\`.` : ''} Received "${path}"`
  );
});

/** @type {(source: string | { href: string, protocol: string }, isCode: unknown) => Program} */
function programOf(source, isCode) {
  if (typeof source === 'string') {
    if (isCode) return { code: source };
    if (!/^\.{0,2}\//.test(source)) throw ERR_WORKER_PATH(source);
    return { path: require('path').resolve(source) };
  }
  if (isCode) throw ERR_INVALID_ARG_VALUE('options.eval', isCode, "must be false when 'filename' is not a string");
  const { fileURLToPath, isURL } = require('internal/url');
  if (!isURL(source)) throw ERR_INVALID_ARG_TYPE('filename', ['string', 'URL'], source);
  return source.protocol === 'data:' ? { url: source.href } : { path: fileURLToPath(source) };
}

/** @type {(env: WorkerOptions['env']) => string[][] | undefined} */
function variablesOf(env) {
  if (env === SHARE_ENV) return undefined;
  if (env !== undefined && typeof env !== 'object') {
    throw ERR_INVALID_ARG_TYPE('options.env', ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'], env);
  }
  return Object.entries(env ?? process.env).map(([name, value]) => [name, `${value}`]);
}

/** @type {(source: Parameters<typeof programOf>[0], options: WorkerOptions) => { program: Program, name: string, native: object }} */
function readSettings(source, options) {
  const { argv = [], execArgv, name = '', resourceLimits } = options;
  if (execArgv) validateArray(execArgv, 'options.execArgv');
  validateArray(argv ?? [], 'options.argv');
  validateString(name, 'options.name');
  /** @type {Program} */
  const program = options[kStdlibProgram] ? { stdlib: options[kStdlibProgram] } : programOf(source, options.eval);
  const env = variablesOf(options.env);
  const script = program.code === undefined ? program.path : '[worker eval]';
  const limits = LIMITS.filter((limit) => typeof resourceLimits?.[limit] === 'number');
  const native = {
    argv: [...(script === undefined ? [] : [script]), ...(argv ?? []).map(String)],
    execArgv: execArgv ? execArgv.map(String) : undefined,
    env,
    nodeOptions: env?.find(([variable]) => variable === 'NODE_OPTIONS')?.[1],
    resourceLimits: Object.fromEntries(
      limits.map((limit) => [limit, /** @type {Record<string, number>} */ (resourceLimits)[limit]]),
    ),
  };
  const wantsDebugger = native.execArgv?.some((option) => /^--inspect-brk(=|$)/.test(option));
  return { program: { ...program, wantsDebugger }, name: name.trim() || 'WorkerThread', native };
}

module.exports = { kStdlibProgram, readSettings };
