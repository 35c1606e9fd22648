'use strict';

const { ERR_INVALID_ARG_TYPE } = require('internal/errors');
const { unwrapUrl } = require('internal/fs/arguments');
const { direntOfStats } = require('internal/fs/dirent');
const { operations } = require('internal/fs/operations');
const { awaitSteps, runSteps, stepper } = require('internal/fs/steps');
const { GLOBSTAR, compileGlob } = require('internal/path/glob');
const { validateBoolean, validateObject, validateString, validateStringArray } = require('internal/validators');
const { basename, dirname, isAbsolute, join, resolve } = require('path');

/** @typedef {Generator<any, any, any>} Steps */
/**
 * A path that has matched a pattern's segments before `index`. `ancestors` are the real paths of the links followed.
 * @typedef {{ path: string, entry?: any, segments: any[], index: number, ancestors: string[] }} Visit
 */

/** @type {(exclude: any, cwd: string, withFileTypes: boolean) => (path: string, entry: any) => boolean} */
function excluder(exclude, cwd, withFileTypes) {
  if (exclude === undefined || exclude === null) return () => false;
  if (Array.isArray(exclude)) {
    validateStringArray(exclude, 'options.exclude');
    const globs = exclude.map((pattern) => compileGlob(resolve(cwd, pattern)));
    return (path, entry) => globs.some((glob) => glob.match(resolve(cwd, path) + (entry.isDirectory() ? '/' : '')));
  }
  if (typeof exclude !== 'function') throw ERR_INVALID_ARG_TYPE('options.exclude', ['string[]', 'function'], exclude);
  if (withFileTypes) return (_path, entry) => exclude(entry);
  // Node offers every entry's name, and a folder's path too.
  return (path, entry) => exclude(entry.name) || (entry.isDirectory() && path !== entry.name && exclude(path));
}

class Search {
  /** @type {Visit[]} */
  #pending = [];
  /** @type {Set<string>} */
  #found = new Set();
  /** @type {Map<string, any[]>} */
  #listings = new Map();

  /**
   * @param {any} pattern
   * @param {any} options
   * @param {import('internal/fs/steps').Step} step
   */
  constructor(pattern, options = {}, step) {
    validateObject(options, 'options');
    if (typeof pattern === 'object') validateStringArray(pattern, 'patterns');
    else validateString(pattern, 'patterns');
    this.step = step;
    this.cwd = unwrapUrl(options.cwd) ?? '.';
    this.followSymlinks = options.followSymlinks ?? false;
    validateBoolean(this.followSymlinks, 'options.followSymlinks');
    this.withFileTypes = Boolean(options.withFileTypes);
    this.isExcluded = excluder(options.exclude, this.cwd, this.withFileTypes);
    for (const segments of [pattern].flat().flatMap((text) => compileGlob(text).set)) {
      const isRooted = segments[0] === '';
      this.#pending.push({ path: isRooted ? '/' : '.', segments, index: isRooted ? 1 : 0, ancestors: [] });
    }
  }

  /** @param {string} path */
  #locate(path) {
    return isAbsolute(path) ? path : join(this.cwd, path);
  }

  /** @type {(operation: any, path: string, options?: object) => Steps} What cannot be read does not match. */
  *#attempt(operation, path, options) {
    try {
      return yield this.step(operation, this.#locate(path), options);
    } catch (error) {
      if (error.syscall === undefined) throw error;
    }
  }

  /** @type {(path: string) => Steps} */
  *#list(path) {
    if (!this.#listings.has(path)) {
      this.#listings.set(path, (yield* this.#attempt(operations.readdir, path, { withFileTypes: true })) ?? []);
    }
    return this.#listings.get(path);
  }

  /** @type {(visit: Visit) => Steps} Queues what "**" reaches from a folder. */
  *#descend(visit) {
    const { segments, index } = visit;
    const isLast = index === segments.length - 1;
    for (const entry of yield* this.#list(visit.path)) {
      const path = join(visit.path, entry.name);
      if (entry.name[0] === '.' || this.isExcluded(path, entry)) continue;
      let { ancestors } = visit;
      let isFolder = entry.isDirectory();
      if (entry.isSymbolicLink() && this.followSymlinks) {
        const [real, parent] = [
          yield* this.#attempt(operations.realpath, path),
          yield* this.#attempt(operations.realpath, visit.path),
        ];
        ancestors = [...ancestors, parent];
        isFolder = real !== undefined && !ancestors.some((folder) => `${folder}/`.startsWith(`${real}/`));
      }
      if (isFolder || isLast)
        this.#pending.push({ path, entry, segments, index: isFolder ? index : index + 1, ancestors });
    }
  }

  /** @type {(visit: Visit) => Steps} Returns a match, or queues the visits that follow. */
  *#visit(visit) {
    const { path, segments, index } = visit;
    const segment = segments[index];
    const next = { ...visit, index: index + 1 };
    if (segment === undefined || segment === '') {
      if (this.#found.has(path)) return;
      let { entry } = visit;
      if (entry === undefined) {
        const stats = yield* this.#attempt(operations.lstat, path);
        entry = stats && direntOfStats(basename(path), stats, dirname(this.#locate(path)));
        if (!entry || (path !== '.' && this.isExcluded(path, entry))) return;
      }
      if (segment === '' && !entry.isDirectory()) return;
      this.#found.add(path);
      return this.withFileTypes ? entry : path;
    }
    if (typeof segment === 'string') {
      this.#pending.push({ ...next, path: join(path, segment), entry: undefined });
    } else if (segment === GLOBSTAR) {
      yield* this.#descend(visit);
      this.#pending.push(next);
    } else {
      for (const entry of yield* this.#list(path)) {
        const canMatch = next.index === segments.length || entry.isDirectory() || entry.isSymbolicLink();
        if (!canMatch || !segment.test(entry.name)) continue;
        const child = join(path, entry.name);
        if (!this.isExcluded(child, entry)) this.#pending.push({ ...next, path: child, entry });
      }
    }
  }

  /** @returns {Steps} The next match, or undefined at the end. */
  *next() {
    while (this.#pending.length > 0) {
      const count = this.#pending.length - 1;
      const match = yield* this.#visit(this.#pending.pop());
      // The stack gives the last first, so this keeps names in order.
      for (const visit of this.#pending.splice(count).reverse()) this.#pending.push(visit);
      if (match !== undefined) return match;
    }
  }

  /** @returns {Steps} */
  *all() {
    const matches = [];
    for (let match = yield* this.next(); match !== undefined; match = yield* this.next()) matches.push(match);
    return matches;
  }
}

/** @type {import('internal/fs/forms').Operation} */
const glob = (done, pattern, options) => runSteps(done, new Search(pattern, options, stepper(done)).all());

/** @type {(pattern: unknown, options: unknown) => AsyncGenerator<any>} */
async function* iterateGlob(pattern, options) {
  const search = new Search(pattern, options, require('internal/fs/forms').promised);
  for (let match; (match = await awaitSteps(search.next())) !== undefined; ) yield match;
}

module.exports = { glob, iterateGlob };
