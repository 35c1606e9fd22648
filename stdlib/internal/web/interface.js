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

/** @type {(Class: Function, fieldsOf: (instance: any) => object, name?: string) => void} Unnamed, a subclass shows its own name. */
function defineInspector(Class, fieldsOf, name) {
  /** @type {(this: object, depth: number, options: object) => string} */
  function value(depth, options) {
    return require('internal/util/inspect').inspectAs(name ?? this.constructor.name, fieldsOf(this), depth, options);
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
 */
function defineInterface(Class, shown) {
  exposeMembers(Class);
  if (shown) defineInspector(Class, (instance) => Object.fromEntries(shown.map((key) => [key, instance[key]])));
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
 * @type {(key: symbol, className: string) => (instance: any) => any}
 */
const stateReader = (key, className) => (instance) => {
  const state = instance?.[key];
  if (state === undefined) throw ERR_INVALID_THIS(className);
  return state;
};

module.exports = { defineConstants, defineInspector, defineInterface, exposeMembers, stateReader };
