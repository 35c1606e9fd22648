'use strict';
// CommonJS modules, JSON and text as ES modules.

const { exportsAtLoad, interruptedLoad, linkedModules, loadFile, Module } = require('internal/modules/cjs/loader');
const { pathOf } = require('internal/modules/esm/defaults');
const { exportNames } = require('internal/modules/esm/export_names');
const { entry } = require('internal/modules/esm/loader');
const { ModuleRecord, SyntheticRecord } = require('internal/modules/esm/record');
const json = require('internal/modules/json');
const { settings } = require('internal/modules/resolution');

/** @import { AnyRecord } from 'internal/modules/esm/types' */
/** @import { Parent } from 'internal/modules/types' */

class CommonJsRecord extends ModuleRecord {
  /** @type {true} */
  isCommonJs = true;
  /** @type {{ exported: unknown } | undefined} */
  #loaded;

  /**
   * @param {string} url
   * @param {string | undefined} source
   * @param {boolean} isCustom  Whether the source is other than the file's.
   * @param {boolean} requiresAsImport  Whether an asynchronous hook gave it.
   */
  constructor(url, source, isCustom, requiresAsImport) {
    super(url);
    this.requiresAsImport = requiresAsImport;
    this.filename = pathOf(url) ?? url;
    this.custom = isCustom && source !== undefined ? { url, format: 'commonjs', source } : undefined;
    this.names = exportNames(this.filename, source, this.custom !== undefined);
    this.declareExports(this.names);
    linkedModules.set(this.filename, Module._cache[this.filename]);
  }

  /** @type {(parent: Parent) => unknown} */
  #findExports(parent) {
    const linked = linkedModules.get(this.filename);
    linkedModules.delete(this.filename);
    const resume = interruptedLoad();
    if (resume !== undefined) return resume();
    // A module that is still running has no final exports, but reading them is no mistake here.
    const cached = linked?.loaded ? linked : Module._cache[this.filename];
    if (cached !== undefined) return exportsAtLoad.has(cached) ? exportsAtLoad.get(cached) : cached.exports;
    const isMain = this.url === entry.url;
    if (this.custom === undefined) return Module._load(this.filename, parent, isMain);
    if (!this.requiresAsImport) return loadFile(this.filename, parent, isMain, this.custom);
    return require('internal/modules/esm/hooked_commonjs').runHookedCommonJs(
      this.url,
      this.custom.source,
      parent,
      isMain,
    );
  }

  /** @type {(parent?: Parent) => unknown} The module's exports. It runs at the first call. */
  load(parent) {
    this.#loaded ??= { exported: this.#findExports(parent) };
    return this.#loaded.exported;
  }

  fillExports() {
    const exported = this.load();
    const wasModule = settings().compiled?.isCompiled(this.filename) && readExport(exported, '__esModule');
    for (let i = 0; i < this.names.length; i++) {
      const name = this.names[i];
      if (name === 'module.exports' || (name === 'default' && !wasModule)) this.setExport(name, exported);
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

/** @type {(url: string, source: string | undefined, isCustom?: boolean, requiresAsImport?: boolean) => AnyRecord} */
function commonJsRecord(url, source, isCustom = false, requiresAsImport = false) {
  return new CommonJsRecord(url, source, isCustom, requiresAsImport);
}

/** @type {(url: string, value: unknown) => AnyRecord} */
function valueRecord(url, value) {
  return new SyntheticRecord(url, ['default'], (record) => record.setExport('default', value));
}

/** @type {(url: string, source: string) => AnyRecord} require() of the same file gets the same value. */
function jsonRecord(url, source) {
  const filename = /[?#]/.test(url) ? undefined : pathOf(url);
  const cached = filename === undefined ? undefined : Module._cache[filename];
  const value = cached?.loaded ? cached.exports : json.parse(source, pathOf(url) ?? url);
  if (filename !== undefined && cached === undefined) {
    Module._cache[filename] = Object.assign(new Module(filename), { filename, exports: value, loaded: true });
  }
  return valueRecord(url, value);
}

module.exports = { commonJsRecord, jsonRecord, valueRecord };
