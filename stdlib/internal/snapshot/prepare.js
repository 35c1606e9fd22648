'use strict';
// Build time only: readies what a launch will load, without running any of the app's code.

/** @import { AnyRecord } from 'internal/modules/esm/types' */

const resolver = binding('resolver');
const { parse, stringify } = JSON;

const remembered = () => require('internal/snapshot/remembered');
const esm = () => require('internal/modules/esm/loader');

/** @type {AnyRecord | undefined} */
let entryRecord;

/** A module that fails here fails at launch, in its turn. @param {() => void} prepare */
function attempt(prepare) {
  try {
    prepare();
  } catch {
    // Nothing is remembered for it.
  }
}

/** Gives effect to the packed options that the app's code could notice while it is evaluated. */
function applyOptions() {
  const { getOption, hasOptions } = require('internal/options');
  if (hasOptions()) require('internal/process/apply_options').applyOptionsAhead();
  if (getOption('--classic')) require('classic/index').install();
}

/** Loads the graph of an entry that is an ES module. Node does that before it runs any code. @param {string} entry */
function linkEntry(entry) {
  const format = require('internal/modules/resolution').declaredFormat(entry);
  attempt(() => {
    const isModule = format
      ? format === 'module'
      : !binding('commonjs').compile(resolver.readSource(entry), entry, true);
    if (!isModule) return;
    const { entry: main, fetchRecord, link, NO_ATTRIBUTES } = esm();
    main.url = resolver.pathToUrl(entry);
    entryRecord = link(fetchRecord({ url: /** @type {string} */ (main.url) }, NO_ATTRIBUTES));
  });
  return entryRecord !== undefined;
}

/** @param {string} url */
function precompileModule(url) {
  esm().precompileModule(url, remembered().rememberSource(resolver.urlToPath(url)));
}

/**
 * By the kind of a note, given its details.
 * @type {{
 *   answer(name: string, args: unknown[]): unknown,
 *   commonjs(filename: string, mayBeModule: boolean): unknown,
 *   exports(filename: string): unknown,
 *   import(specifier: string, parentUrl: string): unknown,
 *   require(request: string, directory: string): unknown,
 *   json(filename: string): unknown,
 *   module(url: string): unknown,
 * }}
 */
const PREPARE = {
  answer: (name, args) => remembered().rememberAnswer(name, args),
  commonjs: (filename, mayBeModule) => remembered().rememberWrapper(filename, mayBeModule),
  exports: (filename) => require('internal/modules/esm/export_names').scanner.scanFile(filename),
  import: (specifier, parentUrl) => remembered().rememberImport(specifier, parentUrl),
  require: (request, directory) => remembered().rememberRequire(request, directory),
  json: (filename) => remembered().rememberJson(filename),
  module: precompileModule,
};

/** @type {(name: string) => string} The note that a rehearsal would have made on loading it. */
function noteOfScript(name) {
  if (name.startsWith('node:')) return stringify(['stdlib', name.slice('node:'.length)]);
  return stringify(name.startsWith('file:') ? ['module', name] : ['commonjs', name, true]);
}

/** @type {(notes: string[]) => Array<[kind: string, subject: string, ...details: unknown[]]>} Each once, in the order of their first. */
const readNotes = (notes) => [...new Set(notes)].map((note) => parse(note));

/** @param {string[]} notes */
const countLoads = (notes) => readNotes(notes).filter(([kind]) => kind === 'load' || kind === 'evaluate').length;

/** @param {string[]} notes */
function initializeNoted(notes) {
  for (const [kind, id] of readNotes(notes)) {
    if (kind === 'stdlib') require(id);
    if (kind === 'binding') binding(/** @type {keyof Bindings} */ (id));
  }
}

/** @param {string[]} notes */
function compileNoted(notes) {
  const read = readNotes(notes);
  if (read.some(([kind]) => kind === 'import' || kind === 'require')) remembered().allowResolutions();
  for (const [kind, ...details] of read) {
    if (kind in PREPARE) attempt(() => /** @type {Record<string, Function>} */ (PREPARE)[kind](...details));
  }
}

/**
 * @param {string[]} builtins
 * @param {string[]} filenames
 */
function prepareListed(builtins, filenames) {
  for (const id of builtins) attempt(() => require(id));
  if (entryRecord !== undefined) return;
  for (const filename of filenames.filter((name) => /\.c?[jt]s$/.test(name))) {
    attempt(() => remembered().rememberWrapper(filename, true));
  }
}

/** For the stdlib's own snapshot: what nearly every script loads. */
function prepareForScripts() {
  for (const id of ['internal/process/arguments', 'internal/process/directory', 'internal/util/format']) require(id);
}

/** Lets the collector take the modules that only the build uses. */
function leave() {
  for (const name of [
    'prepare',
    'evaluate',
    'arguments',
    'unknowns',
    'redoable',
    'out_of_order',
    'plan_required',
    'plan_imported',
    'steps',
  ])
    require.loader.forget(`internal/snapshot/${name}`);
}

module.exports = {
  applyOptions,
  compileNoted,
  countLoads,
  initializeNoted,
  leave,
  linkEntry,
  linkedEntry: () => entryRecord,
  noteOfScript,
  prepareForScripts,
  prepareListed,
  readNotes,
};
