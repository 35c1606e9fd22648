'use strict';
// The ES modules of one ShadowRealm. No hook sees them, and each realm has instances of its own.

const { codedError, ERR_FEATURE_UNAVAILABLE_ON_PLATFORM } = require('internal/errors');
const { ERR_UNKNOWN_BUILTIN_MODULE } = require('internal/modules/errors');
const { defaultLoad, defaultResolve, pathOf, textOf, workingDirectoryUrl } = require('internal/modules/esm/defaults');
const { keyOf } = require('internal/modules/esm/loader');
const { ModuleRecord, native, Status } = require('internal/modules/esm/record');

/** @import { Attributes } from 'internal/modules/types' */

class RealmRecord extends ModuleRecord {
  get isCollectable() {
    return true;
  }

  /** @param {Record<string, unknown>} meta */
  initializeMeta(meta) {
    meta.url = this.url;
  }
}

/** @type {(specifier: string, parentUrl: string) => string} As in Node, a realm has no built-in modules. */
function resolve(specifier, parentUrl) {
  const url = defaultResolve(specifier, parentUrl);
  if (!url.startsWith('node:')) return url;
  if (url === specifier) throw ERR_UNKNOWN_BUILTIN_MODULE(url);
  throw codedError('ERR_MODULE_NOT_FOUND', Error, `Cannot find package '${specifier}' imported from ${parentUrl}`);
}

/** @type {(url: string, attributes: Attributes) => string} */
function sourceOf(url, attributes) {
  const { format = 'module', source } = defaultLoad(url, attributes);
  if (format === 'module') return textOf(source);
  if (format === 'json') return `export default JSON.parse(${JSON.stringify(textOf(source))})`;
  if (format === 'module-typescript' || format === 'typescript')
    return require('internal/modules/typescript').stripModuleTypes(textOf(source), pathOf(url) ?? url, url);
  throw ERR_FEATURE_UNAVAILABLE_ON_PLATFORM(`Importing the ${format} module ${url} into a ShadowRealm`);
}

class RealmModules {
  #sandbox;
  /** @type {Map<string, RealmRecord>} */
  #records = new Map();

  /** @param {object} sandbox */
  constructor(sandbox) {
    this.#sandbox = sandbox;
  }

  /** @type {(specifier: string, parentUrl: string, attributes: Attributes) => RealmRecord} */
  #fetch(specifier, parentUrl, attributes) {
    const url = resolve(specifier, parentUrl);
    return this.#records.getOrInsertComputed(keyOf(url, attributes), () =>
      new RealmRecord(url).compile(sourceOf(url, attributes), { filename: url }, this.#sandbox),
    );
  }

  /** @type {(specifier: string, scriptName: unknown, attributes: Attributes) => Promise<object>} */
  async import(specifier, scriptName, attributes) {
    const isModule = this.#records.values().some(({ url }) => url === scriptName);
    const parentUrl = isModule ? `${scriptName}` : workingDirectoryUrl();
    // The importer runs to its end first.
    await undefined;
    const root = this.#fetch(specifier, parentUrl, attributes);
    /** @type {Set<InstanceType<typeof ModuleRecord>>} */
    const graph = new Set([root]);
    for (const record of graph) {
      /** @type {import('internal/modules/esm/types').ImportRequest[]} */
      const requests = native.requests(record);
      record.dependencies ??= requests.map((request) => this.#fetch(request.specifier, record.url, request.attributes));
      for (const dependency of record.dependencies) graph.add(dependency);
    }
    if (root.status === Status.UNLINKED) native.instantiate(root, this.#sandbox);
    await native.evaluate(root, this.#sandbox);
    return root.namespace;
  }
}

module.exports = { RealmModules };
