'use strict';
// Module, and how require() loads one. Programs replace its parts, so each calls the next through Module.

const { ERR_INVALID_ARG_VALUE } = require('internal/errors');
const { cache } = require('internal/launch');
const { compileCommonJs } = require('internal/modules/cjs/compile');
const { installResolution } = require('internal/modules/cjs/resolve');
const json = require('internal/modules/json');
const { declaredFormat, directoryOf, native, readSource } = require('internal/modules/resolution');
const { features, loadBuiltin } = require('internal/modules/shared');
const { getOption } = require('internal/options');
const { validateString } = require('internal/validators');

/** @import { CommonJs, ExtensionHandler, Parent, Require } from 'internal/modules/types' */

/** @typedef {{ url: string, format?: string, source?: string }} Customized What hooks said of a module. */

const WRAPPER = ['(function (exports, require, module, __filename, __dirname) { ', '\n});'];

/** @type {WeakMap<object, Parent>} */
const parents = new WeakMap();
/** @type {WeakMap<object, Customized>} */
const customized = new WeakMap();
/** What an import sees, even if module.exports is replaced later. @type {WeakMap<object, unknown>} */
const exportsAtLoad = new WeakMap();
/** The module that a linked import stands for, even if it leaves the cache first. @type {Map<string, CommonJs | undefined>} */
const linkedModules = new Map();
/** The filename that each request from a folder last led to. @type {Map<string | undefined, Map<string, string>>} */
const recentFiles = cache(new Map());
/** Exports that a cycle has handed out before their module finished. @type {Map<object, unknown>} */
const unfinished = new Map();

/**
 * @constructor
 * @param {string} [id]
 * @param {Parent} [parent]
 * @this {CommonJs}
 */
function Module(id = '', parent = undefined) {
  this.id = id;
  this.path = directoryOf(id);
  Object.defineProperty(this, 'exports', { value: {}, writable: true, enumerable: true, configurable: true });
  /** @type {string | null} */
  this.filename = null;
  this.loaded = false;
  /** @type {CommonJs[]} */
  this.children = [];
  setParent(this, parent);
}

/** @type {(child: CommonJs, parent: Parent) => void} */
function setParent(child, parent) {
  parents.set(child, parent);
  parent?.children?.push(child);
}
const ModuleClass = /** @type {import('internal/modules/types').ModuleClass} */ (/** @type {unknown} */ (Module));

/** The same function, for the properties that are added to it elsewhere. */
const statics = /** @type {import('internal/modules/types').ModuleClass} */ (/** @type {unknown} */ (Module));
let isPreloading = false;

/** @type {Record<string, CommonJs | undefined>} */
Module._cache = { __proto__: /** @type {never} */ (null) };
/** @type {Record<string, ExtensionHandler>} */
Module._extensions = { __proto__: /** @type {never} */ (null) };
installResolution(/** @type {typeof statics} */ (/** @type {unknown} */ (Module)));

/** @type {(script: string) => string} */
const wrap = (script) => `${statics.wrapper[0]}${script}${statics.wrapper[1]}`;
Object.defineProperties(Module, {
  wrap: { value: wrap, writable: true },
  wrapper: { value: [...WRAPPER], writable: true },
});

Object.defineProperties(Module.prototype, {
  isPreloading: { get: () => isPreloading },
  parent: {
    get() {
      return parents.get(this);
    },
    set(parent) {
      parents.set(this, parent);
    },
  },
});

/** @type {(cached: CommonJs, parent: Parent) => unknown} */
function reuse(cached, parent) {
  if (parent?.children?.includes(cached) === false) parent.children.push(cached);
  if (cached.loaded === false && cached instanceof statics && !unfinished.has(cached)) {
    unfinished.set(cached, cached.exports);
    require('internal/modules/cjs/circular').watchUnfinished(cached.exports);
  }
  return cached.exports;
}

/** @type {(filename: string, parent: Parent, isMain: boolean, custom?: Customized) => unknown} */
function loadFile(filename, parent, isMain, custom) {
  const cached = Module._cache[filename];
  if (cached !== undefined) return reuse(cached, parent);
  if (filename[0] !== '/' && native.isBuiltin(filename)) {
    if (custom !== undefined) features.hooks?.loadForRequire(custom, filename);
    if (custom?.source === undefined) return loadBuiltin(filename);
  }
  const adopted = custom === undefined && !isMain ? features.adopter?.load(filename, parent) : undefined;
  if (adopted !== undefined) {
    setParent(adopted, parent);
    return adopted.exports;
  }

  const loading = new ModuleClass(filename, parent);
  if (custom !== undefined) customized.set(loading, custom);
  if (isMain) {
    process.mainModule = loading;
    loading.id = '.';
  }
  Module._cache[filename] = loading;
  if (linkedModules.has(filename)) linkedModules.set(filename, linkedModules.get(filename) ?? loading);
  // No catch, so that an uncaught error keeps the place where it was thrown.
  let hasFailed = true;
  try {
    loading.load(filename);
    hasFailed = false;
  } finally {
    endLoading(loading, filename, hasFailed);
  }
  return loading.exports;
}

