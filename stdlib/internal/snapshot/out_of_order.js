'use strict';
// Build time only: divides what a rehearsal loaded after the stop into subtrees, and loads them one at a time. For
// packer/snapshot/out_of_order.cc. A subtree is a CommonJS module with all that it loads, the linking of what import()
// asks for, or a stretch of the evaluation of ES modules. Where one fails, its parts are tried.

const { build, caches, forgetLaunchState, makeLazy } = require('internal/launch');
const { linkedModules, loadFile, Module } = require('internal/modules/cjs/loader');
const json = require('internal/modules/json');
const { features, loadBuiltin } = require('internal/modules/shared');
const { adopter, evaluateInTurn, subtrees } = require('internal/snapshot/adopt');
const { placeholders } = require('internal/snapshot/arguments');
const { linkedEntry, readNotes } = require('internal/snapshot/prepare');
const { bareList, record: unknowns } = require('internal/snapshot/redo');
const { separableModules } = require('internal/snapshot/steps');

/** @import { AnyRecord } from 'internal/modules/esm/types' */
/** @import { Parent } from 'internal/modules/types' */
/** @import { RequiredSubtree, Stretch, Subtree } from 'internal/snapshot/types' */

/** @typedef {['load', string, string | null] | ['link', string] | ['evaluate', string, number]} Note */

/**
 * @typedef {object} Plan
 * @property {string} name
 * @property {() => unknown} load  False if it has failed. If it returns a function, nothing that is kept may hold that.
 * @property {import('internal/modules/types').CommonJs} [parent]  The nearest ancestor that the build has made.
 * @property {boolean} [onlyLinks]
 * @property {(subtree: Subtree) => string[]} keep  Returns the ES modules that it has evaluated.
 * @property {() => void} discard
 */

const { isLazy } = binding('core');
const sandbox = binding('sandbox');

const esm = () => require('internal/modules/esm/loader');
const isEvaluated = (/** @type {AnyRecord} */ record) =>
  record.status === require('internal/modules/esm/record').Status.EVALUATED;

/** As deep as a stack trace usually goes. */
const STAND_IN_FRAMES = 10;
/** A longer one ends with its package, so that less is lost if the launch cannot adopt it. */
const SHORTEST_STRETCH = 16;
const REFUSING = new Proxy({}, { get: () => sandbox.refuse('the module that loads it') });

/** @type {Note[]} */
let notes = [];
let nextNote = 0;
/** The stdlib's lazy values that the rehearsal may have made. @type {Array<{ holder: object, name: string }>} */
let lazies = [];
/** The CommonJS modules that hold the stop. @type {Array<[string, Parent]>} */
let parked = [];
/** Who loaded each CommonJS module, in the rehearsal. @type {Map<string, string | undefined>} */
const parents = new Map();
/** What has to run at launch. @type {Set<string | AnyRecord>} */
const left = new Set();
/** By the root's URL. @type {Map<string, { steps: AnyRecord[], isStep: Set<AnyRecord>, dependencies: AnyRecord[] | undefined, stretches: Stretch[], nextStep: number }>} */
const graphs = new Map();
/** The ES modules that were evaluated before the stop. @type {Set<AnyRecord>} */
let finished = new Set();
/** The modules of each subtree, by its name. @type {Map<string, string[]>} */
const kept = new Map();
/** What the build has parsed, which a subtree must not share with the launch. @type {typeof json.ready} */
let parsedJson;
/** @type {{ plan: Plan, modules: string[], effects: Array<() => void>, firstUnknown: number, isBlocked: boolean }} */
let current;

/** @param {string[]} allNotes */
function begin(allNotes) {
  const parsed = readNotes(allNotes);
  notes = parsed.filter(([kind]) => ['load', 'link', 'evaluate'].includes(kind));
  for (const [kind, filename, parent] of notes) {
    if (kind === 'load' && !parents.has(filename)) parents.set(filename, parent ?? undefined);
  }
  const entry = linkedEntry();
  const steps = entry === undefined ? [] : separableModules(entry);
  finished = new Set(steps.filter(isEvaluated));
  const stopped = steps.find((step) => !finished.has(step));
  if (stopped !== undefined) left.add(stopped);
  parked = Object.entries(Module._cache).filter(([, module]) => module?.loaded === false);
  // What the first use of the stdlib sets up is set up now, or subtrees would disagree with the launch on who was first.
  const builtins = [...require.loader.loadedIds()].filter((id) => binding('resolver').isBuiltin(id));
  for (const id of ['fs', 'diagnostics_channel']) if (builtins.includes(id)) loadBuiltin(id);
  const holders = [globalThis, ...builtins.map((id) => require(id))];
  lazies = parsed.flatMap(([kind, name]) =>
    kind === 'lazy' ? holders.filter((holder) => isLazy(holder, name)).map((holder) => ({ holder, name })) : [],
  );
  features.adopter = adopter;
  parsedJson = new Map(json.ready);
  json.ready.clear();
}

