'use strict';
// Build time only: the functions whose calls the launch can make in the build's place. None of them has an effect, calls
// app code, or depends on anything that app code can change.

/** How much of a result the build can guess. A guess about chance would often be wrong, and cost a second boot. */
const Guess = { NOTHING: 0, TYPE: 1, VALUE: 2 };

/**
 * @typedef {object} Read
 * @property {string} cause  Completes "it uses ...".
 * @property {() => unknown} sample
 * @property {number} guess
 * @property {boolean} [isClock]
 */

const { create, getOwnPropertyDescriptor, setPrototypeOf } = Object;
const BuiltinDate = Date;
const toBigInt = BigInt;

let ticks = 0;
const wallTime = () => 1_800_000_000_001;
const monotonicTime = () => 0.5 + ++ticks / 1000;

/** @type {(sample: () => unknown) => Read} */
const clock = (sample) => ({ cause: 'the clock', sample, guess: Guess.VALUE, isClock: true });
/** @type {(cause: string, value: unknown, guess?: number) => Read} */
const state = (cause, value, guess = Guess.TYPE) => ({ cause, sample: () => value, guess });
/** @type {(cause: string, maker: Function) => Read} */
const instance = (cause, maker) => ({ cause, sample: () => create(maker.prototype), guess: Guess.TYPE });

const PROCESS_ID = state('process.pid', 4242);

/** Bindings that take no arguments: the module, the name and the read. @type {Array<[string, string, Read]>} */
const BINDINGS = [
  ['process', 'cwd', state('the working directory', '/launch', Guess.VALUE)],
  ['core', 'now', clock(monotonicTime)],
  ['core', 'timeOrigin', clock(wallTime)],
  ['process', 'hrtime', { ...clock(() => []), guess: Guess.TYPE }],
  ['process', 'hrtimeBigInt', clock(() => toBigInt(++ticks))],
  ['credentials', 'getuid', state('the user', 1000)],
  ['credentials', 'getgid', state('the user', 1000)],
  ['credentials', 'geteuid', state('the user', 1000)],
  ['credentials', 'getegid', state('the user', 1000)],
  ['os', 'hostname', state("the machine's name", 'host')],
  ['os', 'uname', state("the kernel's version", { release: '6.1.0', version: '', machine: binding('core').machine() })],
  ['os', 'cpus', state('the processors', [])],
  ['os', 'parallelism', state('the processors', 2)],
  ['os', 'totalMemory', state("the machine's memory", 2 ** 32)],
];

/** Functions of V8's that take no arguments. @type {Map<unknown, Read>} */
const READS = new Map([
  [Math.random, state('Math.random()', 0.25)],
  [Date.now, clock(wallTime)],
]);

const INTL = [
  'Collator',
  'DateTimeFormat',
  'ListFormat',
  'NumberFormat',
  'PluralRules',
  'RelativeTimeFormat',
  'Segmenter',
];

/** Constructors of what a snapshot cannot hold. @type {Map<unknown, Read>} */
const CONSTRUCTORS = new Map(
  /** @type {Array<[unknown, Read]>} */ ([
    [Date, clock(() => new BuiltinDate(wallTime()))],
    [SharedArrayBuffer, instance('a shared buffer', SharedArrayBuffer)],
    [WebAssembly.Module, instance('WebAssembly', WebAssembly.Module)],
  ]),
);
for (const name of INTL) {
  const Class = Reflect.get(Intl, name);
  CONSTRUCTORS.set(Class, instance('an Intl object', Class));
}

/** Constructors that take an unknown object. */
/** @type {Set<unknown>} */
const WRAPPERS = new Set([Int32Array, Uint8Array, WebAssembly.Instance]);

const { endsWith, includes, indexOf, slice, startsWith, substr, substring, toLowerCase, toUpperCase, trim } =
  String.prototype;

/** Functions whose result follows from primitive arguments. */
/** @type {Set<unknown>} */
const PURE = new Set([
  ...[endsWith, includes, indexOf, slice, startsWith, substr, substring, toLowerCase, toUpperCase, trim],
  ...[Math.abs, Math.ceil, Math.floor, Math.max, Math.min, Math.round, Math.trunc],
  ...[BigInt, Boolean, Number, String, Number.parseFloat, Number.parseInt],
  ...[Number.prototype.toFixed, Number.prototype.toString, String.prototype.toString],
]);

/** The same of the stdlib's, which are known by file and name so that none has to be loaded. */
const PURE_NAMES = new Set([
  ...['dirname', 'isAbsolute', 'join', 'normalize'].map((name) => `node:path ${name}`),
  ...['basename', 'collapse'].map((name) => `node:internal/path/common ${name}`),
]);

/** Methods that read an unknown Date. */
/** @type {Set<unknown>} */
const DATE_METHODS = new Set([Date.prototype.getTime, Date.prototype.valueOf, Date.prototype.toISOString]);

/** @type {(Class: Function, name: string) => unknown} */
const getterOf = (Class, name) => getOwnPropertyDescriptor(Class.prototype, name)?.get;
// It inherits nothing, so that no property is taken for the real one's.
const someFunction = () => setPrototypeOf(() => {}, create(null));

/** Getters of unknown objects, with a sample of what each gives. @type {Map<unknown, () => unknown>} */
const GETTERS = new Map([
  [getterOf(WebAssembly.Instance, 'exports'), () => create(create(null))],
  [getterOf(Intl.Collator, 'compare'), someFunction],
  [getterOf(Intl.DateTimeFormat, 'format'), someFunction],
  [getterOf(Intl.NumberFormat, 'format'), someFunction],
]);

const builtinRead = READS.get.bind(READS);

/** @type {(callee: unknown) => Read | undefined} */
function readBy(callee) {
  for (let i = 0; i < BINDINGS.length; i++) {
    const { 0: id, 1: name, 2: read } = BINDINGS[i];
    if (
      callee !== undefined &&
      /** @type {Record<string, unknown> | undefined} */ (
        require.loader.loadedBinding(/** @type {keyof Bindings} */ (id))
      )?.[name] === callee
    )
      return read;
  }
  return builtinRead(callee);
}

/** @type {Record<string, string[]>} By the bytecode that makes one, the text of a function that lists its arguments. Its receiver is the app's callee. */
const LIST_MAKERS = {
  __proto__: /** @type {never} */ (null),
  CreateRestParameter: ['...items', 'return items;'],
  CreateUnmappedArguments: ['', "'use strict'; return arguments;"],
  CreateMappedArguments: ['', 'arguments.callee = this; return arguments;'],
};
const BuiltinFunction = Function;
/** @type {Record<string, Function>} */
const listMakers = { __proto__: /** @type {never} */ (null) };

/** @type {(bytecode: string) => Function} From text, since no function of the stdlib's is sloppy. */
function listMaker(bytecode) {
  listMakers[bytecode] ??= BuiltinFunction(LIST_MAKERS[bytecode][0], LIST_MAKERS[bytecode][1]);
  return listMakers[bytecode];
}

module.exports = {
  builtinReads: [...READS.keys(), ...CONSTRUCTORS.keys()],
  constructedBy: CONSTRUCTORS.get.bind(CONSTRUCTORS),
  Guess,
  isDateMethod: DATE_METHODS.has.bind(DATE_METHODS),
  isPure: PURE.has.bind(PURE),
  isPureName: PURE_NAMES.has.bind(PURE_NAMES),
  isWrapper: WRAPPERS.has.bind(WRAPPERS),
  listMaker,
  PROCESS_ID,
  readBy,
  sampleOfGetter: GETTERS.get.bind(GETTERS),
};
