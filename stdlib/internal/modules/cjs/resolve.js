'use strict';
// The steps of require()'s resolution. Programs replace them, so each calls the next through Module.

const { ERR_INVALID_ARG_VALUE } = require('internal/errors');
const { cache, defineLazy } = require('internal/launch');
const prepared = require('internal/modules/prepared');
const {
  absolutePath,
  directoryOf,
  heedDeprecations,
  isRelative,
  listConditions,
  native,
  resolveError,
  scopeOf,
  settings,
} = require('internal/modules/resolution');
const { validateString } = require('internal/validators');

/** @import { CommonJs, ModuleClass, Parent, ResolveOptions } from 'internal/modules/types' */
/** @import { Answer, Failure } from 'internal/modules/resolution' */

const FILE = 1;
const DIRECTORY = 2;
const USUAL_EXTENSIONS = ['.js', '.json', '.node'];

/** Where "#imports" and a package's own name lead, by package and request. @type {Map<string, string | false>} */
const ownPackageFiles = new Map();

/** Set by Module._initPaths(). @type {string[] | undefined} */
let globalFolders;
/** Those of them that a program has itself pointed at embedded files. @type {string[]} */
let embeddedGlobalFolders = [];

/** Embedded code reads it only after a miss, so that a snapshot seldom depends on it. */
const nodePath = () => process.env.NODE_PATH?.split(':').filter(Boolean) ?? [];

/** @returns {string[]} */
function readGlobalFolders() {
  const HOME = binding('privileges').areRaised() ? undefined : process.env.HOME;
  return [
    ...nodePath(),
    ...(HOME ? [absolutePath(`${HOME}/.node_modules`), absolutePath(`${HOME}/.node_libraries`)] : []),
    absolutePath(`${process.execPath}/../../lib/node`),
  ];
}

/** @type {(answer: Answer<string | false | Failure>, request: string, importer?: string) => string | false} */
function unpackResult(answer, request, importer) {
  const found = heedDeprecations(answer);
  if (typeof found !== 'object') return found;
  /** @type {CodedError & { requestPath?: string }} */
  const error = resolveError(found, importer);
  if (error.message.includes('valid "main" entry')) error.requestPath = request;
  throw error;
}

/** @type {(request: string, importer: string, conditions?: string[]) => string | false} */
function findInOwnPackage(request, importer, conditions) {
  const { require: defaults, packageMap, preserveSymlinks } = settings();
  const scope = scopeOf(importer);
  const mayBeOwn = scope !== null && (request[0] === '#' || (scope.ownName && request.startsWith(scope.ownName)));
  if (!mayBeOwn && !packageMap) return false;
  const key = `${packageMap ? importer : scope?.path}\0${request}\0${conditions ?? ''}`;
  if (!ownPackageFiles.has(key)) {
    const path = absolutePath(importer);
    const found = native.findInOwnPackage(request, path, conditions ?? defaults, preserveSymlinks, packageMap);
    ownPackageFiles.set(key, unpackResult(found, request, importer));
  }
  return ownPackageFiles.get(key) ?? false;
}

/** @type {(path: string) => number} 0 for a file, 1 for a folder, or libuv's ENOENT. */
function stat(path) {
  const kind = native.fileKind(absolutePath(path));
  if (kind === FILE) return 0;
  return kind === DIRECTORY ? 1 : -2;
}

/** @type {(directory: string) => Record<string, unknown>} */
function readPackage(directory) {
  const pjsonPath = absolutePath(`${directory || '.'}/package.json`);
  const text = native.readSource(pjsonPath);
  if (text === undefined) return { __proto__: null, type: 'none', exists: false, pjsonPath };
  const type = scopeOf(pjsonPath)?.type ?? 'none';
  const { name, main, exports, imports } = JSON.parse(text.trimStart());
  const strings = Object.fromEntries(Object.entries({ name, main }).filter(([, value]) => typeof value === 'string'));
  return { __proto__: null, ...strings, type, exports, imports, exists: true, pjsonPath };
}

/** What a program has put in the place of the two functions above, for a file system of its own. @type {{ stat?: Function, packageJson?: Function } | false} */
let replacements = false;

/** @type {(Module: object, name: string, original: Function, adapt: (replacement: Function) => object) => void} */
function defineReplaceable(Module, name, original, adapt) {
  let current = original;
  Object.defineProperty(Module, name, {
    configurable: true,
    get: () => current,
    set(replacement) {
      require('internal/util/experimental').warnExperimental(`Module.${name}`);
      current = replacement;
      replacements = { ...replacements, ...adapt(replacement) };
    },
  });
}

/** @type {(Module: ModuleClass, request: string, starts: unknown) => string[]} The `paths` option of require.resolve(). */
function foldersFrom(Module, request, starts) {
  if (!Array.isArray(starts)) throw ERR_INVALID_ARG_VALUE('options.paths', starts);
  for (const [index, start] of starts.entries()) validateString(start, `paths[${index}]`);
  if (isRelative(request)) return starts;
  const folders = starts.flatMap(
    (start) =>
      /** @type {string[]} */ (
        Module._resolveLookupPaths(request, { path: absolutePath(start), paths: Module._nodeModulePaths(start) })
      ),
  );
  return [...new Set(folders)];
}

