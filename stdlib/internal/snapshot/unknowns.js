'use strict';
// Build time only: records what app code does with the results of reads that the launch does again. For
// runtime/engine/evaluation/unknowns.cc. It runs in the middle of app code, so it calls nothing that the app may have patched.

const { bareList, compute, create, evaluate, pickAt, record } = require('internal/snapshot/redo');
const redoable = require('internal/snapshot/redoable');
const { Kind, kindOf, typedArrayName } = require('internal/util/kinds');

/** @import { About } from 'internal/snapshot/types' */

const sandbox = binding('sandbox');

/** @typedef {import('./redo').Unknown} Unknown */

const { Guess } = redoable;
const { getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
const { hasOwn, is } = Object;
const { isArray } = Array;
const { charCodeAt } = String.prototype;
const startsWith = Function.prototype.call.bind(String.prototype.startsWith);
// The app may replace the globals.
const { Date, Math, Number, Object: toObject, RegExp, SharedArrayBuffer, Uint8Array, WebAssembly } = globalThis;
const { Instance, Module, validate } = WebAssembly;
const OBJECT_PROTOTYPE = Object.prototype;
const USUAL_INHERITED_KEYS = ownKeys(OBJECT_PROTOTYPE).length;

// Code that waits for the clock must not be followed for ever.
const LONGEST_RECORD = 2000;
const LONGEST_TABLE = 1024;
const EARLIEST_DATE = 1e11;
const UNKNOWN = { __proto__: null };
/** What a launch is nearly sure to have. @type {Record<string, string>} */
const SAMPLE_VARIABLES = { __proto__: /** @type {never} */ (null), HOME: '/home/user', PATH: '/usr/bin:/bin' };
/** After any other operation, such as a remainder, a time is as good as random. */
const KEEPS_TIME = { __proto__: null, Add: true, Sub: true, Mul: true, Div: true, ToBoolean: true };

/** Whether a guess may be wrong often enough to be worth a snapshot to fall back on. */
let hasGuesses = false;

/**
 * @param {unknown} value
 * @returns {value is object}
 */
const isObject = (value) => toObject(value) === value;
/**
 * @param {unknown} value
 * @returns {value is Unknown}
 */
const isUnknown = (value) => isObject(value) && kindOf(value) !== Kind.PROXY && getPrototypeOf(value) === UNKNOWN;
/** @type {(value: unknown) => unknown} */
const sampleOf = (value) => (isUnknown(value) ? value.value : value);
/** @type {(unknown: Unknown) => never} */
const refuse = (unknown) => /** @type {never} */ (sandbox.refuse(unknown.about.cause));

/** @type {(run: Function, inputs: unknown[], about: About, sample?: () => unknown) => Unknown} */
function add(run, inputs, about, sample) {
  /** @type {Unknown & { __proto__: object }} */
  const unknown = { __proto__: UNKNOWN, run, inputs: bareList(), value: undefined, isGuess: false, subtree: 0, about };
  if (record.length >= LONGEST_RECORD) refuse(unknown);
  for (let i = 0; i < inputs.length; i++)
    unknown.inputs[i] = /** @type {Unknown} */ (isUnknown(inputs[i]) ? inputs[i] : { value: inputs[i] });
  try {
    unknown.value = sample ? sample() : compute(unknown);
  } catch {
    refuse(unknown);
  }
  record[record.length] = unknown;
  return unknown;
}

/** @type {(inputs: unknown[], keepsTime: boolean) => About} What is known of a result, from what went into it. */
function combine(inputs, keepsTime) {
  /** @type {About} */
  const about = {
    cause: undefined,
    guess: Guess.VALUE,
    isClock: false,
    isRarelyEqual: false,
    isFilledText: false,
    items: undefined,
  };
  for (let i = 0; i < inputs.length; i++) {
    const input = inputs[i];
    // Whether a date in the code has passed is not for the build to guess.
    if (typeof input === 'number' && input > EARLIEST_DATE && about.guess === Guess.VALUE) about.guess = Guess.TYPE;
    if (!isUnknown(input)) continue;
    about.cause ??= input.about.cause;
    about.isClock ||= input.about.isClock;
    if (input.about.guess < about.guess) about.guess = input.about.guess;
  }
  if (about.isClock && !keepsTime && about.guess === Guess.VALUE) about.guess = Guess.TYPE;
  return about;
}

/** @type {(unknown: Unknown) => unknown} Its sample, which the launch must then find it to be. */
function guess(unknown) {
  hasGuesses ||= !unknown.about.isClock;
  unknown.isGuess = true;
  return unknown.value;
}

/** @type {(result: Unknown) => unknown} A boolean is likely to be branched on, so it is guessed if it can be. */
function settle(result) {
  const { about, value } = result;
  if (about.guess !== Guess.VALUE) return result;
  // The length of a sample text, or a place in it, says nothing of the real one.
  if (typeof value === 'number' && !about.isClock) about.guess = Guess.TYPE;
  return typeof value === 'boolean' ? guess(result) : result;
}

/** @type {(values: unknown[]) => boolean} */
function arePrimitives(values) {
  for (let i = 0; i < values.length; i++) if (isObject(sampleOf(values[i]))) return false;
  return true;
}

/** @type {(value: unknown, other: unknown) => boolean | undefined} */
const isUnlikelyMatch = (value, other) => isUnknown(value) && value.about.isRarelyEqual && typeof other === 'string';

/** @type {(value: unknown) => boolean} */
const isFilledText = (value) => isUnknown(value) && value.about.isFilledText === true;

/** @type {(name: string, a: unknown, b?: unknown) => unknown} */
function operate(name, a, b) {
  const inputs = [undefined, name, a, b];
  const isEquality = name === 'TestEqual' || name === 'TestEqualStrict';
  const about = combine(inputs, name in KEEPS_TIME || startsWith(name, 'Test'));
  if (!arePrimitives(inputs)) sandbox.refuse(about.cause);
  if (isEquality && (isUnlikelyMatch(a, b) || isUnlikelyMatch(b, a))) about.guess = Guess.VALUE;
  about.isFilledText = name === 'Add' && (isFilledText(a) || isFilledText(b));
  // Chance would decide its type too.
  if (name === 'Or' && about.guess === Guess.TYPE && typeof sampleOf(a) !== typeof b) about.guess = Guess.NOTHING;
  return settle(add(evaluate, inputs, about));
}

/** @type {(unknown: Unknown) => unknown} A value of the type that it will have. */
function sampleOfType(unknown) {
  if (unknown.about.guess === Guess.NOTHING) refuse(unknown);
  if (!isObject(unknown.value)) add(evaluate, [undefined, 'TypeOf', unknown], unknown.about).isGuess = true;
  return unknown.value;
}

/** @type {(unknown: Unknown) => boolean} */
function isTruthy(unknown) {
  if (isObject(unknown.value) || isFilledText(unknown)) return true;
  const result = operate('ToBoolean', unknown);
  return typeof result === 'boolean' ? result : refuse(unknown);
}

/** @type {(unknown: Unknown, name: string) => unknown} */
function property(unknown, name) {
  if (name === 'length' && unknown.about.items !== undefined) return unknown.about.items.length;
  const sample = /** @type {Record<string, unknown>} */ (sampleOfType(unknown) ?? refuse(unknown));
  const about = combine([unknown], false);
  if (hasOwn(sample, name)) {
    // A real object may change between now and the launch.
    if (isObject(sample[name])) refuse(unknown);
    return settle(add(evaluate, [undefined, 'Get', unknown, name], about));
  }
  const inherited =
    getOwnPropertyDescriptor(/** @type {object} */ (getPrototypeOf(toObject(sample))), name) ?? refuse(unknown);
  if (hasOwn(inherited, 'value')) return inherited.value;
  const makeSample = redoable.sampleOfGetter(inherited.get) ?? refuse(unknown);
  return add(/** @type {Function} */ (inherited.get), [unknown], about, makeSample);
}

/** @type {(bytecode: string, callee: Function, items: unknown[]) => Unknown} A function's arguments. */
function list(bytecode, callee, items) {
  const inputs = bareList();
  inputs[0] = callee;
  for (let i = 0; i < items.length; i++) inputs[i + 1] = items[i];
  return add(redoable.listMaker(bytecode), inputs, { ...combine(items, false), guess: Guess.TYPE, items });
}

/** @type {(unknown: Unknown, index: number) => unknown} Of a text, only the start can be guessed: a path's slash. */
function element(unknown, index) {
  const { items } = unknown.about;
  if (items !== undefined && index < items.length) return items[index];
  if (index !== 0 || typeof sampleOfType(unknown) !== 'string' || !isTruthy(unknown)) refuse(unknown);
  return operate('Get', unknown, 0);
}

/** The copy that was last made of a table. @type {unknown[]} */
let lastTable = bareList();

/** @type {(table: unknown, index: Unknown) => Unknown} One of the characters of a text, or of the primitives in an array. */
function pick(table, index) {
  const about = { ...combine([index], false), guess: Guess.TYPE, isFilledText: true };
  if (typeof sampleOfType(index) !== 'number') refuse(index);
  if (typeof table === 'string') return add(pickAt, [undefined, table, index], about);
  if (!isObject(table) || kindOf(table) === Kind.PROXY || !isArray(table) || table.length > LONGEST_TABLE)
    refuse(index);
  const copy = bareList();
  let isLast = lastTable.length === /** @type {unknown[]} */ (table).length;
  for (let i = 0; i < /** @type {unknown[]} */ (table).length; i++) {
    const item = getOwnPropertyDescriptor(/** @type {object} */ (table), i) ?? refuse(index);
    if (!hasOwn(item, 'value') || isObject(item.value)) refuse(index);
    copy[i] = item.value;
    about.isFilledText &&= typeof item.value === 'string' && item.value !== '';
    if (typeof item.value !== typeof copy[0]) about.guess = Guess.NOTHING;
    isLast &&= is(lastTable[i], item.value);
  }
  if (!isLast) lastTable = copy;
  return add(pickAt, [undefined, lastTable, index], about);
}

/** @type {(callee: Function, inputs: unknown[], name: string) => unknown} Undefined unless the launch can make the call. */
function call(callee, inputs, name) {
  if (isUnknown(callee)) return undefined;
  const receiver = inputs[0];
  if (redoable.isDateMethod(callee) && isUnknown(receiver)) return add(callee, [receiver], combine(inputs, true));
  if (callee === charCodeAt && inputs[1] === 0 && isUnknown(receiver) && arePrimitives(inputs))
    return add(callee, inputs, combine(inputs, false));
  if (redoable.isPure(callee) || redoable.isPureName(name)) {
    // Only the methods of strings and numbers use their receiver.
    if (receiver === Math || receiver === Number || name !== '') inputs[0] = undefined;
    return arePrimitives(inputs) ? settle(add(callee, inputs, combine(inputs, false))) : undefined;
  }
  const read = inputs.length === 1 ? redoable.readBy(callee) : undefined;
  return read && add(callee, [undefined], read, read.sample);
}

/** @type {(options: object) => object | undefined} A copy of an object literal that holds only primitives. */
function copyOptions(options) {
  if (kindOf(options) === Kind.PROXY || getPrototypeOf(options) !== OBJECT_PROTOTYPE) return undefined;
  if (ownKeys(OBJECT_PROTOTYPE).length !== USUAL_INHERITED_KEYS) return undefined;
  /** @type {Record<PropertyKey, unknown>} */
  const copy = { __proto__: null };
  const keys = ownKeys(options);
  for (let i = 0; i < keys.length; i++) {
    const descriptor = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(options, keys[i]));
    if (!hasOwn(descriptor, 'value') || isObject(descriptor.value)) return undefined;
    copy[keys[i]] = descriptor.value;
  }
  return copy;
}

