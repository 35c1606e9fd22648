'use strict';
// Build time only: a CommonJS module with all that it loads, as a subtree for internal/snapshot/out_of_order.

const { linkedModules, loadFile, Module } = require('internal/modules/cjs/loader');
const { subtrees } = require('internal/snapshot/adopt');

/** @import { Parent } from 'internal/modules/types' */
/** @import { Left, Plan, RequiredSubtree } from 'internal/snapshot/types' */

/** @typedef {RequiredSubtree['ancestors']} Ancestors */

/** As deep as a stack trace usually goes. */
const STAND_IN_FRAMES = 10;
const REFUSING = new Proxy({}, { get: () => binding('sandbox').refuse('the module that loads it') });

/** Who loaded each module, in the rehearsal. @type {Map<string, string | undefined>} */
const parents = new Map();

/** @type {(filename: string) => Ancestors} */
function ancestorsOf(filename) {
  /** @type {Ancestors} */
  const ancestors = [];
  for (let name = parents.get(filename); name !== undefined && !ancestors.includes(name); name = parents.get(name)) {
    const made = Module._cache[name];
    if (made !== undefined) return [...ancestors, made];
    ancestors.push(name);
  }
  return ancestors;
}

/** @type {(ancestors: Ancestors, depth: number, base: Function) => Parent} */
function standInFor(ancestors, depth, base) {
  const filename = ancestors[depth];
  if (typeof filename !== 'string') return filename;
  const parent = standInFor(ancestors, depth + 1, base);
  return /** @type {never} */ ({ __proto__: REFUSING, id: filename, filename, parent, children: [], base });
}

/** @type {(filename: string, ancestors: Ancestors) => Function} Returns what each stand-in, frame or module, holds. */
function requireFrom(filename, ancestors) {
  /** @type {(depth: number) => unknown} */
  const base = (depth) => (depth > 0 ? base(depth - 1) : loadFile(filename, standInFor(ancestors, 0, base), false));
  base(STAND_IN_FRAMES);
  return base;
}

/** @type {(filename: string, left: Left) => Plan | undefined} */
function planRequire(filename, left) {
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
      if (first === undefined) return;
      first.parent = undefined;
      subtrees.required[filename] = { ...subtree, first, ancestors };
    },
    discard() {
      restore();
      left.add(filename);
    },
  };
}

module.exports = { parents, planRequire };
