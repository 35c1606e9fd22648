'use strict';
// What Web IDL asks of a class beyond what `class` gives.

const { ERR_INVALID_THIS } = require('internal/errors');

/** @type {(Class: Function, tag?: string) => void} Makes the members enumerable, and sets the tag. */
function exposeMembers(Class, tag = Class.name) {
  const { prototype } = Class;
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: tag, configurable: true });
}

/**
 * @template Instance
 * @param {Function & { prototype: Instance }} Class
 * @param {(instance: Instance) => object} fieldsOf
 * @param {{ name?: string, isBareWhenDeep?: boolean, countsAsLevel?: boolean }} [style]  Unnamed, a subclass shows its own name.
 */
function defineInspector(Class, fieldsOf, { name, isBareWhenDeep, countsAsLevel } = {}) {
  /** @type {(this: Instance & object, depth: number, options: { depth: number | null }) => string} */
  function value(depth, options) {
    const title = name ?? this.constructor.name;
    if (depth < 0 && isBareWhenDeep) return title;
    const { inspect, inspectAs } = require('internal/util/inspect');
    if (!countsAsLevel || depth < 0 || options.depth === null) return inspectAs(title, fieldsOf(this), depth, options);
    return `${title} ${inspect(fieldsOf(this), { ...options, depth: options.depth - 1 })}`;
  }
  Object.defineProperty(Class.prototype, Symbol.for('nodejs.util.inspect.custom'), {
    value,
    writable: true,
    configurable: true,
  });
}

/**
 * @param {Function} Class
 * @param {string[]} [shown]  The properties that inspect() lists.
 * @param {{ isBareWhenDeep?: boolean, countsAsLevel?: boolean }} [style]
 */
function defineInterface(Class, shown, style) {
  exposeMembers(Class);
  if (shown) defineInspector(Class, (instance) => Object.fromEntries(shown.map((key) => [key, instance[key]])), style);
}

/** @param {Function} Class  Its state is hidden, so structuredClone() would give an empty object. */
function forbidClones(Class) {
  Object.defineProperty(Class.prototype, Symbol.for('evpack.clone'), { value() {} });
}

/** @type {(Class: Function, constants: Record<string, number>) => void} */
function defineConstants(Class, constants) {
  for (const [name, value] of Object.entries(constants)) {
    for (const holder of [Class, Class.prototype]) Object.defineProperty(holder, name, { value, enumerable: true });
  }
}

/**
 * Returns a reader of an instance's state, which refuses any other receiver.
 * The state is under a symbol, not in a private field, so that an instance works behind a proxy.
 * @type {<State>(key: symbol, className: string) => (instance: any) => State}
 */
const stateReader = (key, className) => (instance) => {
  const state = instance?.[key];
  if (state === undefined) throw ERR_INVALID_THIS(className);
  return state;
};

/** @type {<Class extends Function>(Class: Class) => Class} Called without `new`, it throws what a native class of Node's does. */
function requireNew(Class) {
  const guarded = new Proxy(Class, {
    apply() {
      const error = new TypeError('Cannot call constructor without `new`');
      throw Object.assign(error, { code: 'ERR_CONSTRUCT_CALL_REQUIRED' });
    },
  });
  Class.prototype.constructor = guarded;
  return guarded;
}

module.exports = {
  defineConstants,
  defineInspector,
  defineInterface,
  exposeMembers,
  forbidClones,
  requireNew,
  stateReader,
};
