'use strict';
// The built-in modules as ES modules.
//
// An importer gets a module with only the names that it asks for. Many exports are getters that load more code or
// read the launch's state, and a program must not pay for those that it does not use.

const { repeatableInLinking } = require('internal/launch');
const { native, Status, SyntheticRecord } = require('internal/modules/esm/record');
const { loadBuiltin } = require('internal/modules/shared');

/** @typedef {InstanceType<typeof SyntheticRecord>} View */

const { isLazy, watchLazy } = binding('core');

/** @type {Map<string, BuiltinModule>} */
const builtins = new Map();

class BuiltinModule {
  /** By the names that they export. @type {Map<string, { record: View, names: string[] }>} */
  #views = new Map();
  /** Replacing a function changes the named export only at the next sync. @type {Map<string, Function>} */
  #functions = new Map();
  /** The exports that were not yet made at the last sync. @type {Set<string>} */
  #unmade = new Set();
  /** Those that have been made since, and how to make the rest. @type {Map<string, unknown>} */
  #made = new Map();
  /** @type {Record<string, ((name: string) => unknown) | undefined>} */
  #makers;

  /** @param {string} url */
  constructor(url) {
    this.url = url;
    this.exported = loadBuiltin(url);
    this.#makers = watchLazy(this.exported, this.#made);
    repeatableInLinking(() => this.sync());
  }

  /** @type {(name: string) => unknown} As it was at the last sync, whatever a program has put in its place. */
  #valueOf(name) {
    if (this.#functions.has(name)) return this.#functions.get(name);
    if (this.#unmade.has(name) && !isLazy(this.exported, name)) {
      if (!this.#made.has(name)) this.#made.set(name, this.#makers[name]?.(name));
      return this.#made.get(name);
    }
    return Object.hasOwn(this.exported, name) ? this.exported[name] : undefined;
  }

  /** @type {(record: View, names: string[]) => void} */
  #fill(record, names) {
    record.setExport('default', this.exported);
    for (let i = 0; i < names.length; i++) record.setExport(names[i], this.#valueOf(names[i]));
  }

  /** @type {(wanted?: string[]) => View} With all names, unless told which. */
  view(wanted) {
    const key = wanted === undefined ? '*' : wanted.sort().join();
    if (!this.#views.has(key)) {
      const names = Object.keys(this.exported).filter((name) => name !== 'default' && (wanted?.includes(name) ?? true));
      const record = new SyntheticRecord(this.url, [...names, 'default'], (self) => this.#fill(self, names));
      this.#views.set(key, { record, names });
    }
    return /** @type {{ record: View }} */ (this.#views.get(key)).record;
  }

  sync() {
    this.#functions.clear();
    this.#unmade.clear();
    for (const name of Object.keys(this.exported)) {
      if (isLazy(this.exported, name)) {
        if (Object.hasOwn(this.#makers, name)) this.#unmade.add(name);
      } else if (typeof this.exported[name] === 'function') {
        this.#functions.set(name, this.exported[name]);
      }
    }
    for (const { record, names } of this.#views.values()) {
      if (record.status === Status.EVALUATED) this.#fill(record, names);
    }
  }
}

/**
 * @param {string} url  Such as "node:fs".
 * @param {object} [importer]  The record whose static import it is.
 * @param {number} [requestIndex]
 */
function builtinRecord(url, importer, requestIndex) {
  if (!builtins.has(url)) builtins.set(url, new BuiltinModule(url));
  return /** @type {BuiltinModule} */ (builtins.get(url)).view(
    importer && native.importedNames(importer, /** @type {number} */ (requestIndex)),
  );
}

function syncBuiltinESMExports() {
  for (const builtin of builtins.values()) builtin.sync();
}

module.exports = { builtinRecord, syncBuiltinESMExports };
