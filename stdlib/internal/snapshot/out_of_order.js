'use strict';
// Build time only: divides what a rehearsal loaded after the stop into subtrees, for packer/snapshot/out_of_order.cc to
// try one at a time. Where one fails, the modules that were running are left for the launch, and its other parts are tried.

const { getAsyncContext, setAsyncContext } = require('internal/async_context');
const { build, caches, forgetLaunchState, makeLazy } = require('internal/launch');
const { linkedModules, Module } = require('internal/modules/cjs/loader');
const json = require('internal/modules/json');
const { features, loadBuiltin } = require('internal/modules/shared');
const { adopter, subtrees } = require('internal/snapshot/adopt');
const { placeholders } = require('internal/snapshot/arguments');
const { parents, planRequire } = require('internal/snapshot/plan_required');
const { readNotes } = require('internal/snapshot/prepare');
const { bareList, record: unknowns } = require('internal/snapshot/redo');

/** @import { Parent } from 'internal/modules/types' */
/** @import { Left, Plan, Subtree } from 'internal/snapshot/types' */

/** @typedef {['load', string, string | null] | ['link', string] | ['evaluate', string, number]} Note */

const { isLazy } = binding('core');
const sandbox = binding('sandbox');

const imported = () => require('internal/snapshot/plan_imported');

/** @type {Note[]} */
let notes = [];
let nextNote = 0;
/** For the stdlib's lazy values that the rehearsal may have made. @type {Plan[]} */
let lazyPlans = [];
/** The CommonJS modules that hold the stop. */
const parked = Object.entries(Module._cache).filter(([, module]) => module?.loaded === false);
/** What the build has parsed, which a subtree must not share with the launch. */
const parsedJson = new Map(json.ready);
/** @type {Left} */
const left = new Set();
/** By its name. @type {Map<string, { filenames: string[], sourceModules: number }>} */
const kept = new Map();
/** @type {{ plan: Plan, filenames: string[], effects: Array<() => void>, firstUnknown: number, isBlocked: boolean }} */
let current;

/**
 * What the first use of the stdlib sets up is set up for good, or subtrees and the launch would disagree on who was first.
 * @param {string[]} lazyNames
 */
function planFirstUses(lazyNames) {
  const builtins = [...require.loader.loadedIds()].filter((id) => binding('resolver').isBuiltin(id));
  for (const id of ['fs', 'diagnostics_channel']) if (builtins.includes(id)) loadBuiltin(id);
  return [globalThis, ...builtins.map((id) => require(id))].flatMap((holder) =>
    lazyNames
      .filter((name) => isLazy(holder, name))
      .map((name) => ({ name, isLazyValue: true, load: () => void makeLazy(holder, name) })),
  );
}

/** @param {string[]} allNotes */
function begin(allNotes) {
  const read = readNotes(allNotes);
  notes = /** @type {Note[]} */ (read.filter(([kind]) => ['load', 'link', 'evaluate'].includes(kind)));
  for (const note of notes) {
    if (note[0] === 'load' && !parents.has(note[1])) parents.set(note[1], note[2] ?? undefined);
  }
  if (notes.some(([kind]) => kind !== 'load')) imported();
  lazyPlans = planFirstUses(read.flatMap(([kind, name]) => (kind === 'lazy' ? [name] : [])));
  features.adopter = adopter;
  json.ready.clear();
}

/** @type {(note: Note) => Plan | undefined} */
function planFor(note) {
  if (note[0] === 'load') return planRequire(note[1], left);
  return note[0] === 'link' ? imported().planLink(note[1]) : imported().planEvaluation(note[1], note[2], left);
}

/** @param {() => void} effect */
function keepEffect(effect) {
  current.effects[current.effects.length] = effect;
}

/** @param {() => void} work */
function runAgainLater(work) {
  sandbox.setRecording(false);
  work();
  sandbox.setRecording(true);
  keepEffect(work);
}

/** @param {string} filename */
function noteLoad(filename) {
  current.filenames[current.filenames.length] = filename;
  if (!left.has(filename) && parents.has(filename)) return;
  current.isBlocked = true;
  sandbox.refuse('a module that runs at launch');
}

/** @type {(module: Parent, of: Parent) => boolean} */
const isAncestor = (module, of) => Boolean(of) && (of === module || isAncestor(module, of?.parent));

/** Undefined after the last. One of endLazyValue(), keep() and discard() must follow. */
function beginNext() {
  let plan = lazyPlans.pop();
  while (plan === undefined && nextNote < notes.length) plan = planFor(notes[nextNote++]);
  if (plan === undefined) return undefined;
  current = { plan, filenames: bareList(), effects: bareList(), firstUnknown: unknowns.length, isBlocked: false };
  forgetLaunchState();
  build.keepEffect = keepEffect;
  build.runAgainLater = plan.onlyLinks ? runAgainLater : undefined;
  subtrees.onLoad = noteLoad;
  // By then they will have finished, unless they are what asks for the subtree.
  for (const [filename, module] of parked) if (!isAncestor(module, plan.parent)) Module._cache[filename] = undefined;
  return {
    name: plan.name,
    isLazyValue: plan.isLazyValue === true,
    load: plan.load,
    caches: plan.parent === undefined ? caches : [...caches, plan.parent.children],
    unfilledArrays: placeholders.map(({ array }) => array),
    unordered: [linkedModules],
  };
}

/** Returns the unknowns that the subtree has made. */
function end() {
  build.keepEffect = undefined;
  build.runAgainLater = undefined;
  subtrees.onLoad = undefined;
  for (const [filename, module] of parked) Module._cache[filename] = module;
  const context = getAsyncContext();
  if (context !== undefined) keepEffect(setAsyncContext.bind(undefined, context));
  setAsyncContext(undefined);
  /** @type {Subtree['unknowns']} */
  const own = bareList();
  for (let i = current.firstUnknown; i < unknowns.length; i++) own[own.length] = unknowns[i];
  unknowns.length = current.firstUnknown;
  return own;
}

/** False if making the value did more than that. */
const endLazyValue = () => end().length === 0 && current.effects.length === 0;

/** @type {(number: number, guards: string) => void} */
function keep(number, guards) {
  const { plan, effects, filenames } = current;
  const own = end();
  for (let i = 0; i < own.length; i++) own[i].subtree = number;
  plan.keep?.({ number, name: plan.name, guards, unknowns: own, effects });
  kept.set(plan.name, { filenames: Array.from(filenames), sourceModules: plan.sourceModules ?? 0 });
}

/** @type {(running: string[]) => boolean} False if it failed only for want of another module. */
function discard(running) {
  end();
  for (const name of running) left.add(name);
  current.plan.discard?.();
  if (current.plan.isTriedAgain) nextNote--;
  return !current.isBlocked;
}

/** @type {(misled: string[]) => number} Returns how many modules have been evaluated. */
function finish(misled) {
  for (const filename of misled) {
    kept.delete(filename);
    subtrees.required[filename] = undefined;
  }
  let count = 0;
  for (const { filenames, sourceModules } of kept.values()) {
    for (const filename of filenames) parsedJson.delete(filename);
    count += filenames.length + sourceModules;
  }
  for (const [filename, parsed] of parsedJson) json.ready.set(filename, parsed);
  if (kept.size === 0) features.adopter = undefined;
  return count;
}

module.exports = { begin, beginNext, discard, endLazyValue, finish, keep };