/** @type {(loading: CommonJs, filename: string, hasFailed: boolean) => void} A module that threw leaves no trace. */
function endLoading(loading, filename, hasFailed) {
  if (hasFailed) {
    delete Module._cache[filename];
    const siblings = /** @type {CommonJs[]} */ (parents.get(loading)?.children);
    const index = Array.isArray(siblings) ? siblings.indexOf(loading) : -1;
    if (index >= 0) siblings.splice(index, 1);
  }
  if (unfinished.has(loading)) {
    require('internal/modules/cjs/circular').stopWatching(unfinished.get(loading));
    unfinished.delete(loading);
  }
}

/** @type {(request: string, parent?: Parent, isMain?: boolean) => unknown} */
Module._load = (request, parent, isMain) => {
  if (features.hooks?.appliesToRequire()) {
    const { filename, url, format } = features.hooks.resolveForRequire(
      request,
      parent,
      /** @type {boolean} */ (isMain),
    );
    return loadFile(filename, parent, /** @type {boolean} */ (isMain), { url, format });
  }
  if (request.startsWith('node:')) return loadBuiltin(request);
  const recent = recentFiles.get(parent?.path);
  const cached = recent?.has(request) ? Module._cache[/** @type {string} */ (recent.get(request))] : undefined;
  if (cached !== undefined) return reuse(cached, parent);

  const filename = statics._resolveFilename(request, parent, isMain);
  if (parent?.filename && filename[0] === '/') {
    if (recent === undefined) recentFiles.set(parent.path, new Map().set(request, filename));
    else recent.set(request, filename);
  }
  return loadFile(filename, parent, /** @type {boolean} */ (isMain));
};

/** @type {(filename: string) => string} The longest extension that has a handler. */
function handledExtension(filename) {
  for (let dot = filename.lastIndexOf('/') + 1; ; ) {
    dot = filename.indexOf('.', dot + 1);
    if (dot < 0) return '.js';
    if (Module._extensions[filename.slice(dot)]) return filename.slice(dot);
  }
}

/** @type {(this: CommonJs, filename: string) => void} */
Module.prototype.load = function load(filename) {
  this.filename ??= filename;
  this.paths ??= statics._nodeModulePaths(directoryOf(filename));
  Module._extensions[handledExtension(filename)](this, filename);
  markLoaded(this);
};

/** @param {CommonJs} loading */
function markLoaded(loading) {
  loading.loaded = true;
  exportsAtLoad.set(loading, loading.exports);
}

/** The rest of a require() that a snapshot interrupted. @type {(() => unknown) | undefined} */
let interrupted;

/** Makes the next require(), whichever module's it is, or the next import of CommonJS do this instead. @param {() => unknown} resume */
function resumeAtNextRequire(resume) {
  interrupted = () => {
    interrupted = undefined;
    return resume();
  };
}

/** @type {(this: CommonJs, id: string) => unknown} */
Module.prototype.require = function require(id) {
  if (interrupted !== undefined) return interrupted();
  validateString(id, 'id');
  if (id === '') throw ERR_INVALID_ARG_VALUE('id', id, 'must be a non-empty string');
  const trace = features.traces?.require;
  if (!trace?.hasSubscribers) return Module._load(id, this, false);
  return trace.traceSync(Module._load, { parentFilename: this?.filename, id }, Module, id, this, false);
};

/** @type {(owner: CommonJs) => Require} */
function makeRequire(owner) {
  /** @type {(id: string) => unknown} */
  function require(id) {
    return interrupted === undefined ? owner.require(id) : interrupted();
  }
  /** @type {(request: string, options?: object) => string} */
  function resolve(request, options) {
    validateString(request, 'request');
    if (!features.hooks?.appliesToRequire()) return statics._resolveFilename(request, owner, false, options);
    return features.hooks.resolveForRequire(request, owner, false, options).filename;
  }
  /** @type {(request: string) => string[] | null} */
  function paths(request) {
    validateString(request, 'request');
    return statics._resolveLookupPaths(request, owner);
  }
  resolve.paths = paths;
  require.resolve = resolve;
  Object.defineProperty(require, 'main', {
    value: process.mainModule,
    writable: true,
    enumerable: true,
    configurable: true,
  });
  require.extensions = Module._extensions;
  require.cache = Module._cache;
  return require;
}

