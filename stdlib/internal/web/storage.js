'use strict';
// sessionStorage and localStorage. The file of --localstorage-file has Node's table, so either can read the other's.

const { Buffer } = require('buffer');
const { ERR_ILLEGAL_CONSTRUCTOR } = require('internal/errors');
const { getOption } = require('internal/options');
const { defineInterface } = require('internal/web/interface');

/** @typedef {InstanceType<typeof import('sqlite').DatabaseSync>} Database */

const QUOTA_BYTES = 10 * 1024 * 1024;
const BUSY_TIMEOUT_MS = 3000;

/** @type {(text: string) => Uint8Array} UTF-16 keeps a lone surrogate. */
const encode = (text) => Buffer.from(text, 'utf16le');
/** @type {(bytes: Uint8Array) => string} */
const decode = (bytes) => Buffer.from(bytes).toString('utf16le');

/** Strings by key, in a database that is opened on first use. */
class Table {
  /** @type {Database | undefined} */
  #database;
  /** @type {Map<string, ReturnType<Database['prepare']>>} */
  #statements = new Map();
  #bytes = 0;
  /** SQLite's data_version when the bytes were counted. Another process's change moves it on. */
  #countedAt = -1;

  /** Tells debuggers. @type {((change: string, details?: object) => void) | undefined} */
  #report;

  /**
   * @param {string} path
   * @param {boolean} isLocal
   */
  constructor(path, isLocal) {
    this.path = path;
    if (getOption('--experimental-storage-inspection'))
      this.#report = (change, details) => require('internal/inspector/storage').reportChange(isLocal, change, details);
  }

