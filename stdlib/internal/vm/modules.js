'use strict';
// vm.Module, vm.SourceTextModule and vm.SyntheticModule.

const {
  codedError,
  defineErrors,
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_ARG_VALUE,
  ERR_INVALID_THIS,
} = require('internal/errors');
const { ModuleRecord, native, Status } = require('internal/modules/esm/record');
const { validateArray, validateFunction, validateObject, validateString } = require('internal/validators');
const { importerIdFor, rememberImporter } = require('internal/vm/importers');
const { compileOptions, runOptions, validateContext } = require('internal/vm/options');

/** @import { ImportRequest } from 'internal/modules/esm/types' */
/** @import { ModuleOptions } from 'internal/vm/types' */

const errors = defineErrors({
  ERR_MODULE_LINK_MISMATCH: [TypeError, (reason) => reason],
  ERR_VM_MODULE_ALREADY_LINKED: [Error, 'Module has already been linked'],
  ERR_VM_MODULE_CANNOT_CREATE_CACHED_DATA: [
    Error,
    'Cached data cannot be created for a module which has been evaluated',
  ],
  ERR_VM_MODULE_DIFFERENT_CONTEXT: [Error, 'Linked modules must use the same context'],
  ERR_VM_MODULE_LINK_FAILURE: [Error, (specifier, problem) => `request for '${specifier}' ${problem}`],
  ERR_VM_MODULE_NOT_MODULE: [Error, 'Provided module is not an instance of Module'],
  ERR_VM_MODULE_STATUS: [Error, (rule) => `Module status ${rule}`],
});

const STATUS_NAMES = ['unlinked', 'linking', 'linked', 'evaluating', 'evaluated', 'errored'];

/** How many modules of each context have been given a default name. @type {WeakMap<object, number>} */
const unnamedCounts = new WeakMap();
/** @type {WeakMap<object, VmRecord>} */
const records = new WeakMap();

class VmRecord extends ModuleRecord {
  /** @type {readonly import('../modules/esm/record').Request[]} */
  requests = [];
  /** What Module.link() is doing, which V8 does not know of. @type {Promise<void> | undefined} */
  linking = undefined;
  /** @type {{ error: unknown } | undefined} */
  failure = undefined;
  /** Sets import.meta, or a synthetic module's exports. @type {Function | undefined} */
  callback = undefined;

  /**
   * @param {Module} owner
   * @param {ModuleOptions} options
   */
  constructor(owner, options) {
    validateObject(options, 'options');
    const { context, identifier } = options;
    if (context !== undefined) {
      validateObject(context, 'context');
      validateContext(context, 'options.context');
    }
    if (identifier !== undefined) validateString(identifier, 'options.identifier');
    const count = unnamedCounts.get(context ?? globalThis) ?? 0;
    if (identifier === undefined) unnamedCounts.set(context ?? globalThis, count + 1);
    super(identifier ?? `vm:module(${count})`);
    this.owner = owner;
    this.context = context;
    records.set(owner, this);
  }

  get isCollectable() {
    return true;
  }

  /** @param {object} meta */
  initializeMeta(meta) {
    this.callback?.(meta, this.owner);
  }

  fillExports() {
    this.callback?.call(this.owner);
  }

  /** @param {number} index */
  dependencyAt(index) {
    if (this.dependencies !== undefined) return this.dependencies[index];
    throw errors.ERR_VM_MODULE_LINK_FAILURE(
      this.requests[index].specifier,
      `can not be resolved on module '${this.url}' that is not linked`,
    );
  }

  /** @type {(candidate: unknown) => VmRecord} */
  acceptDependency(candidate) {
    const record = records.get(/** @type {object} */ (candidate));
    if (record === undefined) throw errors.ERR_VM_MODULE_NOT_MODULE();
    if (record.context !== this.context) throw errors.ERR_VM_MODULE_DIFFERENT_CONTEXT();
    return record;
  }