/** @type {(source: string, filename: string, mayBeModule: boolean) => Function | undefined} */
function compileWrapper(source, filename, mayBeModule) {
  if (statics.wrap === wrap && statics.wrapper[0] === WRAPPER[0] && statics.wrapper[1] === WRAPPER[1]) {
    return compileCommonJs(source, filename, mayBeModule);
  }
  const vm = require('vm');
  const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
  return /** @type {Function} */ (vm.runInThisContext(statics.wrap(source), { filename, importModuleDynamically }));
}

/** @type {(source: string, filename: string, format?: string) => Function | undefined} */
function compileScript(source, filename, format) {
  const mayBeModule = !format?.startsWith('commonjs');
  if (mayBeModule) return compileWrapper(source, filename, true);
  // No catch, so that an uncaught error keeps the place where it was thrown.
  let wrapper;
  try {
    wrapper = compileWrapper(source, filename, false);
  } finally {
    if (wrapper === undefined) require('internal/modules/esm/failures').warnIfModule(source, filename);
  }
  return wrapper;
}

/** @type {(this: CommonJs, content: string, filename: string, format?: string) => unknown} */
Module.prototype._compile = function _compile(content, filename, format) {
  // A module that require() refuses is refused whatever it holds.
  const isTyped = format?.endsWith('typescript') && !(format.startsWith('module') && getOption('--no-require-module'));
  const source = isTyped ? require('internal/modules/typescript').stripModuleTypes(content, filename) : content;
  const wrapper = format?.startsWith('module') ? undefined : compileScript(source, filename, format);
  if (wrapper === undefined) {
    // Without require() of ES modules, a file that is one only by its syntax has a syntax error.
    if (!format?.startsWith('module') && this !== process.mainModule && getOption('--no-require-module'))
      compileScript(source, filename, 'commonjs');
    return require('internal/modules/esm/require').requireModule(this, filename, source, customized.get(this)?.url);
  }
  features.onSource?.(filename, source);
  features.beforeScript?.(source, this);
  return Reflect.apply(wrapper, this.exports, [this.exports, makeRequire(this), this, filename, directoryOf(filename)]);
};

/** @type {(filename: string) => string} Some tools change a module by replacing fs.readFileSync. */
function readThroughFs(filename) {
  const fs = features.readFileSync && require('fs');
  if (!fs || fs.readFileSync === features.readFileSync || native.hasStrippedSource(filename))
    return readSource(filename);
  return fs.readFileSync(filename, 'utf8');
}

/** @type {(formatOf: (filename: string) => string | undefined) => ExtensionHandler} */
const textHandler = (formatOf) => (loading, filename) => {
  const declared = formatOf(filename);
  const custom = customized.get(loading);
  if (custom !== undefined && custom.source === undefined) {
    custom.format ??= declared;
    features.hooks?.loadForRequire(custom, filename);
  }
  const source = custom?.source ?? readThroughFs(filename);
  const format = custom === undefined ? declared : custom.format;
  if (format === 'json') loading.exports = json.parse(source, filename);
  else loading._compile(source, filename, format);
};

Module._extensions['.js'] = textHandler(declaredFormat);
Module._extensions['.json'] = textHandler(() => 'json');

/** @type {ExtensionHandler} */
Module._extensions['.node'] = (loading, filename) => {
  if (getOption('--no-addons')) throw require('internal/modules/errors').ERR_DLOPEN_DISABLED();
  process.dlopen(loading, filename);
};

/** @type {(id: string, filename: string | null, directory: string) => CommonJs} A parent for code that is in no file. */
function standInModule(id, filename, directory) {
  const standIn = new ModuleClass(id);
  standIn.filename = filename;
  standIn.paths = statics._nodeModulePaths(directory);
  return standIn;
}

/** @type {(requests: string[]) => void} */
Module._preloadModules = (requests) => {
  if (!Array.isArray(requests) || requests.length === 0) return;
  let parent;
  try {
    parent = standInModule('<preload>', null, '.');
  } catch (error) {
    // The working directory is gone, and an absolute path does not need it.
    if (/** @type {CodedError} */ (error).code !== 'ENOENT') throw error;
    parent = new ModuleClass('<preload>');
  }
  isPreloading = true;
  try {
    for (const request of requests) parent.require(request);
  } finally {
    isPreloading = false;
  }
};

module.exports = {
  customized,
  endLoading,
  exportsAtLoad,
  interruptedLoad: () => interrupted,
  linkedModules,
  loadFile,
  makeRequire,
  markLoaded,
  Module: statics,
  resumeAtNextRequire,
  standInModule,
};