/** @type {(filename: string) => RequiredSubtree['ancestors']} */
function ancestorsOf(filename) {
  /** @type {RequiredSubtree['ancestors']} */
  const ancestors = [];
  for (let name = parents.get(filename); name !== undefined && !ancestors.includes(name); name = parents.get(name)) {
    const made = Module._cache[name];
    if (made !== undefined) return [...ancestors, made];
    ancestors.push(name);
  }
  return ancestors;
}

/** @type {(ancestors: RequiredSubtree['ancestors'], depth: number, base: Function) => Parent} */
function standInFor(ancestors, depth, base) {
  const filename = ancestors[depth];
  if (typeof filename !== 'string') return filename;
  const parent = standInFor(ancestors, depth + 1, base);
  return /** @type {never} */ ({ __proto__: REFUSING, id: filename, filename, parent, children: [], base });
}

/** @type {(filename: string, ancestors: RequiredSubtree['ancestors']) => Function} Returns what each stand-in holds. */
function requireFrom(filename, ancestors) {
  /** @type {(depth: number) => unknown} */
  const base = (depth) => (depth > 0 ? base(depth - 1) : loadFile(filename, standInFor(ancestors, 0, base), false));
  base(STAND_IN_FRAMES);
  return base;
}

/** @type {(filename: string) => Plan | undefined} */
function planLoad(filename) {
  if (Module._cache[filename] !== undefined || left.has(filename)) return undefined;
  const ancestors = ancestorsOf(filename);
  // An import has taken its entry out by the time that it loads the module.
  const isImported = ancestors.length === 0 && linkedModules.delete(filename);
  const restore = () => isImported && linkedModules.set(filename, undefined);
  return {
    name: filename,
    load: () => requireFrom(filename, ancestors),
    parent: ancestors.find((ancestor) => typeof ancestor === 'object'),
    keep(subtree) {
      restore();
      const first = Module._cache[filename];
      if (first === undefined) return [];
      first.parent = undefined;
      subtrees.required[filename] = { ...subtree, first, ancestors };
      return [];
    },
    discard() {
      restore();
      left.add(filename);
    },
  };
}

/** @type {(url: string) => Plan | undefined} */
function planLink(url) {
  const { fetchRecord, isLoaded, link, NO_ATTRIBUTES } = esm();
  if (isLoaded(url)) return undefined;
  return {
    name: `the imports of ${url}`,
    onlyLinks: true,
    load: () => void link(fetchRecord({ url }, NO_ATTRIBUTES)),
    keep(subtree) {
      subtrees.linked[url] = subtree;
      return [];
    },
    discard() {},
  };
}

/** @type {(step: AnyRecord, planned: Set<AnyRecord>, steps: Set<AnyRecord>) => boolean} Adds the step, and the rest of its cycle, to those planned. */
function canFollow(step, planned, steps) {
  const cycle = new Set([step]);
  for (const record of cycle) {
    if (left.has(record) || (record.isCommonJs && left.has(record.filename))) return false;
    for (const dependency of record.dependencies ?? []) {
      if (planned.has(dependency) || isEvaluated(dependency)) continue;
      if (dependency !== step && steps.has(dependency)) return false;
      cycle.add(dependency);
    }
  }
  for (const record of cycle) planned.add(record);
  return true;
}

/** @type {(record: AnyRecord) => string | undefined} */
const packageOf = ({ url }) => /^.*\/node_modules\/[^/]+/.exec(url)?.[0];

/** @type {(url: string) => ReturnType<typeof graphs.get>} */
function graphAt(url) {
  const { fetchRecord, isLoaded, NO_ATTRIBUTES } = esm();
  if (!graphs.has(url) && url.startsWith('file:') && isLoaded(url)) {
    const root = fetchRecord({ url }, NO_ATTRIBUTES);
    const steps = separableModules(root);
    graphs.set(url, { steps, isStep: new Set(steps), dependencies: root.dependencies, stretches: [], nextStep: 0 });
  }
  return graphs.get(url);
}

