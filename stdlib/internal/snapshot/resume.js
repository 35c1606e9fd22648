'use strict';
// Carries on, at launch, a program that the build began.

const { setAsyncContext } = require('internal/async_context');
const { endLoading, markLoaded, resumeAtNextRequire } = require('internal/modules/cjs/loader');
const { makeArgv } = require('internal/process/arguments');
const { setProgram } = require('internal/process/start');

/** @import { Frame } from 'internal/async_hooks/frames' */
/** @import { Parked } from 'internal/snapshot/types' */

const native = binding('resumption');

// A module may have patched it since.
const { apply } = Reflect;
const next = native.hiddenNext();

/** @type {(steps: Generator) => IteratorResult<number>} */
const nextStep = (steps) => apply(next, steps, []);

/**
 * @param {Array<Parked>} parked
 * @param {number} depth
 */
function resumeModule(parked, depth) {
  const { 0: steps, 1: module } = parked[depth];
  // The first thing that it does is to call again the require() that was interrupted.
  if (depth + 1 < parked.length) resumeAtNextRequire(() => resumeModule(parked, depth + 1));
  let hasFailed = true;
  try {
    while (!nextStep(steps).done);
    markLoaded(module);
    hasFailed = false;
  } finally {
    endLoading(module, /** @type {string} */ (module.filename), hasFailed);
  }
  return module.exports;
}

/**
 * @param {object} state
 * @param {Array<() => void>} state.effects
 * @param {Array<Parked>} state.parked
 * @param {string | undefined} state.entryUrl  If the entry is an ES module.
 * @param {Frame} state.context
 * @param {Array<{ array: string[], start: number }>} state.placeholders  Slices of process.argv.
 */
function resumeLater({ effects, parked, entryUrl, context, placeholders }) {
  setProgram(() => {
    const argv = makeArgv();
    for (let i = 0; i < placeholders.length; i++) {
      const { array, start } = placeholders[i];
      for (let from = start; from < argv.length; from++) array[from - start] = argv[from];
    }
    for (let i = 0; i < effects.length; i++) effects[i]();
    native.resume();
    setAsyncContext(context);
    if (entryUrl === undefined) return resumeModule(parked, 0);
    if (parked.length > 0) resumeAtNextRequire(() => resumeModule(parked, 0));
    require('internal/modules/esm/entry').runModuleFile(entryUrl);
  });
}

/** @type {(environment: Record<string, string | undefined>, name: string, value: string | undefined) => () => void} */
const variableChange = (environment, name, value) => () => {
  if (value === undefined) delete environment[name];
  else environment[name] = value;
};

native.hideFramesOfScript(nextStep);

module.exports = { nextStep, resumeLater, variableChange };
