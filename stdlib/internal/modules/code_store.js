'use strict';
// A folder of compiled modules. Each file is a digest of the source and the code together, and then the code.

const { Buffer } = require('buffer');
const { createHash, hash } = /** @type {typeof import('internal/crypto/hash')} */ (
  /** @type {unknown} */ (require('crypto'))
);
const fs = require('fs');
const path = require('path');

const DIGEST_SIZE = 32;
const isTracing = require('internal/launch').perLaunch(() =>
  /\bcompile_cache\b/i.test(process.env.NODE_DEBUG_NATIVE ?? ''),
);

/** @param {string} line */
function trace(line) {
  if (isTracing()) binding('core').writeAll(2, `[compile cache] ${line}\n`);
}

/** @type {(source: string, code: Uint8Array) => Uint8Array} V8 checks neither, and crashes on damaged code. */
const digestOf = (source, code) => createHash('sha256').update(source).update(code).digest();

/**
 * How to make, save and restore one kind of result.
 * @template T
 * @typedef {object} Kind
 * @property {string} name
 * @property {() => T | undefined} make
 * @property {(code: Uint8Array) => T | undefined} restore  Undefined if the code is of no use.
 * @property {(result: T) => () => Uint8Array} save  The inner function runs at the next flush.
 * @property {boolean} [isText]
 */

class CodeStore {
  /** By file. One without `code` says why it is not written. @type {Map<string, { label: string, source?: string, code?: () => Uint8Array, reason?: string }>} */
  #entries = new Map();

  /**
   * @param {string} base
   * @param {boolean} isPortable  Whether modules are known by their path from the folder.
   */
  constructor(base, isPortable) {
    this.base = path.resolve(base);
    this.isPortable = isPortable;
    const tag = require('v8').cachedDataVersionTag().toString(16);
    this.folder = `${this.base}/evpack-${process.versions.evpack}-${tag}-${process.getuid()}`;
    fs.mkdirSync(this.base, { recursive: true });
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    if (fs.lstatSync(this.folder).uid !== process.getuid()) throw new Error(`${this.folder} belongs to another user`);
    trace(`resolved path ${base} -> ${this.folder}`);
    require('internal/process/last_steps').beforeLeaving(() => this.flush());
  }

  /** @type {(file: string, source: string) => Uint8Array | string} The code, or why there is none. */
  #read(file, source) {
    try {
      const bytes = fs.readFileSync(file);
      const code = bytes.subarray(DIGEST_SIZE);
      return bytes.subarray(0, DIGEST_SIZE).equals(digestOf(source, code))
        ? code
        : 'code hash mismatch: the source has changed, or the file is damaged';
    } catch (error) {
      return /** @type {Error} */ (error).message;
    }
  }

  /** @type {<T>(name: string, source: string, kind: Kind<T>) => T | undefined} The name is a path or a file: URL. */
  obtain(name, source, kind) {
    const label = `${kind.name} ${name}`;
    const place = this.isPortable ? path.relative(this.base, name.replace(/^file:\/\//, '')) : name;
    const file = `${this.folder}/${hash('sha256', `${kind.name} ${place}`).slice(0, 16)}`;
    const code = this.#read(file, source);
    const isFound = typeof code !== 'string';
    trace(`reading cache from ${file} for ${label}... ${isFound ? `success, size=${code.length}` : code}`);
    const restored = isFound ? kind.restore(code) : undefined;
    if (restored !== undefined) {
      if (kind.isText) trace(`retrieving transpile cache for ${label}... success`);
      else trace(`V8 code cache for ${label} was accepted, keeping the in-memory entry`);
      this.#entries.set(file, { label, reason: 'cache was the same' });
      return restored;
    }
    this.#entries.set(file, { label, reason: 'the cache was not initialized' });
    const made = kind.make();
    if (made === undefined) return undefined;
    if (kind.isText) trace(`saving transpilation cache for ${label}`);
    else
      trace(
        `V8 code cache for ${label} was ${isFound ? 'rejected' : 'not initialized'}, initializing the in-memory entry`,
      );
    this.#entries.set(file, { label, source, code: kind.save(made) });
    return made;
  }

  /** @type {(file: string, source: string, code: Uint8Array) => string} Says how it went. */
  #write(file, source, code) {
    const draft = `${file}.${process.pid}-${require('internal/worker/thread').thread.threadId}`;
    try {
      fs.writeFileSync(draft, Buffer.concat([digestOf(source, code), code]));
      fs.renameSync(draft, file);
      return 'success';
    } catch (error) {
      return /** @type {Error} */ (error).message; // A program works as well without its cache.
    }
  }

  flush() {
    trace('flush requested');
    for (const [file, { label, source = '', code, reason }] of this.#entries) {
      if (code === undefined) trace(`skip persisting ${label} because ${reason}`);
      else trace(`writing cache for ${label} to ${file}... ${this.#write(file, source, code())}`);
    }
    this.#entries.clear();
    trace('flush finished');
  }

  /** @type {(source: string, filename: string, make: () => Function | undefined) => Function | undefined} */
  commonJs(source, filename, make) {
    const native = binding('commonjs');
    return this.obtain(filename, source, {
      name: 'CommonJS',
      make,
      restore: (code) => native.compileCached(source, filename, code),
      // Later, so that it holds the functions that have run.
      save: (wrapper) => () => native.createCachedData(wrapper),
    });
  }

  /** @type {<T extends { url: string, compile: Function }>(source: string, record: T) => T} */
  module(source, record) {
    const { url } = record;
    return this.obtain(url, source, {
      name: 'ESM',
      make: () => record.compile(source),
      restore(cachedData) {
        try {
          return record.compile(source, { filename: url, cachedData });
        } catch {
          return undefined;
        }
      },
      // V8 gives none for a module that has run.
      save() {
        const code = binding('esm').createCachedData(record);
        return () => code;
      },
    });
  }

  /** @type {(source: string, filename: string, make: () => string) => string | undefined} */
  stripped(source, filename, make) {
    return this.obtain(filename, source, {
      name: 'StrippedTypeScript',
      isText: true,
      make,
      restore: (code) => `${code}`,
      save: (text) => () => Buffer.from(text),
    });
  }
}

module.exports = { CodeStore, trace };