  /** @type {(linker: Function) => Promise<void>} */
  async askLinker(linker) {
    const found = this.requests.map(async ({ specifier, attributes }) => {
      const record = this.acceptDependency(await linker(specifier, this.owner, { attributes, assert: attributes }));
      if (record.owner.status !== 'errored') return record;
      const error = errors.ERR_VM_MODULE_LINK_FAILURE(specifier, 'resolved to an errored module');
      throw Object.assign(error, { cause: record.owner.error });
    });
    try {
      this.dependencies = await Promise.all(found);
    } catch (error) {
      this.failure = { error };
      throw error;
    }
  }

  /** @type {(linker: Function, seen: Set<unknown>) => Promise<void>} */
  async linkGraph(linker, seen) {
    if (seen.has(this) || this.status !== Status.UNLINKED) return;
    seen.add(this);
    if (this.dependencies === undefined) await (this.linking ??= this.askLinker(linker));
    await Promise.all(
      (this.dependencies ?? []).map((record) => /** @type {VmRecord} */ (record).linkGraph(linker, seen)),
    );
  }
}

/** @type {(owner: unknown) => VmRecord} */
function recordOf(owner) {
  const record = records.get(/** @type {object} */ (owner));
  if (record === undefined) throw ERR_INVALID_THIS('Module');
  return record;
}

class Module {
  constructor() {
    if (new.target === Module) throw new TypeError('Module is not a constructor');
  }

  get identifier() {
    return recordOf(this).url;
  }

  get context() {
    return recordOf(this).context;
  }

  get namespace() {
    const record = recordOf(this);
    if (record.status < Status.LINKED) throw errors.ERR_VM_MODULE_STATUS('must not be unlinked or linking');
    return record.namespace;
  }

  /** @returns {string} */
  get status() {
    const { failure, linking, status } = recordOf(this);
    if (failure !== undefined) return 'errored';
    return status === Status.UNLINKED && linking !== undefined ? 'linking' : STATUS_NAMES[status];
  }

  /** @returns {unknown} */
  get error() {
    const record = recordOf(this);
    if (this.status !== 'errored') throw errors.ERR_VM_MODULE_STATUS('must be errored');
    return record.failure === undefined ? native.error(record) : record.failure.error;
  }

  /** @param {Function} linker */
  async link(linker) {
    const record = recordOf(this);
    validateFunction(linker, 'linker');
    if (this instanceof SyntheticModule) return;
    if (this.status === 'linked') throw errors.ERR_VM_MODULE_ALREADY_LINKED();
    if (this.status !== 'unlinked') throw errors.ERR_VM_MODULE_STATUS('must be unlinked');
    try {
      await record.linkGraph(linker, new Set());
    } catch (error) {
      record.failure = { error };
      throw error;
    }
    record.linking = undefined;
    if (record.status === Status.UNLINKED) native.instantiate(record, record.context);
  }

  /** @type {(options?: object) => Promise<void>} */
  evaluate(options) {
    try {
      const record = recordOf(this);
      const [timeout, breakOnSigint] = runOptions(options);
      if (record.status < Status.LINKED || record.status === Status.EVALUATING) {
        throw errors.ERR_VM_MODULE_STATUS('must be one of linked, evaluated, or errored');
      }
      return native.evaluate(record, record.context, timeout, breakOnSigint);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** @type {(depth: number, options: object, inspect: Function) => unknown} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    const { url: identifier, context } = recordOf(this);
    if (depth < 0) return `[${this.constructor.name}]`;
    return `${this.constructor.name} ${inspect({ status: this.status, identifier, context }, options)}`;
  }
}

class SourceTextModule extends Module {
  /** @type {readonly string[] | undefined} */
  #specifiers;

  /**
   * @param {string} sourceText
   * @param {ModuleOptions} [options]
   */
  constructor(sourceText, options = {}) {
    validateString(sourceText, 'sourceText');
    super();
    const record = new VmRecord(this, options);
    const { importModuleDynamically, initializeImportMeta } = options;
    if (initializeImportMeta !== undefined) validateFunction(initializeImportMeta, 'options.initializeImportMeta');
    // Always its own symbol: through it the module's code keeps the record alive.
    const importerId = Symbol(importerIdFor(importModuleDynamically).description);
    record.callback = initializeImportMeta;
    record.compile(sourceText, { ...compileOptions(options, record.url), importerId }, record.context);
    rememberImporter(importerId, importModuleDynamically, this);
    record.requests = Object.freeze(
      native
        .requests(record)
        .map((/** @type {ImportRequest} */ request) =>
          Object.freeze({ __proto__: null, ...request, attributes: Object.freeze(request.attributes) }),
        ),
    );
  }