/** @type {(maker: unknown, inputs: unknown[]) => boolean} Replaces objects, which may change later, by copies. */
function copyArguments(maker, inputs) {
  if (maker === Module) {
    if (
      inputs.length !== 2 ||
      typedArrayName(inputs[1]) !== 'Uint8Array' ||
      !validate(/** @type {Uint8Array} */ (inputs[1]))
    )
      return false;
    inputs[1] = new Uint8Array(/** @type {Uint8Array} */ (inputs[1]));
    return true;
  }
  if (inputs.length > 3 || (maker === Date && inputs.length > 1) || isObject(inputs[1]) !== redoable.isWrapper(maker))
    return false;
  if (isObject(inputs[2])) inputs[2] = copyOptions(inputs[2]) ?? UNKNOWN;
  return inputs[2] !== UNKNOWN;
}

/** @type {(maker: Function, inputs: unknown[]) => Unknown | undefined} Undefined unless the launch can make the object. */
function construct(maker, inputs) {
  const about = combine(inputs, false);
  inputs[0] = maker;
  if (maker === RegExp) {
    const isSupported = arePrimitives([inputs[1], inputs[2]]) && inputs.length <= 3 && about.guess !== Guess.NOTHING;
    return isSupported ? add(create, inputs, about) : undefined;
  }
  if (redoable.isWrapper(maker)) {
    const isFit = isUnknown(inputs[1]) && isObject(inputs[1].value) && wraps(maker, inputs[1]);
    return isFit && copyArguments(maker, inputs)
      ? add(create, inputs, about, () => ({ __proto__: maker.prototype }))
      : undefined;
  }
  const read = redoable.constructedBy(maker);
  return read && copyArguments(maker, inputs) ? add(create, inputs, read, read.sample) : undefined;
}

/** @type {(maker: unknown, unknown: Unknown) => boolean} */
const wraps = (maker, unknown) => unknown.inputs[0].value === (maker === Instance ? Module : SharedArrayBuffer);

/** @type {(environment: object, name: string, isOwnCode: boolean) => Unknown} */
function variable(environment, name, isOwnCode) {
  const sample = SAMPLE_VARIABLES[name];
  // A package compares a variable with a rare value, such as a dumb terminal's. An app's settings are meant to be set.
  const about = {
    cause: { variable: name },
    guess: sample === undefined ? Guess.NOTHING : Guess.VALUE,
    isRarelyEqual: !isOwnCode,
  };
  return add(evaluate, [undefined, 'Get', environment, name], about, () => sample ?? '0');
}

module.exports = {
  builtinReads: () => redoable.builtinReads,
  call,
  construct,
  element,
  hasGuesses: () => hasGuesses,
  isClockRead: (/** @type {unknown} */ value) => isUnknown(value) && value.about.isClock === true,
  isTruthy,
  list,
  operate,
  pick,
  processId: () => add(binding('process').pid, [undefined], redoable.PROCESS_ID, redoable.PROCESS_ID.sample),
  property,
  prototype: () => UNKNOWN,
  sampleOfType,
  variable,
};
