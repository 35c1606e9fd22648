'use strict';
// What both loaders know about files: the resolver's settings and errors, package scopes, formats and sources.

const { cache, perLaunch } = require('internal/launch');
const prepared = require('internal/modules/prepared');
const { getOption, getOptions } = require('internal/options');

const native = binding('resolver');

/**
 * @template Found
 * @typedef {Found | [Found, ...Array<[code: string, message: string]>]} Answer  With its warnings, if it has some.
 */
/** @typedef {{ code: string, message: string, path: string, url?: string }} Failure */
/** @typedef {{ path: string, ownName: string, type?: 'module' | 'commonjs' }} Scope */

const settings = perLaunch(() => {
  const shared = [
    ...(getOption('--no-require-module') ? [] : ['module-sync']),
    ...(getOption('--no-addons') ? [] : ['node-addons']),
    ...getOptions('--conditions'),
  ];
  const mapFile = getOption('--experimental-package-map');
  return {
    require: ['require', 'node', ...shared],
    import: ['node', 'import', ...shared],
    packageMap: mapFile !== undefined && require('internal/modules/package_map').packageMapIn(mapFile),
    compiled: binding('typescript').hasCompiledModules() ? require('internal/modules/compiled') : undefined,
    preserveSymlinks: Boolean(getOption('--preserve-symlinks')),
    preserveMainSymlinks: Boolean(getOption('--preserve-symlinks-main')),
  };
});

/** The nearest package.json of each folder. @type {Map<string, Scope | null>} */
const scopes = cache(new Map());

/** @type {(path: string) => string} */
function directoryOf(path) {
  const slash = path.lastIndexOf('/');
  return slash < 0 ? '.' : path.slice(0, slash || 1);
}

/** @type {(path: string) => string} */
function extensionOf(path) {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') + 1 ? path.slice(dot) : '';
}

/** @type {(path: string) => string} Reads the working directory only for a relative path. */
function absolutePath(path) {
  return native.resolvePath(path[0] === '/' ? '/' : process.cwd(), path);
}

/** @type {(specifier: string) => boolean} */
function isRelative(specifier) {
  if (specifier[0] !== '.') return false;
  const next = specifier[1] === '.' ? specifier[2] : specifier[1];
  return next === undefined || next === '/';
}

/** @type {(failure: Failure, importer?: string) => CodedError} */
function resolveError(failure, importer) {
  return require('internal/modules/errors').fromFailure(failure, importer);
}

/** @type {(conditions: unknown) => string[]} Checks those that a hook gives. */
function listConditions(conditions) {
  if (Array.isArray(conditions) || conditions instanceof Set) return Array.from(conditions, String);
  throw require('internal/errors').ERR_INVALID_ARG_VALUE('conditions', conditions, 'expected an array');
}

/** @type {Set<string>} */
const deprecationsShown = new Set();

/** @type {<Found>(answer: Answer<Found>) => Found} Takes the warnings off one of the resolver's answers, and gives each once. */
function heedDeprecations(answer) {
  if (!Array.isArray(answer)) return answer;
  for (const [code, message] of /** @type {string[][]} */ (answer.slice(1))) {
    if (!deprecationsShown.has(message)) process.emitWarning(message, 'DeprecationWarning', code);
    deprecationsShown.add(message);
  }
  return answer[0];
}

/** @type {(filename: string) => Scope | null} */
function scopeOf(filename) {
  const directory = directoryOf(filename);
  let scope = scopes.get(directory);
  if (scope === undefined) {
    const known = prepared.folders.get(directory)?.scope;
    const found = known !== undefined && prepared.holds() ? known : native.packageScope(absolutePath(filename));
    if (found?.code !== undefined) throw resolveError(found);
    scope = /** @type {Scope | null} */ (found);
    scopes.set(directory, scope);
  }
  return scope;
}

/** @type {(filename: string, format: string | undefined) => string | undefined} */
function typescriptFormat(filename, format) {
  const compiledFormat = settings().compiled?.formats.get(filename);
  if (compiledFormat !== undefined) return compiledFormat;
  if (native.hasStrippedSource(filename) || getOption('--no-strip-types')) return format;
  return format === undefined ? 'typescript' : `${format}-typescript`;
}

/**
 * The format that a script's name and package give it. Undefined, or just 'typescript', if its syntax decides.
 * @param {string} filename
 * @returns {string | undefined}
 */
function declaredFormat(filename) {
  switch (extensionOf(filename)) {
    case '.js':
      return scopeOf(filename)?.type ?? (getOption('--no-experimental-detect-module') && 'commonjs');
    case '.cjs':
      return 'commonjs';
    case '.mjs':
      return 'module';
    case '.ts':
      return typescriptFormat(filename, scopeOf(filename)?.type);
    case '.cts':
      return typescriptFormat(filename, 'commonjs');
    case '.mts':
      return typescriptFormat(filename, 'module');
    default:
      return settings().compiled?.formats.get(filename);
  }
}

/** @type {(filename: string) => string} An embedded file's text stays compressed until someone reads it. */
function readSource(filename) {
  const known = prepared.sources.get(filename);
  if (known !== undefined && prepared.holds()) return known;
  // Where the file cannot be read, fs gives the reason.
  return native.readSource(absolutePath(filename)) ?? require('fs').readFileSync(filename, 'utf8');
}

/** @type {(name: string) => string} For an absolute path, or what is a URL already. */
const urlOf = (name) => (name[0] === '/' ? native.pathToUrl(name) : name);

module.exports = {
  absolutePath,
  declaredFormat,
  directoryOf,
  extensionOf,
  heedDeprecations,
  isRelative,
  listConditions,
  native,
  readSource,
  resolveError,
  scopeOf,
  settings,
  urlOf,
};