/** @type {(url: string, first: number) => Plan | undefined} As many steps as need nothing that is left for the launch. */
function planEvaluation(url, first) {
  const graph = graphAt(url);
  if (graph === undefined || first < graph.nextStep) return undefined;
  const { native } = require('internal/modules/esm/record');
  const { steps, stretches } = graph;
  /** @type {AnyRecord[]} */
  const records = [];
  /** @type {Set<AnyRecord>} */
  const planned = new Set();
  let end = first;
  for (; end < steps.length && !native.isGraphAsync(steps[end]); end++) {
    if (isEvaluated(steps[end])) continue;
    if (records.length >= SHORTEST_STRETCH && packageOf(steps[end]) !== packageOf(records[records.length - 1])) break;
    if (!canFollow(steps[end], planned, graph.isStep)) break;
    records.push(steps[end]);
  }
  if (records.length === 0) return undefined;
  /** @type {(start: number, end: number) => AnyRecord[]} With those of other subtrees, which may not be adopted. */
  const unfinishedIn = (start, stop) => steps.slice(start, stop).filter((step) => !finished.has(step));
  let turn = 0;
  const note = nextNote - 1;
  return {
    name: records[records.length - 1].url,
    load: evaluateInTurn.bind(undefined, records, (index) => {
      turn = index;
    }),
    keep(subtree) {
      stretches.push(
{ records: unfinishedIn(graph.nextStep, first), subtree: undefined }, { records: unfinishedIn(first, end), subtree });
      graph.nextStep = end;
      subtrees.imported[url] = { dependencies: graph.dependencies, stretches };
      return [...planned].filter(({ isSource }) => isSource).map((record) => record.url);
    },
    discard() {
      left.add(records[turn]);
      nextNote = note;
    },
  };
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
  current.modules.push(filename);
  if (!left.has(filename) && parents.has(filename)) return;
  current.isBlocked = true;
  sandbox.refuse('a module that runs at launch');
}

/** @type {() => Plan | undefined} */
function nextPlan() {
  const lazy = lazies.pop();
  if (lazy !== undefined) {
    return { name: '', load: () => void makeLazy(lazy.holder, lazy.name), keep: () => [], discard() {} };
  }
  while (nextNote < notes.length) {
    const note = notes[nextNote++];
    const plan =
      note[0] === 'load' ? planLoad(note[1]) : note[0] === 'link' ? planLink(note[1]) : planEvaluation(note[1], note[2]);
    if (plan !== undefined) return plan;
  }
  return undefined;
}

/** @type {(module: Parent, of: Parent) => boolean} */
const isAncestor = (module, of) => Boolean(of) && (of === module || isAncestor(module, of?.parent));

/** @type {() => { name: string, load(): unknown, caches: object[], unfilledArrays: object[], unordered: object[] } | undefined} */
function planNext() {
  const plan = nextPlan();
  if (plan === undefined) return undefined;
  current = { plan, modules: [], effects: bareList(), firstUnknown: unknowns.length, isBlocked: false };
  forgetLaunchState();
  build.keepEffect = keepEffect;
  build.runAgainLater = plan.onlyLinks ? runAgainLater : undefined;
  subtrees.onLoad = noteLoad;
  // By then they will have finished, unless they are what asks for the subtree.
  for (const [filename, module] of parked) if (!isAncestor(module, plan.parent)) Module._cache[filename] = undefined;
  return {
    name: plan.name,
    load: plan.load,
    caches: plan.parent === undefined ? caches : [...caches, plan.parent.children],
    unfilledArrays: placeholders.map(({ array }) => array),
    unordered: [linkedModules],
  };
}

/** Returns the unknowns that the subtree has made. */
function endCurrent() {
  build.keepEffect = undefined;
  build.runAgainLater = undefined;
  subtrees.onLoad = undefined;
  for (const [filename, module] of parked) Module._cache[filename] = module;
  const own = bareList();
  for (let i = current.firstUnknown; i < unknowns.length; i++) own[own.length] = unknowns[i];
  unknowns.length = current.firstUnknown;
  return /** @type {typeof unknowns} */ (own);
}

/** False if making the value did more than that. */
const endLazy = () => endCurrent().length === 0 && current.effects.length === 0;

/** @type {(number: number, guards: string) => void} */
function keep(number, guards) {
  const { plan, effects, modules } = current;
  const own = endCurrent();
  for (let i = 0; i < own.length; i++) own[i].subtree = number;
  kept.set(plan.name, [...modules, ...plan.keep({ number, name: plan.name, guards, unknowns: own, effects })]);
}

/** @type {(running: string[]) => boolean} False if it failed only for want of another module. */
function discard(running) {
  endCurrent();
  current.plan.discard();
  for (const filename of running) left.add(filename);
  return !current.isBlocked;
}

/** @type {(misled: string[]) => number} Returns how many modules have been evaluated. */
function finish(misled) {
  for (const filename of misled) {
    kept.delete(filename);
    subtrees.required[filename] = undefined;
  }
  const modules = [...kept.values()].flat();
  for (const filename of modules) parsedJson.delete(filename);
  for (const [filename, parsed] of parsedJson) json.ready.set(filename, parsed);
  if (kept.size === 0) features.adopter = undefined;
  return modules.length;
}

module.exports = { begin, discard, endLazy, finish, keep, planNext };