/** @type {(list: unknown, expected: string[]) => boolean} */
function areSame(list, expected) {
  if (!Array.isArray(list) || list.length !== expected.length) return false;
  for (let i = 0; i < expected.length; i++) if (list[i] !== expected[i]) return false;
  return true;
}

/** @type {(list: string[]) => string[]} */
const copyOf = Function.prototype.call.bind(Array.prototype.toSpliced);

/** @param {ModuleClass} Module */
function installResolution(Module) {
  Module._pathCache = cache({ __proto__: null });
  defineLazy(Module, 'globalPaths', () => [...(globalFolders ??= readGlobalFolders())]);

  Module._initPaths = () => {
    globalFolders = readGlobalFolders();
    embeddedGlobalFolders = globalFolders.filter((folder) => native.isEmbedded(folder));
    Module.globalPaths = [...globalFolders];
  };

  defineReplaceable(Module, '_stat', stat, (replacement) => ({ stat: replacement }));
  defineReplaceable(Module, '_readPackage', readPackage, (read) => ({
    packageJson(/** @type {string} */ directory) {
      const found = read(directory);
      return found ? JSON.stringify(found) : undefined;
    },
  }));

  /** @type {(from: string) => string[]} */
  Module._nodeModulePaths = (from) => {
    const known = prepared.folders.get(from)?.paths;
    return known === undefined ? native.nodeModulesPaths(absolutePath(from)) : copyOf(known);
  };

  /** @type {(request: string, parent?: Parent) => string[] | null} */
  Module._resolveLookupPaths = (request, parent) => {
    if (isRelative(request)) return [parent?.id && parent.filename ? directoryOf(parent.filename) : '.'];
    if (native.isBuiltin(request)) return null;
    const isEmbedded =
      native.isEmbedded(parent?.filename || parent?.path || '') || native.isEmbedded(parent?.paths?.[0] ?? '');
    // biome-ignore format: it would move the cast.
    if (isEmbedded) return [...(/** @type {CommonJs} */ (parent).paths ?? []), ...embeddedGlobalFolders];
    globalFolders ??= readGlobalFolders();
    return [...(parent?.paths ?? []), ...globalFolders];
  };

  /** @type {(request: string, paths: string[] | null, isMain?: boolean, conditions?: string[]) => string | false} */
  Module._findPath = (request, paths, isMain, conditions) => {
    const folders = request[0] === '/' ? [''] : paths;
    if (!folders?.length) return false;
    const key = `${request}\0${folders.join('\0')}${conditions ? `\0${conditions}` : ''}`;
    const known = Module._pathCache[key];
    if (known) return known;
    const { require: defaults, preserveMainSymlinks, preserveSymlinks } = settings();
    const found = native.findPath(
      request,
      request[0] === '/' ? [] : folders.map(absolutePath),
      Object.keys(Module._extensions),
      conditions ?? defaults,
      isMain ? preserveMainSymlinks : preserveSymlinks,
      replacements,
    );
    const filename = unpackResult(found, request);
    if (filename) Module._pathCache[key] = filename;
    return filename;
  };

  const { _findPath, _resolveLookupPaths } = Module;

  /** @type {(request: string, parent: CommonJs) => string | undefined} */
  function findPrepared(request, { filename, id, paths }) {
    if (typeof filename !== 'string' || !id) return undefined;
    const directory = directoryOf(filename);
    const folder = prepared.folders.get(directory);
    const found = folder?.required.get(request);
    if (found === undefined && prepared.onMiss === undefined) return undefined;
    const isUsual =
      Module._findPath === _findPath &&
      Module._resolveLookupPaths === _resolveLookupPaths &&
      areSame(Object.keys(Module._extensions), USUAL_EXTENSIONS) &&
      replacements === false &&
      embeddedGlobalFolders.length === 0 &&
      settings().require.length === prepared.conditionCount &&
      areSame(paths, folder?.paths ?? native.nodeModulesPaths(absolutePath(directory))) &&
      prepared.holds();
    return isUsual ? (found ?? prepared.onMiss?.('require', request, directory)) : undefined;
  }

  /** @type {(request: string, parent?: Parent, isMain?: boolean, options?: ResolveOptions) => string} */
  Module._resolveFilename = (request, parent, isMain, options) => {
    if (native.isBuiltin(request)) return request;
    request = settings().compiled?.respell(request, parent?.filename) ?? request;
    const known = parent && !isMain && options === undefined && findPrepared(request, /** @type {CommonJs} */ (parent));
    if (known) return known;
    const isPath = request[0] === '/' || isRelative(request);
    let folders = null;
    if (options?.paths !== undefined) folders = foldersFrom(Module, request, options.paths);
    else if (request[0] !== '/') folders = Module._resolveLookupPaths(request, parent);

    const conditions = options?.conditions && listConditions(options.conditions);
    const importer = parent?.filename ?? (!isPath && parent?.id?.[0] === '<' ? absolutePath(parent.id) : undefined);
    const filename =
      (!isPath && importer && findInOwnPackage(request, importer, conditions)) ||
      Module._findPath(request, folders, isMain, conditions) ||
      (!isPath && native.isEmbedded(folders?.[0] ?? '') && Module._findPath(request, nodePath(), isMain, conditions));
    if (!filename) throw require('internal/modules/errors').moduleNotFound(request, parent, folders);
    return filename;
  };
}

module.exports = { installResolution, USUAL_EXTENSIONS };
