'use strict';
// Build time only: runs the app's modules one step at a time, so that the build can stop between any two.

const { getAsyncContext, setAsyncContext } = require('internal/async_context');
const { build, replayable } = require('internal/launch');
const { canEndProbe, endProbe, leavePlaceholders, standInForArguments } = require('internal/snapshot/arguments');
const { linkedEntry } = require('internal/snapshot/prepare');
const { nextStep, resumeLater, variableChange } = require('internal/snapshot/resume');

/** @import { CommonJs } from 'internal/modules/types' */
/** @import { AnyRecord } from 'internal/modules/esm/types' */
/** @import { Parked } from 'internal/snapshot/types' */

const commonjs = binding('commonjs');
const environment = process.env;
const sandbox = binding('sandbox');

const { setPrototypeOf } = Object;

const END_OF_MODULE = -1;
/** The CommonJS modules that are loading, from the outermost. @type {Array<Parked>} */
const running = setPrototypeOf([], null);
/** @type {Array<() => void>} */
const effects = setPrototypeOf([], null);
const compileWhole = commonjs.compile;
const includes = Function.prototype.call.bind(String.prototype.includes);

/** @type {(source: string, filename: string, mayBeModule: boolean) => Function | undefined} */
function compileInSteps(source, filename, mayBeModule) {
  // It would be handed the generator.
  if (includes(source, 'arguments.callee')) return compileWhole(source, filename, mayBeModule);
  let start;
  try {
    start = compileWhole(source, filename, false, true);
  } catch {
    // It is an ES module, has an error, or names a variable `yield`.
    return compileWhole(source, filename, mayBeModule);
  }
  // A function that the module calls can see it as its `caller`.
  setPrototypeOf(start, Function.prototype);
  return /** @this {unknown} */ function runInSteps(/** @type {unknown[]} */ ...parameters) {
    const steps = Reflect.apply(start, this, parameters);
    sandbox.enterModule(filename);
    running[running.length] = [steps, /** @type {CommonJs} */ (parameters[2])];
    try {
      for (let step = nextStep(steps); ; step = nextStep(steps)) {
        sandbox.step(step.done ? END_OF_MODULE : step.value, steps, false);
        if (step.done) return step.value;
      }
    } finally {
      running.length--;
      sandbox.leaveModule();
    }
  };
}

/** @type {(root: AnyRecord, filename: string) => void} */
function evaluateImports(root, filename) {
  const { native, Status } = require('internal/modules/esm/record');
  sandbox.enterModule(filename);
  for (const record of require('internal/snapshot/steps').separableModules(root)) {
    const isAsync = native.isGraphAsync(record);
    // Then only its own code is left to run, and that can stop anywhere.
    const isAlone =
      record.isSource &&
      /** @type {AnyRecord[]} */ (record.dependencies).every(({ status }) => status === Status.EVALUATED);
    const mustNotEnd = isAsync || record === root;
    if (mustNotEnd && !isAlone) break;
    sandbox.step(0, isAlone ? record : undefined, mustNotEnd);
    if (record.isCommonJs) record.load();
    native.evaluate(record);
    if (record.status !== Status.EVALUATED) return;
    sandbox.enterModule(record.url);
    sandbox.leaveModule();
  }
  sandbox.step(0, undefined, false);
}

/**
 * @param {string} entry
 * @param {boolean} isProbe
 */
function evaluate(entry, isProbe) {
  standInForArguments(isProbe);
  build.keepEffect = (effect) => {
    effects[effects.length] = effect;
  };
  commonjs.compile = compileInSteps;
  if (linkedEntry() === undefined) require('module')._load(entry, null, true);
  else evaluateImports(/** @type {AnyRecord} */ (linkedEntry()), entry);
}

function park() {
  commonjs.compile = compileWhole;
  build.keepEffect = undefined;
  resumeLater({
    effects,
    parked: running,
    entryUrl: linkedEntry()?.url,
    context: getAsyncContext(),
    placeholders: leavePlaceholders(),
  });
  setAsyncContext(undefined);
}

/** @type {(name: string, value: string | undefined) => void} */
const changeVariableAtLaunch = (name, value) => replayable(variableChange(environment, name, value));

const filtering = () => [
  Object.keys,
  Array.prototype.filter,
  RegExp.prototype.test,
  RegExp.prototype.exec,
  String.prototype.startsWith,
];
const original = filtering();

binding('resumption').hideFramesOfScript(evaluate);

module.exports = {
  canEndProbe,
  changeVariableAtLaunch,
  endProbe,
  evaluate,
  park,
  filteringIsUnpatched: () => filtering().every((now, i) => now === original[i]),
};
