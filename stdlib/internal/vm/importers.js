'use strict';
// import() in code that node:vm compiled. V8 keeps a symbol with such code, and gives it back at each import().

const { defineErrors } = require('internal/errors/define');
const { validateFunction } = require('internal/validators');

/** @import { Importer } from 'internal/vm/types' */

const errors = defineErrors({
  ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING: [TypeError, 'A dynamic import callback was not specified.'],
  ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG: [
    TypeError,
    'A dynamic import callback was invoked without --experimental-vm-modules',
  ],
});

const USE_MAIN_CONTEXT_DEFAULT_LOADER = Symbol('vm_dynamic_import_main_context_default');
// Shared, so that V8 can reuse what it compiled from the same text.
const NO_CALLBACK = Symbol('no import callback');

/** By symbol, or by a context's sandbox. @type {WeakMap<WeakKey, { callback: Importer | undefined, referrer: object }>} */
const importers = new WeakMap();

/** By the sandbox of a ShadowRealm. @type {WeakMap<object, (specifier: string, scriptName: unknown, attributes: Record<string, string>) => Promise<object>>} */
const ownLoaders = new WeakMap();

/** @type {(callback: unknown) => symbol} Checks the importModuleDynamically option. */
function importerIdFor(callback) {
  if (callback === undefined) return NO_CALLBACK;
  if (callback === USE_MAIN_CONTEXT_DEFAULT_LOADER) return USE_MAIN_CONTEXT_DEFAULT_LOADER;
  validateFunction(callback, 'options.importModuleDynamically');
  return Symbol('importer');
}

/** @type {(id: WeakKey, callback: Importer | undefined, referrer: object) => void} The referrer lives as long as its code. */
function rememberImporter(id, callback, referrer) {
  if (id !== NO_CALLBACK && id !== USE_MAIN_CONTEXT_DEFAULT_LOADER) importers.set(id, { callback, referrer });
}

/** @type {(request: { specifier: string, scriptName: unknown, attributes: Record<string, string>, phase: string }, id: symbol | undefined, sandbox: object | undefined) => Promise<unknown>} */
async function importFromVm({ specifier, scriptName, attributes, phase }, id, sandbox) {
  const ownLoader = id === undefined && ownLoaders.get(/** @type {object} */ (sandbox));
  if (ownLoader) return ownLoader(specifier, scriptName, attributes);
  const { callback, referrer } = importers.get(/** @type {WeakKey} */ (id ?? sandbox)) ?? {};
  if (id === USE_MAIN_CONTEXT_DEFAULT_LOADER || callback === USE_MAIN_CONTEXT_DEFAULT_LOADER) {
    return require('internal/modules/esm/dynamic').importFromScript(specifier, scriptName, attributes, phase);
  }
  if (callback === undefined) throw errors.ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING();
  if (!require('internal/options').getOption('--experimental-vm-modules')) {
    throw errors.ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG();
  }
  const result = await /** @type {Function} */ (callback)(specifier, referrer, attributes, phase);
  return require('internal/vm/modules').importedFrom(result, phase);
}

module.exports = { importerIdFor, importFromVm, ownLoaders, rememberImporter, USE_MAIN_CONTEXT_DEFAULT_LOADER };
