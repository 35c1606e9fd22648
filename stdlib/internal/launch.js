'use strict';
// A stdlib module's top level runs at build time and is saved in the snapshot, so it only defines things.
// What differs between launches goes through these helpers.

const core = binding('core');

/** @type {Array<() => void>} */
const resets = [];

/** @type {object[]} */
const caches = [];

/**
 * Declares that what this holds, in maps, arrays and object literals, changes no result. A module that is evaluated
 * out of order can then be adopted whatever the launch has put there.
 * @type {<Cache extends object>(container: Cache) => Cache}
 */
function cache(container) {
  caches[caches.length] = container;
  return container;
}

/**
 * A value computed on first use in each process, and forgotten before a snapshot is taken.
 * @template T
 * @param {() => T} compute
 * @returns {() => T}
 */
function perLaunch(compute) {
  const state = cache({ isKnown: false, value: /** @type {T | undefined} */ (undefined) });
  resets.push(() => {
    state.value = undefined;
    state.isKnown = false;
  });
  return () => {
    if (!state.isKnown) {
      state.value = compute();
      state.isKnown = true;
    }
    return /** @type {T} */ (state.value);
  };
}

/**
 * Registers work that drops a cache or a pool before a snapshot is taken.
 * @param {() => void} reset
 */
function beforeSnapshot(reset) {
  resets.push(reset);
}

/** @type {Map<string, () => void>} */
const requireEffects = new Map();

/**
 * Registers what a program's first require() of a built-in module does besides loading it, such as a warning.
 * The build loads modules that a launch may never ask for.
 * @param {string} id
 * @param {() => void} effect
 */
function onFirstRequire(id, effect) {
  requireEffects.set(id, effect);
}

/** @param {string} id */
function noteRequired(id) {
  const effect = requireEffects.get(id);
  if (effect === undefined) return;
  requireEffects.delete(id);
  effect();
}

function forgetLaunchState() {
  for (const reset of resets) reset();
}

/**
 * Defines what looks like an ordinary writable property, but whose value is made on first read.
 * @template {PropertyKey} Name
 * @param {object} target
 * @param {Name} name
 * @param {(name: Name) => unknown} make
 * @param {boolean} [enumerable]
 */
function defineLazy(target, name, make, enumerable = true) {
  core.defineLazy(target, name, make, enumerable);
}

/** @type {(target: object, name: string, make: (name: string) => unknown) => void} */
function defineLazyConstant(target, name, make) {
  core.defineLazy(target, name, make, true, true);
}

/**
 * Defines lazy properties that all come from one module.
 * @param {object} target
 * @param {string} id
 * @param {string} names  Separated by spaces.
 * @param {boolean} [enumerable]
 */
function defineLazyFrom(target, id, names, enumerable = true) {
  const make = (/** @type {string} */ name) => require(id)[name];
  for (const name of names.split(' ')) defineLazy(target, name, make, enumerable);
}

/** @type {(holder: object, name: string) => unknown} Calls no getter. */
const makeLazy = (holder, name) => Reflect.getOwnPropertyDescriptor(holder, name);

/**
 * Set while the build evaluates an app.
 * @type {{ keepEffect?: (effect: () => void) => void, runAgainLater?: (work: () => void) => void }}
 */
const build = cache({ keepEffect: undefined, runAgainLater: undefined });

/** @param {() => void} effect  One that cannot fail, and that only reads of launch state can tell has happened. */
function replayable(effect) {
  if (build.keepEffect === undefined) effect();
  else build.keepEffect(effect);
}

/** @param {() => void} work  It notes the state of other objects for later, and nothing of the linking depends on it. */
function repeatableInLinking(work) {
  if (build.runAgainLater === undefined) work();
  else build.runAgainLater(work);
}

module.exports = {
  build,
  repeatableInLinking,
  replayable,
  beforeSnapshot,
  cache,
  caches,
  defineLazy,
  defineLazyConstant,
  defineLazyFrom,
  forgetLaunchState,
  makeLazy,
  noteRequired,
  onFirstRequire,
  perLaunch,
  /** @type {(name: string, value: unknown) => void} Stores a value that C++ reads with Env::hook(). */
  setHook: core.setHook,
};
