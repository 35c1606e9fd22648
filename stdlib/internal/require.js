'use strict';
// The first code to run: makes the stdlib's require() and binding(), then bootstraps.

const { compile, has, loadBinding } =
  /** @type {{ compile(id: string): Function | undefined, has(id: string): boolean, loadBinding(name: string): object }} */ (
    exports
  );

/** @type {Map<string, { exports: any }>} */
const modules = new Map();
/** @type {Map<string, object>} */
const bindings = new Map();
/** @type {Map<string, object>} What third-party code is given in place of a module, by the module's id. */
const substitutes = new Map();
const theProcess = Reflect.construct(function process() {}, []);
/** Each module gets this as `Promise`, because programs replace the global with a library's. */
const EnginePromise = globalThis.Promise;

const EngineObject = globalThis.Object;
const { create, defineProperties, defineProperty, prototype: root } = EngineObject;

const areFieldsInherited = () =>
  'value' in root ||
  'get' in root ||
  'set' in root ||
  'writable' in root ||
  'enumerable' in root ||
  'configurable' in root;

/** @param {PropertyDescriptor} descriptor */
const ownFields = (descriptor) => (areFieldsInherited() ? { __proto__: null, ...descriptor } : descriptor);

/** @type {(descriptors: PropertyDescriptorMap | undefined) => PropertyDescriptorMap} Undefined stays so. */
function eachWithOwnFields(descriptors) {
  if (descriptors === undefined || !areFieldsInherited()) return /** @type {PropertyDescriptorMap} */ (descriptors);
  const copy = /** @type {PropertyDescriptorMap} */ (/** @type {object} */ ({ __proto__: null, ...descriptors }));
  for (const key of Reflect.ownKeys(copy)) copy[key] = ownFields(copy[key]);
  return copy;
}

/**
 * The stdlib's `Object`. Most properties are defined after the program has started, and a `get` or `value` that it
 * has added to Object.prototype must not become part of each descriptor.
 * @param {unknown} value
 */
function StdlibObject(value) {
  return EngineObject(value);
}
EngineObject.assign(EngineObject.setPrototypeOf(StdlibObject, EngineObject), {
  prototype: root,
  /** @type {typeof create} */
  create: (prototype, /** @type {PropertyDescriptorMap | undefined} */ descriptors = undefined) =>
    create(prototype, eachWithOwnFields(descriptors)),
  /** @type {typeof defineProperties} */
  defineProperties: (target, descriptors) => defineProperties(target, eachWithOwnFields(descriptors)),
  /** @type {typeof defineProperty} */
  defineProperty: (target, key, descriptor) => defineProperty(target, key, ownFields(descriptor)),
});

/** @param {string} name */
function getBinding(name) {
  if (!bindings.has(name)) bindings.set(name, loader.loadBinding(name));
  return bindings.get(name);
}

/** An object, so that a rehearsal can watch it. */
const loader = {
  /** @param {string} id */
  load(id) {
    const wrapper = compile(id);
    if (wrapper === undefined) throw new Error(`No such built-in module: node:${id}`);
    const module = { exports: {} };
    modules.set(id, module);
    const requireHere = id.startsWith('vendor/')
      ? (/** @type {string} */ request) => requireVendored(request, id)
      : requireStdlib;
    try {
      wrapper.call(
        module.exports,
        module.exports,
        requireHere,
        module,
        getBinding,
        theProcess,
        EnginePromise,
        StdlibObject,
      );
    } catch (error) {
      modules.delete(id);
      throw error;
    }
    return module;
  },
  loadBinding,
  forget: (/** @type {string} */ id) => modules.delete(id),
  loadedBinding: bindings.get.bind(bindings),
  loadedIds: modules.keys.bind(modules),
};

/** @param {string} id */
function requireStdlib(id) {
  return (modules.get(id) ?? loader.load(id)).exports;
}

/**
 * Third-party code names its own files, Node's modules, and other packages of vendor.json.
 * @param {string} request
 * @param {string} parent
 */
function resolveVendored(request, parent) {
  if (request[0] !== '.') {
    const files = requireStdlib('internal/vendor')[request];
    return files ? `vendor/${request}/${files[0]}` : request.replace(/^node:/, '');
  }
  const id = requireStdlib('path').join(parent, '..', request);
  return [id, `${id}.js`, `${id}/index.js`].find((candidate) => has(candidate)) ?? id;
}

/** @type {(request: string, parent: string) => unknown} */
function requireVendored(request, parent) {
  const id = resolveVendored(request, parent);
  return substitutes.get(id) ?? requireStdlib(id);
}

requireStdlib.substitutes = substitutes;
requireStdlib.loader = loader;
requireStdlib('internal/bootstrap');