  get moduleRequests() {
    return recordOf(this).requests;
  }

  get dependencySpecifiers() {
    const { requests } = recordOf(this);
    this.#specifiers ??= Object.freeze(requests.map((request) => request.specifier));
    return this.#specifiers;
  }

  /** @param {Module[]} modules */
  linkRequests(modules) {
    const record = recordOf(this);
    if (this.status !== 'unlinked') throw errors.ERR_VM_MODULE_STATUS('must be unlinked');
    validateArray(modules, 'modules');
    const dependencies = modules.map((candidate) => record.acceptDependency(candidate));
    if (dependencies.length !== record.requests.length) {
      throw errors.ERR_MODULE_LINK_MISMATCH('Modules to be linked mismatch the number of module requests');
    }
    /** @type {Map<string, VmRecord>} */
    const byRequest = new Map();
    for (const [index, { specifier, attributes }] of record.requests.entries()) {
      const key = JSON.stringify([specifier, attributes]);
      if (byRequest.getOrInsert(key, dependencies[index]) === dependencies[index]) continue;
      throw errors.ERR_MODULE_LINK_MISMATCH(`The requests for '${specifier}' must be linked to the same module`);
    }
    record.dependencies = dependencies;
  }

  instantiate() {
    const record = recordOf(this);
    if (this.status !== 'unlinked') throw errors.ERR_VM_MODULE_STATUS('must be unlinked');
    if (record.dependencies === undefined && record.requests.length === 0) {
      throw codedError('ERR_VM_MODULE_LINK_FAILURE', Error, 'module is not linked');
    }
    native.instantiate(record, record.context);
  }

  /** @returns {boolean} */
  hasAsyncGraph() {
    if (recordOf(this).status < Status.LINKED) throw errors.ERR_VM_MODULE_STATUS('must be instantiated');
    return native.isGraphAsync(recordOf(this));
  }

  /** @returns {boolean} */
  hasTopLevelAwait() {
    return native.hasTopLevelAwait(recordOf(this));
  }

  /** @returns {Uint8Array} */
  createCachedData() {
    if (recordOf(this).status > Status.LINKED) throw errors.ERR_VM_MODULE_CANNOT_CREATE_CACHED_DATA();
    return native.createCachedData(recordOf(this));
  }
}

class SyntheticModule extends Module {
  /**
   * @param {string[]} exportNames
   * @param {Function} evaluateCallback
   * @param {object} [options]
   */
  constructor(exportNames, evaluateCallback, options = {}) {
    if (!Array.isArray(exportNames) || exportNames.some((name) => typeof name !== 'string')) {
      throw ERR_INVALID_ARG_TYPE('exportNames', 'Array of unique strings', exportNames);
    }
    const unseen = new Set(exportNames);
    const repeated = exportNames.find((name) => !unseen.delete(name));
    if (repeated !== undefined) throw ERR_INVALID_ARG_VALUE(`exportNames.${repeated}`, repeated, 'is duplicated');
    validateFunction(evaluateCallback, 'evaluateCallback');
    super();
    const record = new VmRecord(this, options).declareExports(exportNames);
    record.callback = evaluateCallback;
    native.instantiate(record, record.context);
  }

  /** @type {(name: string, value: unknown) => void} */
  setExport(name, value) {
    const record = recordOf(this);
    validateString(name, 'name');
    record.setExport(name, value);
  }
}

/** @type {(result: Module, phase: string) => object | undefined} What import() gives for the result of an importModuleDynamically callback. */
function importedFrom(result, phase) {
  if (require('util/types').isModuleNamespaceObject(result)) return result;
  if (!records.has(result)) throw errors.ERR_VM_MODULE_NOT_MODULE();
  if (phase === 'source') return records.get(result)?.moduleSource();
  if (result.status === 'errored') throw result.error;
  return result.namespace;
}

module.exports = { importedFrom, Module, SourceTextModule, SyntheticModule };
