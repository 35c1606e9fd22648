'use strict';
// CommonJS modules and JSON files as ES modules.

const { exportsAtLoad, loadFile, Module, parseJson, standInModule } = require('internal/modules/cjs/loader');
const { pathOf } = require('internal/modules/esm/defaults');
const { entry } = require('internal/modules/esm/loader');
const { ModuleRecord, SyntheticRecord } = require('internal/modules/esm/record');
const { directoryOf, extensionOf, readSource } = require('internal/modules/resolution');

/** @type {(request: string, filename: string) => string | undefined} */
function findReexported(request, filename) {
  try {
    const found = Module._resolveFilename(request, standInModule(filename, filename, directoryOf(filename)));
    const extension = extensionOf(found);
    return found[0] === '/' && (extension === '.js' || !Module._extensions[extension]) ? found : undefined;
  } catch {
    return undefined; // The module may never make that call.
  }
}

/** @type {(source: string) => { exports: string[], reexports: string[] }} */
function scanExports(source) {
  try {
    return require('vendor/cjs-module-lexer/lexer.js').parse(source);
  } catch {
    return { exports: [], reexports: [] }; // Compiling it reports the syntax error.
  }
}

/** @type {(filename: string, source: string | undefined) => Set<string>} The names that the text shows it to export. */
function exportNames(filename, source) {
  const names = new Set(['default', 'module.exports']);
  const files = new Set([filename]);
  for (const file of files) {
    const scanned = scanExports((file === filename ? source : undefined) ?? readSource(file));
    for (const name of scanned.exports) names.add(name);
    for (const request of scanned.reexports) files.add(findReexported(request, file) ?? file);
  }
  return names;
}

class CommonJsRecord extends ModuleRecord {
  isCommonJs = true;

  /**
   * @param {string} url
   * @param {string | undefined} source
   * @param {boolean} isCustom  Whether the source is other than the file's.
   */
  constructor(url, source, isCustom) {
    super(url);
    this.filename = pathOf(url) ?? url;
    this.custom = isCustom && source !== undefined ? { url, format: 'commonjs', source } : undefined;
    this.names = [...exportNames(this.filename, source)];
    this.declareExports(this.names);
  }

  fillExports() {
    const isMain = this.url === entry.url;
    // A module that is still running has no final exports, but reading them is no mistake here.
    const cached = Module._cache[this.filename];
    let exported = exportsAtLoad.has(cached) ? exportsAtLoad.get(cached) : cached?.exports;
    if (cached === undefined) {
      exported = this.custom
        ? loadFile(this.filename, undefined, isMain, this.custom)
        : Module._load(this.filename, undefined, isMain);
    }
    for (const name of this.names) {
      if (name === 'default' || name === 'module.exports') this.setExport(name, exported);
      else this.setExport(name, readExport(exported, name));
    }
  }
}

/** @type {(exported: any, name: string) => unknown} */
function readExport(exported, name) {
  try {
    return Object.hasOwn(exported, name) ? exported[name] : undefined;
  } catch {
    return undefined; // A getter that throws must not fail an import that does not use it.
  }
}

/** @type {(url: string, source: string | undefined, isCustom: boolean) => ModuleRecord} */
function commonJsRecord(url, source, isCustom) {
  return new CommonJsRecord(url, source, isCustom);
}

/** @type {(url: string, source: string) => ModuleRecord} require() of the same file gets the same value. */
function jsonRecord(url, source) {
  const filename = /[?#]/.test(url) ? undefined : pathOf(url);
  const cached = filename === undefined ? undefined : Module._cache[filename];
  const value = cached?.loaded ? cached.exports : parseJson(source, pathOf(url) ?? url);
  if (filename !== undefined && cached === undefined) {
    Module._cache[filename] = Object.assign(new Module(filename), { filename, exports: value, loaded: true });
  }
  return new SyntheticRecord(url, ['default'], (record) => record.setExport('default', value));
}

module.exports = { commonJsRecord, jsonRecord };
