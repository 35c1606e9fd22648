'use strict';
// Loads and links graphs of ES modules. All of it is synchronous; esm/async_loader waits for hooks beforehand.

const { cache } = require('internal/launch');
const { compileCommonJs } = require('internal/modules/cjs/compile');
const {
  checkAttributeNames,
  defaultLoad,
  defaultResolve,
  pathOf,
  textOf,
  typeIn,
} = require('internal/modules/esm/defaults');
const { ModuleRecord, native } = require('internal/modules/esm/record');
const { directoryOf, settings } = require('internal/modules/resolution');
const { codeStoreFor, features } = require('internal/modules/shared');

/** @import { AnyRecord } from 'internal/modules/esm/types' */
/** @import { Attributes, Source } from 'internal/modules/types' */

/** @typedef {import('internal/modules/types').ResolveResult} Resolution */

/** @typedef {{ format?: string, source: Source | null | undefined, url?: string, isCustom?: boolean, requiresAsImport?: boolean }} Loaded */

/** By URL and import type. @type {Map<string, AnyRecord>} */
const records = new Map();

/** The built-in module that each URL has led to. @type {Map<string, string>} */
const builtinUrls = new Map();

/** Compiled by the build, and not yet imported. @type {Map<string, { source: string, record: AnyRecord }>} */
const precompiled = cache(new Map());

/** The URL of the program's first module, if it is an ES module. */
const entry = { url: /** @type {string | undefined} */ (undefined) };

/** @type {Attributes} */
const NO_ATTRIBUTES = Object.freeze({ __proto__: /** @type {never} */ (null) });

const foreign = () => require('internal/modules/esm/foreign');
const failures = () => require('internal/modules/esm/failures');

/** @type {(specifier: string, parentUrl: string | undefined, attributes: Attributes) => Resolution} */
function resolveImport(specifier, parentUrl, attributes) {
  /** @type {Resolution} */
  const found = features.hooks?.resolveForImport(specifier, parentUrl, attributes) ?? {
    url: defaultResolve(specifier, parentUrl),
    format: undefined,
    importAttributes: undefined,
  };
  if (!settings().compiled?.isCompiled(parentUrl)) return found;
  // TypeScript imports JSON with no attribute, and `as` is for esm/loose_imports.
  const { as, ...usual } = found.importAttributes ?? attributes;
  return { ...found, importAttributes: found.url.endsWith('.json') ? { type: 'json' } : usual };
}

/** @type {(specifier: string, parentUrl: string) => Resolution | undefined} Where a module's own `import` led, whatever has become of the file. */
function staticResolution(specifier, parentUrl) {
  const parent = records.get(parentUrl);
  if (!parent?.isSource || settings().compiled?.isCompiled(parentUrl)) return undefined;
  const index = native
    .requests(parent)
    .findIndex((/** @type {import('./record').Request} */ request) => request.specifier === specifier);
  const url = parent.dependencies?.[index]?.url;
  return url?.startsWith('file:') ? { url, format: undefined, importAttributes: undefined } : undefined;
}

class SourceRecord extends ModuleRecord {
  get isSource() {
    return true;
  }

  /** @param {Record<string, unknown>} meta */
  initializeMeta(meta) {
    const { url } = this;
    const filename = pathOf(url);
    /** @type {(specifier: unknown, parent?: unknown) => string} */
    function resolve(specifier, parent) {
      const canChooseParent =
        parent !== undefined && require('internal/options').getOption('--experimental-import-meta-resolve');
      if (canChooseParent && typeof parent !== 'string' && !require('internal/url').isURL(parent)) {
        throw require('internal/errors').ERR_INVALID_ARG_TYPE('parentURL', ['string', 'URL'], parent);
      }
      try {
        return resolveImport(`${specifier}`, canChooseParent ? `${parent}` : url, NO_ATTRIBUTES).url;
      } catch (/** @type {any} */ error) {
        if (error?.url && /^ERR_(MODULE_NOT_FOUND|UNSUPPORTED_DIR_IMPORT)$/.test(error.code)) return error.url;
        throw error;
      }
    }
    if (filename !== undefined) Object.assign(meta, { dirname: directoryOf(filename), filename });
    // On the hooks' own thread, it would have to wait for itself.
    const canResolve = !features.hooks?.areServedHere();
    Object.assign(meta, { main: url === entry.url, ...(canResolve && { resolve }), url });
  }
}

/** @type {(url: string, source: string) => AnyRecord} */
function compileModule(url, source) {
  const ready = precompiled.get(url);
  precompiled.delete(url);
  features.onSource?.(url, source);
  if (ready?.source === source) return ready.record;
  const record = new SourceRecord(url);
  return codeStoreFor(url)?.module(source, record) ?? record.compile(source);
}

/** @type {(url: string, source: string) => AnyRecord} The module at that URL, compiled from that text if it is new. */
function defineModule(url, source) {
  if (!records.has(url)) records.set(url, compileModule(url, source));
  return /** @type {AnyRecord} */ (records.get(url));
}

