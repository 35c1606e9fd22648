'use strict';
// Answers that the build worked out for the loader: where requests lead, and the modules' compiled wrappers.

const { USUAL_EXTENSIONS } = require('internal/modules/cjs/resolve');
const prepared = require('internal/modules/prepared');
const { directoryOf, isRelative, readSource, settings } = require('internal/modules/resolution');

const commonjs = binding('commonjs');
/** @type {Record<string, Function>} */
const resolver = binding('resolver');
/** Neither remembered nor watched. */
const native = { ...binding('resolver') };

/** @type {Map<string, unknown>} */
const answers = new Map();
/** @type {Map<string, { source: string, wrapper: Function | undefined }>} */
const wrappers = new Map();
const replaced = new Set();

/** @type {(name: string, args: unknown[]) => string} */
function keyOf(name, args) {
  let key = name;
  for (let i = 0; i < args.length; i++) key += `\0${args[i]}`;
  return key;
}

/** @type {<Answer = string>(name: string, args: unknown[]) => Answer} */
function rememberAnswer(name, args) {
  const resolve = resolver[name];
  const answer = resolve(...args);
  answers.set(keyOf(name, args), answer);
  if (!replaced.has(name)) {
    replaced.add(name);
    resolver[name] = (/** @type {unknown[]} */ ...asked) =>
      (resolver.hasChangedFiles() ? undefined : answers.get(keyOf(name, asked))) ??
      Reflect.apply(resolve, undefined, asked);
  }
  // Asking again compiles the code that a launch asks with.
  return resolver[name](...args);
}

/** @param {string} directory */
function rememberFolder(directory) {
  let folder = prepared.folders.get(directory);
  if (folder === undefined) {
    const scope = native.packageScope(`${directory}/index.js`);
    folder = {
      paths: native.nodeModulesPaths(directory),
      scope: scope?.code === undefined ? scope : undefined,
      required: new Map(),
    };
    prepared.folders.set(directory, folder);
  }
  return folder;
}

/** Lets the loaders use what follows, unless options make resolution unusual. */
function allowResolutions() {
  const { packageMap, preserveSymlinks, require: conditions } = settings();
  if (!packageMap && !preserveSymlinks) prepared.conditionCount = conditions.length;
}

/** @type {(request: string, directory: string) => string | undefined} Not an answer that comes with a warning. */
function rememberRequire(request, directory) {
  const { paths, required } = rememberFolder(directory);
  const isPath = request[0] === '/' || isRelative(request);
  const folders = request[0] === '/' ? [] : isPath ? [directory] : paths;
  const conditions = settings().require;
  const found =
    (!isPath && native.findInOwnPackage(request, `${directory}/index.js`, conditions, false, false)) ||
    native.findPath(request, folders, USUAL_EXTENSIONS, conditions, false, false);
  return typeof found === 'string' ? required.set(request, found).get(request) : undefined;
}

/** @type {(specifier: string, parentUrl: string) => string | undefined} */
function rememberImport(specifier, parentUrl) {
  const found = native.resolveImport(specifier, parentUrl, settings().import, false, false);
  if (typeof found !== 'string') return undefined;
  prepared.imports.set(parentUrl, (prepared.imports.get(parentUrl) ?? new Map()).set(specifier, found));
  return found;
}

/** @type {(filename: string) => string} */
function rememberSource(filename) {
  prepared.sources.set(filename, /** @type {string} */ (native.readSource(filename)));
  rememberFolder(directoryOf(filename));
  // Asking again compiles the code that a launch asks with.
  return readSource(filename);
}

/** @type {(filename: string, mayBeModule: boolean) => boolean} False if the file is an ES module. */
function rememberWrapper(filename, mayBeModule) {
  const { compile } = commonjs;
  const source = rememberSource(filename);
  const wrapper = compile(source, filename, mayBeModule);
  wrappers.set(filename, { source, wrapper });
  if (!replaced.has('compile')) {
    replaced.add('compile');
    commonjs.compile = (
      /** @type {string} */ text,
      /** @type {string} */ name,
      /** @type {boolean} */ mayBe,
      /** @type {boolean} */ stepped,
    ) => {
      const known = wrappers.get(name);
      // The same string object, so comparing does not decompress it.
      const fits = known !== undefined && known.source === text && !stepped && (mayBe || known.wrapper !== undefined);
      return fits ? known.wrapper : compile(text, name, mayBe, stepped);
    };
  }
  return commonjs.compile(source, filename, mayBeModule) !== undefined;
}

/** @param {string} filename */
function rememberJson(filename) {
  const json = require('internal/modules/json');
  const source = rememberSource(filename);
  json.ready.set(filename, { source, value: json.parse(source, filename) });
}

module.exports = {
  allowResolutions,
  forgetWrappers: () => wrappers.clear(),
  rememberAnswer,
  rememberImport,
  rememberJson,
  rememberRequire,
  rememberSource,
  rememberWrapper,
};
