'use strict';
// What resolving and loading an import do when no hook steps in.

const prepared = require('internal/modules/prepared');
const {
  absolutePath,
  declaredFormat,
  extensionOf,
  heedDeprecations,
  native,
  readSource,
  resolveError,
  scopeOf,
  settings,
} = require('internal/modules/resolution');
const { getOption } = require('internal/options');

/** @import { Source } from 'internal/modules/types' */

const errors = () => require('internal/modules/errors');

/** @typedef {{ format: string | undefined, source: Source | null }} Loaded An undefined format leaves it to the syntax. */

/** @type {(url: string) => string | undefined} */
const pathOf = (url) => (url.startsWith('file:') ? native.urlToPath(url) : undefined);

/** @type {(source: Source | null | undefined) => string} A module's source may be given as bytes. */
function textOf(source) {
  return typeof source === 'string' ? source : new (require('internal/text/encoding').TextDecoder)().decode(source);
}

/** @type {(attributes: Record<string, string>) => string | undefined} */
const typeIn = (attributes) => (Object.hasOwn(attributes, 'type') ? attributes.type : undefined);

const workingDirectoryUrl = () => `${native.pathToUrl(absolutePath('.'))}/`;

/** @type {(specifier: string, parentUrl: string | undefined, conditions?: string[]) => string} */
function defaultResolve(specifier, parentUrl, conditions = settings().import) {
  if (specifier.startsWith('node:')) return specifier;
  specifier = settings().compiled?.respell(specifier, parentUrl && pathOf(parentUrl)) ?? specifier;
  const { import: usual, packageMap, preserveMainSymlinks, preserveSymlinks } = settings();
  if (parentUrl !== undefined && conditions === usual && usual.length === prepared.conditionCount) {
    const known = prepared.imports.get(parentUrl)?.get(specifier) ?? prepared.onMiss?.('import', specifier, parentUrl);
    if (known !== undefined && prepared.holds()) return known;
  }
  const base = parentUrl ?? (specifier.startsWith('file:') ? specifier : workingDirectoryUrl());
  const keepsLinks = parentUrl ? preserveSymlinks : preserveMainSymlinks;
  const found = heedDeprecations(native.resolveImport(specifier, base, conditions, keepsLinks, packageMap));
  if (typeof found === 'string') return found;
  const importer = pathOf(base);
  const hint = importer && require('internal/modules/esm/failures').hintForImport(found.code, specifier, importer);
  const error = resolveError({ __proto__: null, ...found, message: found.message + (hint ?? '') }, importer);
  throw found.code === 'ERR_INVALID_FILE_URL_HOST' ? Object.assign(error, { input: specifier, module: base }) : error;
}

/** @type {(path: string) => string | null | undefined} Null if import refuses such a file. */
function formatOfFile(path) {
  const extension = extensionOf(path);
  if (extension === '') return scopeOf(path)?.type;
  if (extension === '.json' || extension === '.wasm') return extension.slice(1);
  if (extension === '.node' && getOption('--experimental-addon-modules')) return 'addon';
  if (settings().compiled?.formats.has(path)) return declaredFormat(path);
  const isRefused = extension.endsWith('ts') && getOption('--no-strip-types') && !native.hasStrippedSource(path);
  return /^\.[cm]?[jt]s$/.test(extension) && !isRefused ? declaredFormat(path) : null;
}

const importsText = () => getOption('--experimental-import-text') !== undefined;

/** @type {(url: string, hint: string | undefined) => Loaded} */
function loadDataUrl(url, hint) {
  const match = /^data:([^;,]*)[^,]*?(;base64)?,([^#]*)/.exec(url);
  if (match === null) throw require('internal/url/errors').ERR_INVALID_URL(url);
  const [, type, isBase64, body] = match;
  const isScript = /^\s*(text|application)\/javascript\s*$/i.test(type);
  const isText = type === 'text/plain' && importsText();
  const format = hint ?? (isScript ? 'module' : isText ? 'text' : /^application\/(json|wasm)$/.exec(type)?.[1]);
  if (format === undefined) throw errors().ERR_UNKNOWN_MODULE_FORMAT(type, url);
  const text = require('querystring').unescapeBuffer(require('buffer').Buffer.from(body).latin1Slice());
  return { format, source: isBase64 ? require('buffer').Buffer.from(text.toString(), 'base64') : text };
}

/** @type {(url: string, attributes: Record<string, string>) => void} */
function checkAttributeNames(url, attributes) {
  for (const name of Object.keys(attributes)) {
    if (name !== 'type') throw errors().ERR_IMPORT_ATTRIBUTE_UNSUPPORTED(name, attributes[name], url);
  }
}

/** @type {(url: string, format: string | undefined, attributes: Record<string, string>) => void} */
function checkType(url, format, attributes) {
  const isType = (/** @type {unknown} */ name) => name === 'json' || (name === 'text' && importsText());
  const wanted = typeIn(attributes);
  // A hook may choose the format of text without the option.
  if (wanted === 'text' && format === 'text') return;
  if (wanted !== undefined && !isType(wanted)) throw errors().ERR_IMPORT_ATTRIBUTE_UNSUPPORTED('type', wanted, url);
  if (wanted === undefined && isType(format)) throw errors().ERR_IMPORT_ATTRIBUTE_MISSING(url, format);
  if (wanted !== undefined && wanted !== format) throw errors().ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE(url, wanted);
}

const WASM_MAGIC = '\0asm';

/** @type {(url: string, hint: string | undefined) => Loaded} */
function loadUrl(url, hint) {
  if (url.startsWith('node:')) return { format: 'builtin', source: null };
  if (url.startsWith('data:')) return loadDataUrl(url, hint);
  const path = pathOf(url);
  if (path === undefined) throw errors().ERR_UNSUPPORTED_ESM_URL_SCHEME(url.slice(0, url.indexOf(':') + 1));
  const format = hint ?? formatOfFile(path);
  if (format === null) throw errors().ERR_UNKNOWN_FILE_EXTENSION(extensionOf(path), path);
  if (format === 'addon') return { format, source: null };
  if (format !== 'wasm') {
    const source = readSource(path);
    // The text last: a look at it decompresses it.
    const isWasm = extensionOf(path) === '' && (format ?? 'module') === 'module' && source.startsWith(WASM_MAGIC);
    if (!isWasm) return { format, source };
  }
  return { format: 'wasm', source: require('fs').readFileSync(path) };
}

/** @type {(url: string, attributes: Record<string, string>, hint?: string) => Loaded} */
function defaultLoad(url, attributes, hint) {
  checkAttributeNames(url, attributes);
  const loaded = loadUrl(url, typeIn(attributes) === 'text' && importsText() ? 'text' : hint);
  checkType(url, loaded.format, attributes);
  return loaded;
}

module.exports = {
  checkType,
  checkAttributeNames,
  defaultLoad,
  defaultResolve,
  formatOfFile,
  pathOf,
  textOf,
  typeIn,
  workingDirectoryUrl,
};
