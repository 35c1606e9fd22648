'use strict';
// The API of the compile cache. It serves modules from the disk: an executable carries the code of its own.

const { defineLazy } = require('internal/launch');
const { compileCache } = require('internal/modules/shared');
const { validateString } = require('internal/validators');

const compileCacheStatus = Object.freeze({ __proto__: null, FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 });

/** @typedef {InstanceType<typeof import('./code_store').CodeStore>} CodeStore */
/** @typedef {{ status: number, directory?: string, message?: string }} Outcome */

/** @type {CodeStore | undefined} */
let store;

/** @type {(directory: string | undefined, portable: boolean | undefined) => Outcome} */
function open(directory, portable) {
  const { CodeStore, trace } = require('internal/modules/code_store');
  const { env } = process;
  const isPrivileged = process.getuid() !== process.geteuid() || process.getgid() !== process.getegid();
  if (env.NODE_DISABLE_COMPILE_CACHE !== undefined || isPrivileged) {
    const message = isPrivileged ? 'Disabled under raised privileges' : 'Disabled by NODE_DISABLE_COMPILE_CACHE';
    trace(message);
    return { status: compileCacheStatus.DISABLED, message };
  }
  if (store !== undefined) return { status: compileCacheStatus.ALREADY_ENABLED, directory: store.base };
  try {
    const base = directory || env.NODE_COMPILE_CACHE || `${require('os').tmpdir()}/node-compile-cache`;
    store = new CodeStore(base, portable ?? env.NODE_COMPILE_CACHE_PORTABLE === '1');
  } catch (error) {
    const message = `Cannot create cache directory: ${/** @type {Error} */ (error).message}`;
    trace(message);
    return { status: compileCacheStatus.FAILED, message };
  }
  return { status: compileCacheStatus.ENABLED, directory: store.base };
}

/** @param {string | { directory?: string, portable?: boolean }} [options] */
function enableCompileCache(options) {
  const { directory, portable } = typeof options === 'object' && options !== null ? options : { directory: options };
  if (directory !== undefined) validateString(directory, 'options.directory');
  /** @type {Outcome | undefined} */
  let outcome;
  const earlier = compileCache.store;
  const settle = () => {
    earlier?.();
    outcome ??= open(/** @type {string | undefined} */ (directory), portable);
    return outcome;
  };
  compileCache.store = () => {
    settle();
    return store;
  };
  if (!binding('options').isPacked()) return settle();
  // Many tools start with this call. A packed one may never load from the disk, so its folder is made when needed.
  const result = {};
  for (const name of /** @type {const} */ (['status', 'directory', 'message'])) {
    defineLazy(result, name, (/** @type {keyof Outcome} */ key) => settle()[key], name !== 'message');
  }
  return result;
}

function flushCompileCache() {
  if (store === undefined) return;
  store.flush();
  require('internal/modules/code_store').trace('module.flushCompileCache() finished');
}

module.exports = {
  constants: Object.freeze({ __proto__: null, compileCacheStatus }),
  enableCompileCache,
  flushCompileCache,
  getCompileCacheDir: () => compileCache.store?.()?.folder,
};
