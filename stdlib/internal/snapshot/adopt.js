'use strict';
// Gives the loaders the subtrees of modules that the build evaluated out of order, if running them now would do the same.

const { asyncTracking, getAsyncContext } = require('internal/async_context');
const prepared = require('internal/modules/prepared');
const { redo } = require('internal/snapshot/redo');

/** @import { AnyRecord } from 'internal/modules/esm/types' */
/** @import { Parent } from 'internal/modules/types' */
/** @import { Adopter, ImportedGraph, RequiredSubtree, Subtree } from 'internal/snapshot/types' */

const native = binding('adoption');

const subtrees = {
  /** By the filename of the first module. @type {Record<string, RequiredSubtree | undefined>} */
  required: { __proto__: /** @type {never} */ (null) },
  /** By the URL that import() asks for. @type {Record<string, Subtree | undefined>} */
  linked: { __proto__: /** @type {never} */ (null) },
  /** By the root's URL. @type {Record<string, ImportedGraph | undefined>} */
  imported: { __proto__: /** @type {never} */ (null) },
  /** Set while the build evaluates one. @type {((filename: string) => void) | undefined} */
  onLoad: undefined,
};

/** @type {<Item>(table: Record<string, Item | undefined>, name: string) => Item | undefined} */
function take(table, name) {
  const item = table[name];
  if (item !== undefined) table[name] = undefined;
  return item;
}

/** @type {(subtree: Subtree | undefined) => boolean} */
function adopt(subtree) {
  // V8 would have passed these on to its promises.
  const isTracked = getAsyncContext() !== undefined || asyncTracking.observer !== undefined;
  if (subtree === undefined || isTracked || !prepared.holds()) return false;
  const { number, name, effects } = subtree;
  if (!native.findsTheSame(number, subtree.guards, name) || !redo(subtree.unknowns, number)) return false;
  native.makeChanges(number, name);
  for (let i = 0; i < effects.length; i++) effects[i]();
  return true;
}

/** @type {(parent: Parent, expected: RequiredSubtree['ancestors']) => boolean} */
function hasAncestors(parent, expected) {
  let ancestor = parent;
  for (let i = 0; i < expected.length; i++) {
    if (typeof expected[i] !== 'string') return ancestor === expected[i];
    if (ancestor?.filename !== expected[i]) return false;
    ancestor = ancestor.parent;
  }
  return ancestor === undefined;
}

/** @type {(records: AnyRecord[], onTurn?: (index: number) => void) => boolean} False if one has thrown. */
function evaluateInTurn(records, onTurn) {
  const { native: esm, Status } = require('internal/modules/esm/record');
  for (let i = 0; i < records.length; i++) {
    onTurn?.(i);
    const done = /** @type {Promise<void>} */ (esm.evaluate(records[i]));
    if (esm.status(records[i]) !== Status.ERRORED) continue;
    done.catch(() => {}); // The evaluation of the root gets the error too.
    return false;
  }
  return true;
}

/** @type {Adopter} */
const adopter = {
  load(filename, parent) {
    subtrees.onLoad?.(filename);
    const subtree = take(subtrees.required, filename);
    return subtree && hasAncestors(parent, subtree.ancestors) && adopt(subtree) ? subtree.first : undefined;
  },
  link(url) {
    adopt(take(subtrees.linked, url));
  },
  evaluate(root) {
    const graph = take(subtrees.imported, root.url);
    if (graph === undefined || graph.dependencies !== root.dependencies) return;
    for (let i = 0; i < graph.stretches.length; i++) {
      const { records, subtree } = graph.stretches[i];
      if (!adopt(subtree) && !evaluateInTurn(records)) return;
    }
  },
};

binding('resumption').hideFramesOfScript(take);

module.exports = { adopter, evaluateInTurn, subtrees };