  /** @type {<Sql extends string>(sql: Sql, ...values: unknown[]) => Array<Sql extends `SELECT ${'key' | 'value'} ${string}` ? Uint8Array : number>} The first column of each row. Keys and values are bytes. */
  #query(sql, ...values) {
    if (this.#database === undefined) this.#open();
    if (!this.#statements.has(sql))
      this.#statements.set(sql, /** @type {Database} */ (this.#database).prepare(sql, { returnArrays: true }));
    return /** @type {ReturnType<Database['prepare']>} */ (this.#statements.get(sql))
      .all(...values)
      .map((/** @type {unknown[]} */ row) => row[0]);
  }

  #open() {
    const database = new (require('sqlite').DatabaseSync)(this.path, { timeout: BUSY_TIMEOUT_MS });
    database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
      CREATE TABLE IF NOT EXISTS nodejs_webstorage(key BLOB NOT NULL PRIMARY KEY, value BLOB NOT NULL) STRICT`);
    this.#database = database;
  }

  #recountIfChanged() {
    const [version] = this.#query('PRAGMA data_version');
    if (version === this.#countedAt) return;
    this.#countedAt = version;
    [this.#bytes] = this.#query('SELECT total(length(key) + length(value)) FROM nodejs_webstorage');
  }

  /** @type {(key: string) => number} */
  #sizeOf(key) {
    return this.#query('SELECT length(key) + length(value) FROM nodejs_webstorage WHERE key = ?', encode(key))[0] ?? 0;
  }

  /** @returns {number} */
  count() {
    return this.#query('SELECT count(*) FROM nodejs_webstorage')[0];
  }

  /** @type {(first?: number, most?: number) => string[]} */
  keys(first = 0, most = -1) {
    return this.#query('SELECT key FROM nodejs_webstorage ORDER BY key LIMIT ? OFFSET ?', most, first).map(decode);
  }

  /** @type {(key: string) => string | undefined} */
  get(key) {
    return this.#query('SELECT value FROM nodejs_webstorage WHERE key = ?', encode(key)).map(decode)[0];
  }

  /** @type {(key: string, value: string) => void} */
  set(key, value) {
    this.#recountIfChanged();
    const growth = 2 * (key.length + value.length) - this.#sizeOf(key);
    if (this.#bytes + growth > QUOTA_BYTES) {
      throw new (require('internal/web/dom_exception').QuotaExceededError)('Setting the value exceeded the quota');
    }
    const oldValue = this.#report && this.get(key);
    const sql = 'INSERT INTO nodejs_webstorage VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value';
    this.#query(sql, encode(key), encode(value));
    this.#bytes += growth;
    this.#report?.(oldValue === undefined ? 'ItemAdded' : 'ItemUpdated', { key, oldValue, newValue: value });
  }

  /** @param {string} key */
  delete(key) {
    const size = this.#sizeOf(key);
    this.#query('DELETE FROM nodejs_webstorage WHERE key = ?', encode(key));
    this.#bytes -= size;
    this.#report?.('ItemRemoved', { key });
  }

  clear() {
    this.#query('DELETE FROM nodejs_webstorage');
    this.#bytes = 0;
    this.#report?.('ItemsCleared');
  }
}

/** @type {WeakMap<object, Table>} */
const tables = new WeakMap();

/** @type {(storage: object, method?: string, given?: number, needed?: number) => Table} */
function tableOf(storage, method, given = 0, needed = 0) {
  if (!tables.has(storage)) throw new TypeError('Illegal invocation');
  if (given >= needed) return /** @type {Table} */ (tables.get(storage));
  const message = `Failed to execute '${method}' on 'Storage': ${needed} argument${needed > 1 ? 's' : ''} required`;
  throw Object.assign(new TypeError(message), { code: 'ERR_MISSING_ARGS' });
}

class Storage {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  get length() {
    return tableOf(this).count();
  }

  clear() {
    tableOf(this).clear();
  }

  /** @param {string} key */
  getItem(key) {
    return tableOf(this, 'getItem', arguments.length, 1).get(`${key}`) ?? null;
  }

  /** @param {number} index */
  key(index) {
    return tableOf(this, 'key', arguments.length, 1).keys(index >>> 0, 1)[0] ?? null;
  }

  /** @param {string} key */
  removeItem(key) {
    tableOf(this, 'removeItem', arguments.length, 1).delete(`${key}`);
  }

  /** @type {(key: string, value: string) => void} */
  setItem(key, value) {
    tableOf(this, 'setItem', arguments.length, 2).set(`${key}`, `${value}`);
  }
}
defineInterface(Storage);

/** @type {(path: string, isLocal: boolean) => Storage} Items are also properties, unless the prototype has one of that name. */
function openStorage(path, isLocal) {
  const table = new Table(path, isLocal);
  const target = Object.create(Storage.prototype);
  /** @type {(key: string | symbol) => string | undefined} */
  const item = (key) => (typeof key === 'symbol' || key in target ? undefined : table.get(key));
  /** @type {(key: string, value: unknown) => boolean} */
  const store = (key, value) => {
    table.set(key, `${value}`);
    return true;
  };
  const storage = new Proxy(target, {
    get: (_, key, receiver) => item(key) ?? Reflect.get(target, key, receiver),
    has: (_, key) => key in target || item(key) !== undefined,
    set: (_, key, value) => (typeof key === 'symbol' ? Reflect.set(target, key, value) : store(key, value)),
    defineProperty: (_, key, wanted) =>
      typeof key === 'symbol' ? Reflect.defineProperty(target, key, wanted) : store(key, wanted.value),
    deleteProperty(_, key) {
      if (typeof key === 'string') table.delete(key);
      return Reflect.deleteProperty(target, key);
    },
    getOwnPropertyDescriptor(_, key) {
      const value = item(key);
      if (value === undefined) return Reflect.getOwnPropertyDescriptor(target, key);
      return { value, writable: true, enumerable: true, configurable: true };
    },
    ownKeys: () => [...table.keys().filter((key) => !(key in target)), ...Reflect.ownKeys(target)],
    preventExtensions: () => false,
  });
  tables.set(storage, table);
  return storage;
}

Object.defineProperty(Storage.prototype, Symbol.for('nodejs.util.inspect.custom'), {
  /** @type {(depth: number, options: object) => string} */
  value(depth, options) {
    return require('internal/util/inspect').inspectAs('Storage', { ...this }, depth, options);
  },
});

/** @returns {Storage | undefined} */
function openLocalStorage() {
  const path = getOption('--localstorage-file');
  if (path) return openStorage(path, true);
  process.emitWarning(
    'localStorage is not available because --localstorage-file was not provided.',
    'ExperimentalWarning',
  );
  return undefined;
}

module.exports = { Storage, openLocalStorage, openSessionStorage: () => openStorage(':memory:', false) };
