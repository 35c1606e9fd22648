'use strict';
// Errors that carry one of Node's codes. An area defines its own beside its code; internal/errors has the shared ones.

/** Errors whose stack starts with "Name [CODE]". @type {WeakSet<object>} */
const codedErrors = new WeakSet();

/** @this {Error & { code: string }} */
function codedToString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

const toStringProperty = { value: codedToString, writable: true, configurable: true };

/**
 * Returns a function that makes the error; call it without `new`.
 * @param {string} code
 * @param {new (message?: string) => Error} Base
 * @param {string | ((this: any, ...details: any[]) => string)} message  A `function` may set properties on `this`.
 * @returns {(...details: any[]) => Error & Record<string, any>}
 */
function defineError(code, Base, message) {
  return function makeError(...details) {
    /** @type {any} */
    const error = new Base(typeof message === 'string' ? message : '');
    Object.defineProperty(error, 'toString', toStringProperty);
    error.code = code;
    if (typeof message !== 'string') error.message = Reflect.apply(message, error, details);
    codedErrors.add(error);
    return error;
  };
}

/**
 * Defines several errors: `defineErrors({ ERR_X: [TypeError, (name) => `bad ${name}`] })`.
 * @template {string} Code
 * @param {Record<Code, [new (message?: string) => Error, string | ((this: any, ...details: any[]) => string)]>} table
 * @returns {Record<Code, ReturnType<typeof defineError>>}
 */
function defineErrors(table) {
  /** @type {any} */
  const factories = {};
  for (const code in table) factories[code] = defineError(code, table[code][0], table[code][1]);
  return factories;
}

module.exports = { codedErrors, defineError, defineErrors };
