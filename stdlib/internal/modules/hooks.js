'use strict';
// module.registerHooks(), and the way of both loaders through the hooks.

const { customized, Module } = require('internal/modules/cjs/loader');
const { defaultLoad, defaultResolve, formatOfFile, pathOf, textOf } = require('internal/modules/esm/defaults');
const { checkLoaded, runChain } = require('internal/modules/hook_chain');
const { listConditions, native, readSource, settings, urlOf } = require('internal/modules/resolution');
const { features } = require('internal/modules/shared');
const { validateFunction } = require('internal/validators');

/** @import { HookContext, LoadResult, Parent, ResolveResult } from 'internal/modules/types' */

/** @typedef {InstanceType<typeof import('./esm/async_loader').AsyncLoader>} AsyncLoader */

/** @type {import('./hook_chain').Hooks[]} */
const registered = [];
/** The CommonJS modules whose source an asynchronous hook has given. @type {Set<string>} */
const requireAsImport = new Set();
/** @type {AsyncLoader | undefined} */
let asyncLoader;

/** @type {(format: string | undefined, source: string, url: string) => string} Hooks expect a final format. */
function detectFormat(format, source, url) {
  if (format !== undefined && format !== 'typescript') return format;
  const javascript =
    format === undefined ? source : require('internal/modules/typescript').stripModuleTypes(source, pathOf(url) ?? url);
  const isModule =
    require('internal/modules/cjs/compile').compileCommonJs(javascript, pathOf(url) ?? url, true) === undefined;
  if (isModule) require('internal/modules/esm/failures').warnIfTypeless(url);
  return `${isModule ? 'module' : 'commonjs'}${format === undefined ? '' : '-typescript'}`;
}

/** The end of an import's chain. module.register() puts its thread here. */
const importDefaults = {
  /** @type {(specifier: string, context: HookContext) => ResolveResult} */
  resolve(specifier, { conditions, parentURL }) {
    const url = defaultResolve(specifier, parentURL && `${parentURL}`, conditions && listConditions(conditions));
    if (url.startsWith('node:')) return { __proto__: null, url, format: 'builtin' };
    const path = pathOf(url);
    const format = path === undefined ? undefined : formatOfFile(path);
    return { __proto__: null, url, format: format === 'typescript' ? null : (format ?? null) };
  },

  /** @type {(url: string, context: HookContext) => LoadResult} */
  load(url, { format: hint, importAttributes }) {
    const { format, source } = defaultLoad(url, importAttributes ?? {}, hint ?? undefined);
    return {
      __proto__: null,
      format: detectFormat(format, /** @type {string} */ (source), url),
      responseURL: url,
      source: typeof source === 'string' ? require('buffer').Buffer.from(source) : source,
    };
  },
};

/** @type {(parentURL: string | undefined, attributes: object) => object} */
function resolveContext(parentURL, attributes) {
  return { conditions: [...settings().import], importAttributes: { __proto__: null, ...attributes }, parentURL };
}

/** @type {(attributes: object, format: string | null | undefined) => object} */
function loadContext(attributes, format) {
  return { conditions: [...settings().import], format, importAttributes: { __proto__: null, ...attributes } };
}

/** @type {(specifier: string, parentURL: string | undefined, attributes: object) => ResolveResult} */
function resolveForImport(specifier, parentURL, attributes) {
  return runChain(registered, 'resolve', specifier, resolveContext(parentURL, attributes), importDefaults.resolve);
}

/** @type {(url: string, result: LoadResult) => import('./esm/loader').Loaded} Checks what the load hooks have given. */
function finishLoad(url, { format, responseURL, source }) {
  const known = /^(addon|builtin|json|text|wasm|(commonjs|module)(-typescript)?)$/;
  if (!known.test(format)) throw require('internal/modules/errors').ERR_UNKNOWN_MODULE_FORMAT(format, url);
  checkLoaded({ format, source });
  return { format, source, url: responseURL, isCustom: true, requiresAsImport: requireAsImport.has(url) };
}

/** @type {(url: string, attributes: object, hint: string | null | undefined) => import('./esm/loader').Loaded} */
function loadForImport(url, attributes, hint) {
  return finishLoad(url, runChain(registered, 'load', url, loadContext(attributes, hint), importDefaults.load));
}

/** @type {(request: string, parent: Parent, isMain: boolean, options?: object) => { filename: string, url: string, format?: string }} */
function resolveForRequire(request, parent, isMain, options) {
  const parentURL = parent?.filename ? (customized.get(parent)?.url ?? urlOf(parent.filename)) : undefined;
  const context = { conditions: [...settings().require], importAttributes: undefined, parentURL };
  const { format, url } = runChain(registered, 'resolve', request, context, (specifier, { conditions }) => {
    // A hook may pass on a URL, but require() itself takes none.
    const name = specifier === request ? request : (pathOf(specifier) ?? specifier);
    const found = Module._resolveFilename(name, parent, isMain, { ...options, conditions });
    if (!native.isBuiltin(found)) return { url: urlOf(found) };
    return { url: found.startsWith('node:') ? found : `node:${found}`, format: 'builtin' };
  });
  const isUnprefixed = url.startsWith('node:') && !request.startsWith('node:') && native.isBuiltin(url.slice(5));
  const filename = isUnprefixed ? url.slice(5) : (pathOf(url) ?? url);
  return { filename, url, format: format ?? undefined };
}

/** @type {(custom: import('./cjs/loader').Customized, filename: string) => void} Sets its format and source. */
function loadForRequire(custom, filename) {
  const context = { conditions: [...settings().require], format: custom.format, importAttributes: undefined };
  const { format, source } = runChain(registered, 'load', custom.url, context, (url, current) => {
    if (url.startsWith('node:')) return { format: 'builtin', source: null };
    return {
      format: /** @type {string} */ (current.format),
      source: readSource(url === custom.url ? filename : (pathOf(url) ?? url)),
    };
  });
  custom.format = format ?? undefined;
  if (format === 'builtin' || source === null || source === undefined) return;
  custom.source = textOf(source);
}

/** @param {import('./esm/async_loader').AsyncHooks} hooks  What imports wait for, unless a synchronous hook needs an answer at once. */
function useAsyncHooks(hooks) {
  asyncLoader = new (require('internal/modules/esm/async_loader').AsyncLoader)(hooks);
  features.hooks = module.exports;
  return asyncLoader;
}

const appliesToRequire = () => registered.length > 0;

/** @type {(hooks: import('./hook_chain').Hooks) => object} */
function registerHooks({ resolve, load }) {
  if (resolve !== undefined) validateFunction(resolve, 'hooks.resolve');
  if (load !== undefined) validateFunction(load, 'hooks.load');
  const deregister = () => {
    if (registered.includes(entry)) registered.splice(registered.indexOf(entry), 1);
  };
  const entry = Object.freeze({ resolve, load, deregister, [Symbol.dispose]: deregister });
  registered.push(entry);
  features.hooks = module.exports;
  return entry;
}

module.exports = {
  appliesToRequire,
  areServedHere: () => asyncLoader !== undefined && require('internal/worker/thread').thread.isInternalThread,
  asyncLoader: () => (registered.length === 0 ? asyncLoader : undefined),
  finishLoad,
  importDefaults,
  loadContext,
  loadForImport,
  loadForRequire,
  registerHooks,
  requireAsImport,
  resolveContext,
  resolveForImport,
  resolveForRequire,
  useAsyncHooks,
};
