'use strict';

/**
 * Gives a class the shape of a Web IDL interface: enumerable members and a tag.
 * @param {Function} Class
 * @param {string} tag
 */
function exposeInterface(Class, tag) {
  for (const holder of [Class, Class.prototype]) {
    for (const name of Object.getOwnPropertyNames(holder)) {
      const isBuiltIn = holder === Class ? typeof Class[name] !== 'function' : name === 'constructor';
      if (!isBuiltIn) Object.defineProperty(holder, name, { enumerable: true });
    }
  }
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: tag, configurable: true });
}

module.exports = { exposeInterface };
