'use strict';

const { channel } = require('diagnostics_channel');
const { expect, kInternal, optionReader, outOfRange, pathOf, wrongState, wrongType, wrongValue } =
  require('internal/sqlite/arguments');
const constants = require('internal/sqlite/constants');
const { Session } = require('internal/sqlite/session');
const { SQLTagStore, StatementSync } = require('internal/sqlite/statement');

const native = binding('sqlite');
const functions = binding('sqlite_functions');
const queryChannel = channel('sqlite.db.query');

// From sqlite3.h. The limits are in the order of their numbers.
const LIMITS =
  'length sqlLength column exprDepth compoundSelect vdbeOp functionArg attach likePatternLength variableNumber triggerDepth'.split(
    ' ',
  );
const CONFIG = { foreignKeys: 1002, extensions: 1005, defensive: 1010, quotedInQueries: 1013, quotedInSchemas: 1014 };
const DETERMINISTIC = 0x800;
const DIRECT_ONLY = 0x80000;

/** @import { OptionReader } from 'internal/sqlite/arguments' */
/** @import { Settings, Switches } from 'internal/sqlite/statement' */

/** @type {(option: OptionReader, defaults?: Switches) => Switches} */
const statementSettings = (option, defaults) => ({
  readBigInts: option('readBigInts', 'a boolean', defaults?.readBigInts ?? false),
  returnArrays: option('returnArrays', 'a boolean', defaults?.returnArrays ?? false),
  allowBare: option('allowBareNamedParameters', 'a boolean', defaults?.allowBare ?? true),
  allowUnknown: option('allowUnknownNamedParameters', 'a boolean', defaults?.allowUnknown ?? false),
});

/** @type {(given: Record<string, number | undefined>) => number[]} -1 keeps SQLite's own. */
const limitsOf = (given) =>
  LIMITS.map((name) => {
    const label = `options.limits.${name}`;
    if (given[name] === undefined) return -1;
    if (expect(given[name], label, 'an integer') < 0) throw outOfRange(`The "${label}" argument must be non-negative.`);
    return given[name];
  });

/** @type {(option: OptionReader, arity: number) => [arity: number, flags: number, usesBigInts: boolean]} */
function functionTraits(option, arity) {
  const flags =
    (option('deterministic', 'a boolean') ? DETERMINISTIC : 0) | (option('directOnly', 'a boolean') ? DIRECT_ONLY : 0);
  return [option('varargs', 'a boolean') ? -1 : arity, flags, option('useBigIntArguments', 'a boolean', false)];
}

/** @type {(verdict: number) => number} */
function checkedVerdict(verdict) {
  if (!Number.isInteger(verdict)) throw new TypeError('Authorizer callback must return an integer authorization code');
  if ([constants.SQLITE_OK, constants.SQLITE_DENY, constants.SQLITE_IGNORE].includes(verdict)) return verdict;
  throw new RangeError('Authorizer callback returned a invalid authorization code');
}

/** @type {(database: WeakRef<DatabaseSync>) => (sql: string, duration: number) => void} */
const queryPublisher = (database) => (sql, duration) =>
  queryChannel.publish({ sql, database: database.deref(), duration });

/** @type {(database: DatabaseSync) => object} */
let handleOf;

class DatabaseSync {
  /** @type {object | undefined} */
  #handle;
  #path;
  #options;
  #statementDefaults;
  /** @type {object | undefined} */
  #limits;
  #isObserved = false;

  /** SQLite times its statements only while someone listens. */
  #followSubscribers = () => {
    if (this.#isObserved === queryChannel.hasSubscribers || !this.isOpen) return;
    this.#isObserved = !this.#isObserved;
    functions.observeQueries(
      /** @type {object} */ (this.#handle),
      this.#isObserved ? queryPublisher(new WeakRef(this)) : undefined,
    );
  };

  static {
    handleOf = (database) => database.#live;
  }

  /**
   * @param {Parameters<typeof pathOf>[0]} path
   * @param {object} [options]
   */
  constructor(path, options = undefined) {
    this.#path = pathOf(path);
    const option = optionReader(options);
    const quoted = option('enableDoubleQuotedStringLiterals', 'a boolean', false);
    const allowExtension = option('allowExtension', 'a boolean', false);
    this.#options = {
      readOnly: option('readOnly', 'a boolean', false),
      timeout: option('timeout', 'an integer', 0),
      allowExtension,
      extensions: allowExtension,
      limits: limitsOf(
        /** @type {Record<string, number | undefined>} */ (option('limits', 'an object', { length: undefined })),
      ),
      foreignKeys: option('enableForeignKeyConstraints', 'a boolean', true),
      defensive: option('defensive', 'a boolean', true),
      quotedInQueries: quoted,
      quotedInSchemas: quoted,
    };
    this.#statementDefaults = statementSettings(option);
    // Packages tell databases apart by this.
    Reflect.set(this, Symbol.for('sqlite-type'), 'node:sqlite');
    if (option('open', 'a boolean', true)) this.open();
  }

