'use strict';
// What Web IDL asks of a class beyond what `class` gives.

const { ERR_INVALID_THIS } = require('internal/errors');

/**
 * Makes the members enumerable and sets the tag.
 * @param {Function} Class
 * @param {string[]} [shown]  The properties that inspect() lists.
 */
function defineInterface(Class, shown) {
  const { prototype, name } = Class;
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  if (shown === undefined) return;
  /** @type {(depth: number, options: object) => string} */
  function value(depth, options) {
    const fields = Object.fromEntries(shown.map((key) => [key, this[key]]));
    return require('internal/util/inspect').inspectAs(this.constructor.name, fields, depth, options);
  }
  Object.defineProperty(prototype, Symbol.for('nodejs.util.inspect.custom'), {
    value,
    writable: true,
    configurable: true,
  });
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

module.exports = { defineConstants, defineInterface, stateReader };
