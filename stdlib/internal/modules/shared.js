'use strict';
// State that both loaders use, and the door to the built-in modules.

const { cache, noteRequired, setHook } = require('internal/launch');

/** @import { TracingChannel } from 'internal/diagnostics/types' */

/** Parts that cost nothing until a program turns them on. */
const features = {
  /** @type {typeof import('./hooks') | undefined} */
  hooks: undefined,
  /** @type {((name: string, source: string) => void) | undefined} Told of each script while source maps are on. */
  onSource: undefined,
  /** @type {((source: string, module: import('./types').CommonJs) => void) | undefined} Told of each CommonJS file before it runs. */
  beforeScript: undefined,
  /** @type {Record<'require' | 'import', TracingChannel> | undefined} Tracing channels. */
  traces: undefined,
  /** @type {import('internal/snapshot/types').Adopter | undefined} Has modules that the build has evaluated. */
  adopter: undefined,
  /** @type {Function | undefined} What fs.readFileSync was when the program first loaded fs. */
  readFileSync: undefined,
};

/** @type {{ store: (() => import('./compile_cache').CodeStore | undefined) | undefined }} It has no embedded module. */
const compileCache = cache({ store: undefined });

/** @type {(name: string) => Record<string, unknown>} The name may start with "node:". */
function loadBuiltin(name) {
  const id = name.startsWith('node:') ? name.slice(5) : name;
  const isTurnedOff =
    (id === 'sqlite' || id === 'ffi') && require('internal/options').getOption(`--no-experimental-${id}`);
  if (isTurnedOff || !binding('resolver').isBuiltin(`node:${id}`)) {
    throw require('internal/modules/errors').ERR_UNKNOWN_BUILTIN_MODULE(name);
  }
  const exported = require(id);
  noteRequired(id);
  if (id === 'fs') features.readFileSync ??= exported.readFileSync;
  if (id === 'diagnostics_channel') {
    features.traces ??= {
      require: exported.tracingChannel('module.require'),
      import: exported.tracingChannel('module.import'),
    };
  }
  return exported;
}

/** @type {(name: string) => import('./compile_cache').CodeStore | undefined} For a path or a URL, if it is on the disk. */
function codeStoreFor(name) {
  if (compileCache.store === undefined) return undefined;
  const path = name.startsWith('file:') ? binding('resolver').urlToPath(name) : name;
  return path[0] === '/' && !binding('resolver').isEmbedded(path) ? compileCache.store() : undefined;
}

/** A debugger is to see the modules that load from now on run. */
function stopAdopting() {
  features.adopter = undefined;
}

setHook('modules.import', (/** @type {unknown[]} */ ...call) =>
  Reflect.apply(require('internal/modules/esm/dynamic').handleImport, undefined, call),
);

module.exports = { codeStoreFor, compileCache, features, loadBuiltin, stopAdopting };