/** @type {(url: string, source: string) => void} Saves compiling it when it is imported with that very text. */
function precompileModule(url, source) {
  precompiled.set(url, { source, record: new SourceRecord(url).compile(source) });
}

/** @type {(url: string, loaded: Loaded) => AnyRecord} */
function createRecord(url, loaded) {
  const { format, source, isCustom, requiresAsImport } = loaded;
  switch (format) {
    case 'module':
      return compileModule(url, textOf(source));
    case undefined: {
      const isModule = compileCommonJs(textOf(source), pathOf(url) ?? url, true) === undefined;
      if (isModule) failures().warnIfTypeless(url);
      return createRecord(url, { ...loaded, format: isModule ? 'module' : 'commonjs' });
    }
    case 'typescript':
    case 'module-typescript':
    case 'commonjs-typescript': {
      const text = textOf(source ?? defaultLoad(url, NO_ATTRIBUTES).source);
      const stripped = require('internal/modules/typescript').stripModuleTypes(text, pathOf(url) ?? url, url);
      const baseFormat = format === 'typescript' ? undefined : format.slice(0, format.indexOf('-'));
      return createRecord(url, { format: baseFormat, source: stripped, isCustom: true, requiresAsImport });
    }
    case 'commonjs':
      return foreign().commonJsRecord(
        url,
        source === null || source === undefined ? undefined : textOf(source),
        isCustom,
        requiresAsImport,
      );
    case 'addon':
      return foreign().commonJsRecord(url, '', false);
    case 'json':
      return foreign().jsonRecord(url, textOf(source));
    case 'text':
      return foreign().valueRecord(url, textOf(source));
    case 'wasm':
      return require('internal/modules/esm/wasm').wasmRecord(url, /** @type {ArrayBufferView} */ (source));
    default:
      throw require('internal/modules/errors').ERR_UNKNOWN_MODULE_FORMAT(format, url);
  }
}

/** @type {(url: string, attributes: Attributes) => string} */
const keyOf = (url, attributes) => (Object.hasOwn(attributes, 'type') ? `${url}\0${typeIn(attributes)}` : url);

/** @type {(key: string) => boolean} */
const isLoaded = (key) => records.has(key) || builtinUrls.has(key);

/** @type {(key: string, url: string, loaded: Loaded) => void} */
function addLoaded(key, url, loaded) {
  const actualUrl = (Object.hasOwn(loaded, 'url') && loaded.url) || url;
  if (loaded.format === 'builtin') builtinUrls.set(key, actualUrl);
  else records.set(key, createRecord(actualUrl, loaded));
}

/**
 * The module that a resolved import names, compiled but without its dependencies.
 * @param {Resolution} resolution
 * @param {Attributes} requested
 * @param {AnyRecord} [importer]  With the index of its request, if the import is static.
 * @param {number} [requestIndex]
 * @returns {AnyRecord}
 */
function fetchRecord({ url, format, importAttributes }, requested, importer, requestIndex) {
  const attributes = importAttributes ?? requested;
  const key = keyOf(url, attributes);
  if (!isLoaded(key)) {
    addLoaded(key, url, features.hooks?.loadForImport(url, attributes, format) ?? defaultLoad(url, attributes));
  } else if (features.hooks === undefined) {
    checkAttributeNames(url, attributes);
  }
  return (
    records.get(key) ??
    require('internal/modules/esm/builtins').builtinRecord(builtinUrls.get(key) ?? url, importer, requestIndex)
  );
}

/** @type {(root: AnyRecord) => AnyRecord} Loads all that the module imports, and links it. */
function link(root) {
  const pending = new Set([root]);
  for (const record of pending) {
    if (!native.isUnlinked(record)) continue;
    /** @type {import('./record').Request[] | undefined} */
    const requests =
      record instanceof SourceRecord || record.dependencies === undefined ? native.requests(record) : undefined;
    record.dependencies ??= (requests ?? []).map(({ specifier, attributes }, index) =>
      fetchRecord(resolveImport(specifier, record.url, attributes), attributes, record, index),
    );
    for (let index = 0; index < record.dependencies.length; index++) {
      if (requests?.[index].phase !== 'source') pending.add(record.dependencies[index]);
    }
  }
  try {
    if (settings().compiled) require('internal/modules/esm/loose_imports').linkCompiled([...pending]);
    if (native.isUnlinked(root)) native.instantiate(root);
  } catch (error) {
    throw failures().explainLinkError(/** @type {Error & { stack: string }} */ (error), pending);
  }
  return root;
}

/** @type {(record: AnyRecord) => Promise<void>} The record must be linked. */
async function evaluate(record) {
  try {
    features.adopter?.evaluate(record);
    await native.evaluate(record);
  } catch (error) {
    throw failures().explainEvaluationError(error, record);
  }
}

module.exports = {
  addLoaded,
  defineModule,
  entry,
  evaluate,
  fetchRecord,
  forgetPrecompiled: () => precompiled.clear(),
  isLoaded,
  keyOf,
  link,
  loadedUrls: () => Array.from(records.values(), ({ url }) => url),
  NO_ATTRIBUTES,
  precompileModule,
  resolveImport,
  staticResolution,
};
