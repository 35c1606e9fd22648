'use strict';
// Build time only: the steps in which a graph of ES modules can be evaluated.

/** @import { AnyRecord } from 'internal/modules/esm/types' */

/**
 * The modules that can be evaluated one by one without changing their order. A cycle is evaluated from its first
 * module, so only while no member of another cycle is waiting for its own.
 * @param {AnyRecord} root
 */
function separableModules(root) {
  /** @type {AnyRecord[]} */
  const separable = [];
  const depths = new Map();
  /** @type {AnyRecord[]} */
  const open = [];
  let waiting = 0;
  /** @type {(record: AnyRecord) => number} Returns the least depth in `open` that it reaches. */
  const visit = (record) => {
    if (depths.has(record)) return depths.get(record);
    const depth = open.push(record) - 1;
    depths.set(record, depth);
    const reached = /** @type {AnyRecord[]} */ (record.dependencies).reduce(
      (least, dependency) => Math.min(least, visit(dependency)),
      depth,
    );
    waiting++;
    if (reached < depth) return reached;
    for (const member of open.splice(depth)) {
      depths.set(member, Number.POSITIVE_INFINITY);
      waiting--;
    }
    if (waiting === 0) separable.push(record);
    return Number.POSITIVE_INFINITY;
  };
  visit(root);
  return separable;
}

module.exports = { separableModules };
