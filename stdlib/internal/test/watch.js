'use strict';
// Watch mode: runs the test files, and then again those that a change on the disk affects.

const { clearTimeout, setTimeout } = require('internal/test/invoke');
const { findFiles, runFiles } = require('internal/test/run');
const { AbortController } = require('internal/web/abort');
const fs = require('fs');
const path = require('path');

/** @import { Session, Settings, TestEvent } from 'internal/test/types' */

/** An editor saves in several steps. */
const GATHERING_MS = 200;
const SCRIPT = /\.[cm]?[jt]s$/;
const UNWATCHED = /(^|\/)(node_modules|\.git)(\/|$)/;

/** The paths that have changed under the working directory, and in the other folders that tests load from. */
class Changes {
  /** @type {Set<string>} */
  #paths = new Set();
  /** @type {Map<string, { close(): void }>} */
  #watchers = new Map();
  /** @type {object | undefined} */
  #timer;
  #root;
  #onChanged;

  /**
   * @param {string} root
   * @param {(paths: string[]) => void} onChanged
   */
  constructor(root, onChanged) {
    this.#root = root;
    this.#onChanged = onChanged;
    this.#watch(root, { recursive: true, ignore: UNWATCHED });
  }

  /** @type {(folder: string, options: object) => void} */
  #watch(folder, options) {
    const watcher = fs.watch(folder, { ...options, throwIfNoEntry: false });
    this.#watchers.set(folder, watcher);
    watcher.on('change', (/** @type {string} */ _kind, /** @type {string | null} */ name) => {
      this.#paths.add(path.join(folder, name ?? ''));
      // Not put off by later changes, or a log that keeps growing would hold all back.
      this.#timer ??= setTimeout(() => this.#tell(), GATHERING_MS);
    });
  }

  #tell() {
    const paths = [...this.#paths];
    this.#paths.clear();
    this.#timer = undefined;
    this.#onChanged(paths);
  }

  /** @param {string} file */
  include(file) {
    const folder = path.dirname(file);
    if (!`${folder}/`.startsWith(`${this.#root}/`) && !this.#watchers.has(folder)) this.#watch(folder, {});
  }

  close() {
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers.values()) watcher.close();
  }
}

class Watch {
  #settings;
  #send;
  #prepare;
  #root;
  #changes;
  /** What each test file loaded when it last ran. Any script may matter to one that did not say. @type {Map<string, string[] | undefined>} */
  #dependencies = new Map();
  /** @type {Set<string>} */
  #known;
  /** @type {Set<string>} */
  #due;
  #round = new AbortController();
  #wakeUp = Promise.withResolvers();

  /**
   * @param {Settings} settings
   * @param {(event: TestEvent) => void} send
   * @param {(session: Session) => void} [prepare]
   */
  constructor(settings, send, prepare) {
    this.#settings = settings;
    this.#send = send;
    this.#prepare = prepare;
    this.#root = fs.realpathSync(settings.cwd);
    this.#changes = new Changes(this.#root, (paths) => this.#onChanges(paths));
    this.#known = new Set(findFiles(settings));
    this.#due = new Set(this.#known);
  }

  /** @param {string} name  Modules are known by their real paths. */
  #pathOf(name) {
    const file = path.resolve(this.#root, name);
    return fs.existsSync(file) ? fs.realpathSync(file) : file;
  }

  /** @type {(name: string, changed: Set<string>) => boolean} */
  #isAffected(name, changed) {
    if (!this.#known.has(name) || changed.has(this.#pathOf(name))) return true;
    const dependencies = this.#dependencies.get(name);
    if (dependencies !== undefined) return dependencies.some((file) => changed.has(file));
    return this.#dependencies.has(name) && changed.values().some((file) => SCRIPT.test(file));
  }

  /** @param {string[]} paths */
  #onChanges(paths) {
    const changed = new Set(paths);
    const names = findFiles(this.#settings).filter((name) => fs.existsSync(this.#pathOf(name)));
    const affected = names.filter((name) => this.#isAffected(name, changed));
    const hasLostOne = this.#known.difference(new Set(names)).size > 0;
    this.#known = new Set(names);
    if (affected.length === 0 && !hasLostOne) return;
    const areAllDue = hasLostOne || this.#settings.isolation === 'none';
    this.#due = this.#due.union(new Set(areAllDue ? names : affected)).intersection(this.#known);
    this.#interrupt();
  }

  #interrupt() {
    this.#round.abort();
    this.#wakeUp.resolve(undefined);
  }

  /** @param {'test:watch:drained' | 'test:watch:restarted'} type */
  #announce(type) {
    this.#send(/** @type {TestEvent} */ ({ type, data: /** @type {unknown} */ (undefined) }));
  }

  /** @type {(files: string[], signal?: Signal) => Promise<void>} A round that is cut short says no more. */
  async #run(files, signal) {
    const { promise, resolve } = Promise.withResolvers();
    let isDrained = false;
    /** @param {TestEvent} event */
    const send = (event) => {
      if (event.type === 'test:summary' && event.data.file === undefined) resolve(undefined);
      if (signal?.aborted && !isDrained) return;
      if (signal && event.type === 'test:plan' && event.data.nesting === 0) {
        isDrained = true;
        for (const name of files) this.#due.delete(name);
        this.#announce('test:watch:drained');
      }
      this.#send(event);
    };
    /** @type {Session | undefined} */
    let session;
    const globalSetupPath = signal && this.#settings.globalSetupPath;
    await runFiles({ ...this.#settings, files, globalSetupPath, signal }, send, (started) => {
      session = started;
      this.#prepare?.(started);
    });
    await promise;
    if (isDrained) this.#noteDependencies(files, /** @type {Session} */ (session));
  }

  /** @type {(files: string[], session: Session) => void} */
  #noteDependencies(files, { root: { children } }) {
    for (const name of files) {
      const test = children.find((child) => child.name === name) ?? children[0];
      const loaded = test.options.relayed?.loadedFiles;
      this.#dependencies.set(name, loaded);
      for (const file of [this.#pathOf(name), ...(loaded ?? [])]) this.#changes.include(file);
    }
  }

  async untilAborted() {
    const { signal } = this.#settings;
    const listening = signal && require('events').addAbortListener(signal, () => this.#interrupt());
    try {
      for (let isFirst = true; !signal?.aborted; isFirst = false) {
        this.#round = new AbortController();
        this.#wakeUp = Promise.withResolvers();
        if (!isFirst) this.#announce('test:watch:restarted');
        await this.#run([...this.#due], this.#round.signal);
        await this.#wakeUp.promise;
      }
    } finally {
      listening?.[Symbol.dispose]();
      this.#changes.close();
    }
    // As in Node, the watch ends with totals of its own.
    await this.#run([]);
  }
}

/** @type {(...args: ConstructorParameters<typeof Watch>) => Promise<void>} Settles when the settings' signal aborts. */
const watchFiles = async (settings, send, prepare) => new Watch(settings, send, prepare).untilAborted();

module.exports = { watchFiles };
