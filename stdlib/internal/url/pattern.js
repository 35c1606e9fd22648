'use strict';
// URLPattern: Node's argument checks, error codes and result shapes around a library's matcher.

const { defineInterface, forbidClones, requireNew } = require('internal/web/interface');
const library = require('vendor/urlpattern-polyfill/dist/urlpattern.cjs');

const COMPONENTS = ['protocol', 'username', 'password', 'hostname', 'port', 'pathname', 'search', 'hash'];
const INIT_MEMBERS = ['baseURL', ...COMPONENTS].sort();
const RESULT_MEMBERS = ['inputs', ...COMPONENTS].sort();

/** @type {(code: string, message: string) => Error} */
const refusal = (code, message) => Object.assign(new TypeError(message), { code });

/** @type {(value: unknown, types: string[], message: string) => void} A missing value passes. */
function expectType(value, types, message) {
  if (value !== undefined && value !== null && !types.includes(typeof value))
    throw refusal('ERR_INVALID_ARG_TYPE', message);
}

/** @type {(input: unknown) => string | Record<string, string>} */
function toInit(input) {
  if (typeof input === 'string') return input;
  const members = INIT_MEMBERS.map((name) => [
    name,
    /** @type {Record<string, unknown> | undefined} */ (input)?.[name],
  ]);
  return Object.fromEntries(members.filter(([, value]) => typeof value === 'string'));
}

/** @typedef {Record<string, { groups: object, input: string }> | null} Found */
/** @typedef {{ exec: Found, test: boolean }} Results */
/** @typedef {{ [Method in keyof Results]: (input: unknown, base: unknown) => Results[Method] }} Matcher */

/** @type {<Method extends keyof Results>(matcher: Matcher, method: Method, input: unknown, base: unknown) => Results[Method]} */
function match(matcher, method, input, given) {
  expectType(input, ['string', 'object'], 'URLPattern input needs to be a string or an object');
  const base = given === null ? 'null' : given;
  expectType(base, ['string'], 'baseURL must be a string');
  if (typeof input !== 'string' && typeof base === 'string') {
    throw refusal('ERR_OPERATION_FAILED', `Failed to ${method} URLPattern`);
  }
  return matcher[method](toInit(input), base);
}

class URLPattern {
  #matcher;

  /**
   * @param {unknown} [input]
   * @param {unknown} [baseOrOptions]
   * @param {unknown} [options]
   */
  constructor(input = undefined, baseOrOptions = undefined, options = undefined) {
    expectType(input, ['string', 'object'], 'Input must be an object or a string');
    expectType(baseOrOptions, ['string', 'object'], 'second argument must be a string or object');
    expectType(options, ['object'], 'options must be an object');
    // With three arguments, Web IDL picks the overload whose second is a string.
    const base = typeof baseOrOptions === 'string' || arguments.length > 2 ? [`${baseOrOptions}`] : [];
    const ignoreCase = Boolean(Object(options ?? baseOrOptions).ignoreCase);
    const init = toInit(input);
    try {
      this.#matcher = new library.URLPattern(init, ...base, { ignoreCase });
    } catch {
      throw refusal('ERR_INVALID_URL_PATTERN', 'Failed to construct URLPattern');
    }
  }

  /** @param {URLPattern} pattern */
  static #matcherOf(pattern) {
    if (!(#matcher in Object(pattern))) throw new TypeError('Illegal invocation');
    return pattern.#matcher;
  }

  static {
    for (const name of [...COMPONENTS, 'hasRegExpGroups']) {
      Object.defineProperty(URLPattern.prototype, name, {
        configurable: true,
        /** @this {URLPattern} */
        get() {
          return URLPattern.#matcherOf(this)[name];
        },
      });
    }
  }

  /** @type {(input?: unknown, base?: unknown) => object | null} */
  exec(input = undefined, base = undefined) {
    const found = /** @type {NonNullable<Found>} */ (match(URLPattern.#matcherOf(this), 'exec', input, base));
    /** @param {string} name */
    const member = (name) =>
      name === 'inputs' ? found.inputs : { groups: found[name].groups, input: found[name].input };
    return found && Object.fromEntries(RESULT_MEMBERS.map((name) => [name, member(name)]));
  }

  /** @type {(input?: unknown, base?: unknown) => boolean} */
  test(input = undefined, base = undefined) {
    return match(URLPattern.#matcherOf(this), 'test', input, base);
  }
}
defineInterface(URLPattern);
forbidClones(URLPattern);

module.exports = { URLPattern: requireNew(URLPattern) };
