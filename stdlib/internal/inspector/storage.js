'use strict';
// The Storage and DOMStorage domains: they let a debugger list what the program has stored.

const { validateObject } = require('internal/validators');

/** What stands in for each of the two storages. @type {{ localStorage?: object, sessionStorage?: object }} */
const registered = {};

/** @param {unknown} isLocal */
const nameOf = (isLocal) => (isLocal ? 'localStorage' : 'sessionStorage');

/** @type {<Result>(read: () => Result, what: string) => Result} */
function attempt(read, what) {
  try {
    return read();
  } catch (cause) {
    throw new TypeError(`Failed to get ${what} from storageMap`, { cause });
  }
}

/** @param {{ isLocalStorage?: boolean, storageMap?: object }} [params] */
function registerStorage(params = {}) {
  validateObject(params, 'params');
  const { isLocalStorage, storageMap } = params;
  if (typeof isLocalStorage !== 'boolean') throw new TypeError('Missing isLocalStorage in event');
  if (Object(storageMap) !== storageMap) throw new TypeError('Missing storageMap in event');
  const keys = attempt(() => Object.keys(Object(storageMap)), 'property names');
  const items = attempt(() => keys.map((key) => [key, `${Object(storageMap)[key]}`]), 'value');
  registered[nameOf(isLocalStorage)] = Object.fromEntries(items);
}

function storageKey() {
  const file = require('internal/options').getOption('--localstorage-file');
  return file ? require('internal/url').pathToFileURL(file).href : '';
}

/** @type {(isLocalStorage: boolean, change: string, details?: object) => void} The program's own storage takes a stand-in's place. */
function reportChange(isLocalStorage, change, details) {
  delete registered[nameOf(isLocalStorage)];
  const storageId = { securityOrigin: '', isLocalStorage, storageKey: storageKey() };
  require('internal/inspector/events').storageEvents[`domStorage${change}`]({ storageId, ...details });
}

/** @type {import('./connection').Domain} */
const methods = {
  getStorageKey: () => ({ storageKey: storageKey() }),

  getDOMStorageItems({ storageId }) {
    const name = nameOf(Object(storageId).isLocalStorage);
    const items = Object.entries(registered[name] ?? Reflect.get(globalThis, name) ?? {});
    return { entries: items.map(([key, value]) => [key, `${value}`]) };
  },
};

module.exports = { methods, registerStorage, reportChange };
