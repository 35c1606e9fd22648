'use strict';
// ShadowRealm (tc39.es/proposal-shadowrealm), on a context of node:vm. Only primitives and wrapped functions cross over.
// V8's own cannot be turned on in a context that comes from a snapshot.

const { ErrorPrepareStackTrace } = require('internal/errors/stack');
const { ownLoaders } = require('internal/vm/importers');
const { RealmModules } = require('internal/vm/realm_modules');
const vm = require('vm');

/** Run once in each realm, so that the functions and errors that its code can reach are its own. */
const KIT_SOURCE = `(host) => {
  'use strict';
  const { Promise, SyntaxError, TypeError, eval: evaluate } = globalThis;
  class ShadowRealm {
    #realm = host.create();
    evaluate(sourceText) {
      return host.evaluate(this.#realm, sourceText);
    }
    importValue(specifier, exportName) {
      const start = host.importValue(this.#realm, \`\${specifier}\`, exportName);
      return new Promise(start);
    }
  }
  Object.defineProperty(ShadowRealm.prototype, Symbol.toStringTag, { value: 'ShadowRealm', configurable: true });
  const functionFor = (call) => ({ ''(...args) { return call(this, args); } })[''];
  return { __proto__: null, evaluate, functionFor, ShadowRealm, SyntaxError, TypeError };
}`;

/**
 * @typedef {object} Kit
 * @property {(source: string) => unknown} evaluate
 * @property {(call: (receiver: unknown, args: unknown[]) => unknown) => Function} functionFor
 * @property {Function} ShadowRealm
 * @property {SyntaxErrorConstructor} SyntaxError
 * @property {TypeErrorConstructor} TypeError
 */

/** @type {(thrown: unknown) => string} It runs none of the value's own code. */
const describe = (thrown) => binding('jobs').describeSafely(thrown);

class Realm {
  #kit;
  /** @type {InstanceType<typeof RealmModules> | undefined} */
  #modules;

  /** @param {object} [sandbox]  None for the thread's main realm. */
  constructor(sandbox) {
    const script = new vm.Script(KIT_SOURCE, { filename: 'node:internal/vm/shadow_realm_kit' });
    const makeKit = /** @type {(host: object) => Kit} */ (
      sandbox ? script.runInContext(sandbox) : script.runInThisContext()
    );
    this.#kit = makeKit({
      create: () => new Realm(vm.createContext(vm.constants.DONT_CONTEXTIFY)),
      evaluate: this.#evaluateIn.bind(this),
      importValue: this.#importFrom.bind(this),
    });
    if (sandbox) this.#furnish(sandbox);
  }

  get ShadowRealm() {
    return this.#kit.ShadowRealm;
  }

  /** @param {object} global */
  #furnish(global) {
    const modules = new RealmModules(global);
    this.#modules = modules;
    ownLoaders.set(global, (specifier, scriptName, attributes) =>
      modules.import(specifier, scriptName, attributes).catch((error) => {
        throw new this.#kit.TypeError(`Cannot import (${describe(error)})`);
      }),
    );
    const hidden = { writable: true, configurable: true };
    Object.defineProperty(global, 'ShadowRealm', { ...hidden, value: this.ShadowRealm });
    // Or the main realm's own formatter would be given this one's errors.
    const format = this.#kit.functionFor((_, args) => Reflect.apply(ErrorPrepareStackTrace, undefined, args));
    Object.defineProperty(Reflect.get(global, 'Error'), 'prepareStackTrace', { ...hidden, value: format });
  }

  /** @type {<Result>(what: string, action: () => Result) => Result} What another realm throws must not get here. */
  #guarded(what, action) {
    try {
      return action();
    } catch (error) {
      throw new this.#kit.TypeError(`${what} (${describe(error)})`);
    }
  }

  /** @type {(value: unknown, home: Realm, caller?: Realm) => unknown} What stands here for a value of `home`. */
  #wrap(value, home, caller = this) {
    if (Object(value) !== value) return value;
    if (typeof value !== 'function') throw new caller.#kit.TypeError('Only primitives and functions can cross realms');
    const wrapped = this.#kit.functionFor((receiver, args) => {
      const [self, ...passed] = Array.from({ length: args.length + 1 }, (_, i) =>
        home.#wrap(i === 0 ? receiver : args[i - 1], this, this),
      );
      return this.#wrap(
        this.#guarded('WrappedFunction threw', () => Reflect.apply(value, self, passed)),
        home,
      );
    });
    const { length, name } = caller.#guarded('Cannot wrap target callable', () => ({
      length: Object.hasOwn(value, 'length') ? value.length : 0,
      name: value.name,
    }));
    return Object.defineProperties(wrapped, {
      length: { value: typeof length === 'number' && length > 0 ? Math.trunc(length) : 0 },
      name: { value: typeof name === 'string' ? name : '' },
    });
  }

  /** @type {(inner: Realm, source: unknown) => unknown} */
  #evaluateIn(inner, source) {
    if (typeof source !== 'string') throw new this.#kit.TypeError('Invalid value used as source text');
    try {
      new vm.Script(source);
    } catch (error) {
      throw new this.#kit.SyntaxError(/** @type {Error} */ (error).message);
    }
    const { evaluate } = inner.#kit;
    return this.#wrap(
      this.#guarded('ShadowRealm evaluate threw', () => evaluate(source)),
      inner,
    );
  }

  /** @type {(inner: Realm, specifier: string, name: unknown) => (resolve: (value: unknown) => void, reject: (error: unknown) => void) => void} */
  #importFrom(inner, specifier, name) {
    if (typeof name !== 'string') throw new this.#kit.TypeError('The name of the export must be a string');
    const load = async () => {
      const modules = /** @type {InstanceType<typeof RealmModules>} */ (inner.#modules);
      const namespace = await modules.import(specifier, undefined, {}).catch((error) => {
        throw new this.#kit.TypeError(`Cannot import in ShadowRealm (${describe(error)})`);
      });
      if (!(name in namespace))
        throw new this.#kit.TypeError(`The module '${specifier}' has no export named '${name}'`);
      return this.#wrap(Reflect.get(namespace, name), inner);
    };
    return (resolve, reject) => void load().then(resolve, reject);
  }
}

module.exports = { ShadowRealm: new Realm().ShadowRealm };