  get #live() {
    if (this.#handle === undefined) throw wrongState('database is not open');
    return this.#handle;
  }

  get isOpen() {
    return this.#handle !== undefined;
  }

  get isTransaction() {
    return native.inTransaction(this.#live);
  }

  get limits() {
    /** @type {(kind: number, value: number) => void} */
    const set = (kind, value) => {
      if (!Number.isInteger(value) && value !== Infinity)
        throw wrongType('Limit value must be a non-negative integer or Infinity.');
      if (value < 0) throw outOfRange('Limit value must be non-negative.');
      native.limit(this.#live, kind, Math.min(value, 2 ** 31 - 1));
    };
    return (this.#limits ??= LIMITS.reduce((limits, name, kind) => {
      const get = () => native.limit(this.#live, kind, -1);
      return Object.defineProperty(limits, name, { enumerable: true, get, set: (value) => set(kind, value) });
    }, {}));
  }

  open() {
    if (this.isOpen) throw wrongState('database is already open');
    const { readOnly, timeout, limits } = this.#options;
    const handle = native.open(this.#path, readOnly, timeout);
    for (const [name, option] of Object.entries(CONFIG))
      native.configure(handle, option, Reflect.get(this.#options, name));
    for (const [kind, value] of limits.entries()) native.limit(handle, kind, value);
    this.#handle = handle;
  }

  close() {
    native.close(this.#live);
    this.#handle = undefined;
    this.#isObserved = false;
  }

  [Symbol.dispose]() {
    if (this.isOpen) this.close();
  }

  /** @param {string} sql */
  exec(sql) {
    this.#followSubscribers();
    native.exec(this.#live, expect(sql, 'sql', 'a string'));
  }

  /** @type {(sql: string, options?: object) => InstanceType<typeof StatementSync>} */
  prepare(sql, options) {
    const handle = this.#live;
    expect(sql, 'sql', 'a string');
    const option = optionReader(options);
    const settings = /** @type {Settings} */ (statementSettings(option, this.#statementDefaults));
    settings.isPersistent = option('persistent', 'a boolean', false);
    settings.beforeRun = this.#followSubscribers;
    return new StatementSync(kInternal, handle, sql, settings);
  }

  /** @param {number} [maxSize] */
  createTagStore(maxSize = 1000) {
    handleOf(this);
    if (typeof maxSize !== 'number' || maxSize !== (maxSize | 0) || maxSize < 1) {
      throw (typeof maxSize === 'number' ? outOfRange : wrongType)(
        'The "maxSize" argument must be a positive integer.',
      );
    }
    return new SQLTagStore(this, maxSize);
  }

  /** @type {(name: string, ...rest: [body: Function] | [options: object, body: Function]) => void} */
  function(name, ...rest) {
    const handle = this.#live;
    expect(name, 'name', 'a string');
    const option = optionReader(rest.length > 1 ? (rest[0] ?? null) : undefined);
    const body = /** @type {Function} */ (rest[rest.length > 1 ? 1 : 0]);
    const traits = functionTraits(option, body?.length);
    functions.defineFunction(handle, name, ...traits, expect(body, 'function', 'a function'));
  }

  /** @type {(name: string, options: { start: unknown, step: Function }) => void} */
  aggregate(name, options) {
    const handle = this.#live;
    expect(name, 'name', 'a string');
    const option = optionReader(options ?? null);
    const { start } = options;
    if (start === undefined) throw wrongType('The "options.start" argument must be a function or a primitive value.');
    const step = expect(options.step, 'options.step', 'a function');
    const inverse = option('inverse', 'a function');
    const result = option('result', 'a function', (/** @type {unknown} */ total) => total);
    const traits = functionTraits(option, Math.max(step.length, inverse?.length ?? 0, 1) - 1);
    functions.defineAggregate(
      handle,
      name,
      ...traits,
      step,
      typeof start === 'function' ? start : () => start,
      result,
      inverse,
    );
  }

  /** @param {Function | null} callback */
  setAuthorizer(callback) {
    const handle = this.#live;
    if (callback !== null && typeof callback !== 'function')
      throw wrongType('The "callback" argument must be a function or null.');
    functions.setAuthorizer(
      handle,
      callback && ((/** @type {unknown[]} */ ...args) => checkedVerdict(callback(...args))),
    );
  }

  /** @param {string} [dbName] */
  location(dbName = 'main') {
    return native.location(this.#live, expect(dbName, 'dbName', 'a string'));
  }

  /** @param {object} [options] */
  createSession(options) {
    const option = optionReader(options);
    return new Session(kInternal, () => this.#live, option('db', 'a string', 'main'), option('table', 'a string'));
  }

  /** @type {(changeset: Uint8Array, options?: object) => boolean} */
  applyChangeset(changeset, options) {
    const handle = this.#live;
    expect(changeset, 'changeset', 'a Uint8Array');
    const option = optionReader(options);
    const onConflict = option('onConflict', 'a function', () => constants.SQLITE_CHANGESET_ABORT);
    /** @param {number} conflict  SQLite refuses -1. */
    const resolve = (conflict) => {
      const resolution = onConflict(conflict);
      return Number.isInteger(resolution) ? resolution : -1;
    };
    return binding('sqlite_session').apply(
      handle,
      changeset,
      option('filter', 'a function', () => true),
      resolve,
    );
  }

  /** @param {string} [dbName] */
  serialize(dbName = 'main') {
    return new Uint8Array(native.serialize(this.#live, expect(dbName, 'dbName', 'a string')));
  }

  /** @type {(buffer: Uint8Array, options?: object) => void} */
  deserialize(buffer, options) {
    const handle = this.#live;
    if (expect(buffer, 'buffer', 'a Uint8Array').length === 0)
      throw wrongValue('The "buffer" argument must not be empty.');
    native.deserialize(handle, optionReader(options)('dbName', 'a string', 'main'), buffer);
  }

  /** @param {boolean} active */
  enableDefensive(active) {
    native.configure(this.#live, CONFIG.defensive, expect(active, 'active', 'a boolean'));
  }

  /** @param {boolean} allow */
  enableLoadExtension(allow) {
    const handle = this.#live;
    if (expect(allow, 'allow', 'a boolean') && !this.#options.allowExtension) {
      throw wrongState('Cannot enable extension loading because it was disabled at database creation.');
    }
    native.configure(handle, CONFIG.extensions, allow);
    this.#options.extensions = allow;
  }

  /** @type {(path: string, entryPoint?: unknown) => void} */
  loadExtension(path, entryPoint = undefined) {
    const handle = this.#live;
    if (!this.#options.extensions) throw wrongState('extension loading is not allowed');
    expect(path, 'path', 'a string');
    binding('sqlite_extension').load(handle, path, typeof entryPoint === 'string' ? entryPoint : undefined);
  }
}

/** @type {(sourceDb: DatabaseSync, path: Parameters<typeof pathOf>[0], options?: object) => Promise<number>} The loop runs between steps. */
function backup(sourceDb, path, options = undefined) {
  const source = handleOf(expect(sourceDb, 'sourceDb', 'an object'));
  const targetPath = pathOf(path);
  const option = optionReader(options);
  const rate = option('rate', 'an integer', 100);
  if (rate < 1) throw outOfRange('The "options.rate" argument must be a positive integer.');
  const from = option('source', 'a string', 'main');
  const to = option('target', 'a string', 'main');
  const progress = option('progress', 'a function');

  async function copy() {
    const target = native.open(targetPath, false, 0);
    let job;
    try {
      job = native.startBackup(source, from, target, to);
      for (;;) {
        await require('timers/promises').setImmediate();
        const [totalPages, remainingPages, isDone] = native.stepBackup(job, rate);
        if (isDone) return totalPages;
        if (remainingPages > 0) progress?.({ totalPages, remainingPages });
      }
    } finally {
      if (job !== undefined) native.finishBackup(job);
      native.close(target);
    }
  }
  return copy();
}

module.exports = {
  DatabaseSync: require('internal/web/interface').requireNew(DatabaseSync),
  StatementSync,
  Session,
  constants,
  backup,
};
