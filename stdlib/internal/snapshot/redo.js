'use strict';
// Does at launch the reads that the build went past, and what the app's code computed from them.

const { setHook } = require('internal/launch');

/** @import { About } from 'internal/snapshot/types' */

// A module may have patched these since.
const { apply, construct } = Reflect;
const { setPrototypeOf } = Object;

/** @type {<Item>() => Item[]} An array that no setter on Array.prototype can keep an item from. */
const bareList = () => setPrototypeOf([], null);

/**
 * @typedef {object} Unknown
 * @property {Function | undefined} run  Undefined for a constant.
 * @property {Unknown[]} inputs  The receiver, then the arguments.
 * @property {unknown} value  A sample, until the launch.
 * @property {boolean} isGuess  Whether code has run that needs the value to be the sample.
 * @property {number} subtree  The number of the one that made it, or 0 if it was made before the stop.
 * @property {About} about  What the build knows of it.
 */

/** In the order in which they were made. @type {Unknown[]} */
const record = bareList();

/** @type {(unknown: Unknown) => unknown} */
function compute({ run, inputs }) {
  const values = bareList();
  for (let i = 1; i < inputs.length; i++) values[i - 1] = inputs[i].value;
  return apply(/** @type {Function} */ (run), inputs[0].value, values);
}

/**
 * False if a guess was wrong, or if the app would have had to deal with an error.
 * @param {Unknown[]} unknowns
 * @param {number} subtree
 */
function redo(unknowns, subtree) {
  try {
    for (let i = 0; i < unknowns.length; i++) {
      const value = compute(unknowns[i]);
      if (unknowns[i].isGuess && value !== unknowns[i].value) return false;
      unknowns[i].value = value;
    }
    return true;
  } catch {
    return false;
  } finally {
    binding('resumption').fillPlaces(subtree);
  }
}

/** @type {(this: Function, ...args: unknown[]) => object} */
function create(...args) {
  return construct(this, args);
}

/** @type {(table: ArrayLike<unknown>, index: number) => unknown} Any other key would read what the build has not copied. */
function pickAt(table, index) {
  if (index >>> 0 !== index || index >= table.length) throw index;
  return table[index];
}

/** @type {(name: string, a: any, b: any) => unknown} The names are those of V8's bytecodes, where it has one. */
function evaluate(name, a, b) {
  // biome-ignore format: a table
  switch (name) {
    case 'Add': return a + b;
    case 'Sub': return a - b;
    case 'Mul': return a * b;
    case 'Div': return a / b;
    case 'Mod': return a % b;
    case 'Exp': return a ** b;
    case 'BitwiseOr': return a | b;
    case 'BitwiseXor': return a ^ b;
    case 'BitwiseAnd': return a & b;
    case 'ShiftLeft': return a << b;
    case 'ShiftRight': return a >> b;
    case 'ShiftRightLogical': return a >>> b;
    // biome-ignore lint/suspicious/noDoubleEquals: it is the app's own operator
    case 'TestEqual': return a == b;
    case 'TestEqualStrict': return a === b;
    case 'TestLessThan': return a < b;
    case 'TestGreaterThan': return a > b;
    case 'TestLessThanOrEqual': return a <= b;
    case 'TestGreaterThanOrEqual': return a >= b;
    case 'Negate': return -a;
    case 'ToNumber': return +a;
    case 'ToString': return `${a}`;
    case 'ToBoolean': return !!a;
    case 'TypeOf': return a === null ? 'null' : typeof a;
    case 'Or': return a || b;
    case 'Coalesce': return a ?? b;
    case 'Default': return a === undefined ? b : a;
    case 'Get': return a[b];
    default: throw name;
  }
}

setHook('redoReads', () => redo(record, 0));

module.exports = { bareList, compute, create, evaluate, pickAt, record, redo };
