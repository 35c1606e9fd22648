'use strict';
// Lists the names that a runtime's built-in modules and globals offer.
// To record the reference: node tests/stdlib/exports/names.js > tests/stdlib/exports/node26.json

const { builtinModules } = require('node:module');

const ROOTS = new Set([null, Object.prototype, Function.prototype]);
const FUNCTION_PARTS = new Set(['length', 'name', 'arguments', 'caller', 'constructor', 'super_', 'withoutStackTrace']);
const SYMBOLS = ['iterator', 'asyncIterator', 'dispose', 'asyncDispose', 'toPrimitive'];
const MAX_DEPTH = 3;

/** Their contents describe one launch, one build or the inside of Node, not the API. */
const DATA =
  /^(process\.(env|argv|execArgv|config|versions|std\w+|mainModule|moduleLoadList)|.*\.(asyncWrapProviders|globalAgent|\w+ableState)|module\.prototype\.require|globalThis\.sessionStorage)$/;

const isObject = (value) => Object(value) === value;

/** The property's value. A getter of a prototype needs an instance, so it is not called. */
function read(holder, name, path) {
  const key = name.startsWith('@@') ? Symbol[name.slice(2)] : name;
  if (!(key in holder)) return undefined;
  try {
    return { value: path.endsWith('.prototype') ? Object.getOwnPropertyDescriptor(holder, key)?.value : holder[key] };
  } catch {
    return {};
  }
}

/** Public names, with those inherited from a prototype that is not listed by itself. */
function publicNames(holder, listed) {
  const names = new Set();
  for (let link = holder; !ROOTS.has(link) && (link === holder || !listed.has(link)); ) {
    for (const name of Object.getOwnPropertyNames(link)) {
      const isBoilerplate = name === 'constructor' || (typeof link === 'function' && FUNCTION_PARTS.has(name));
      if (!isBoilerplate && !/^_|[ .]/.test(name)) names.add(name);
    }
    for (const name of SYMBOLS) if (Object.hasOwn(link, Symbol[name])) names.add(`@@${name}`);
    link = Object.getPrototypeOf(link);
  }
  return [...names].sort();
}

const isClass = ({ prototype }, listed) =>
  isObject(prototype) && Object.hasOwn(prototype, 'constructor') && publicNames(prototype, listed).length > 0;

/** The object at a path such as "fs/promises.open" or "globalThis.URL.prototype", or undefined. */
function objectAt(path) {
  const [root, ...steps] = path.split('.');
  let value = root === 'globalThis' ? globalThis : process.getBuiltinModule(`node:${root}`);
  for (const step of steps) value = isObject(value) ? read(value, step, '')?.value : undefined;
  return isObject(value) ? value : undefined;
}

/** Each object's names, by the shortest path to it. */
function listNames() {
  const modules = builtinModules.map((id) => id.replace('node:', '')).filter((id) => !/^_|^sys$/.test(id));
  process.removeAllListeners('warning');
  const listed = new Set();
  const result = {};
  let level = [...modules, 'globalThis'].map((path) => [path, objectAt(path)]);
  for (let depth = 0; depth <= MAX_DEPTH; depth++) {
    level = level.filter(([, object]) => !listed.has(object) && listed.add(object));
    level = level.flatMap(([path, object]) => {
      const names = publicNames(object, listed).filter((name) => name !== 'prototype' || isClass(object, listed));
      if (names.length > 0 || depth === 0) result[path] = names.join(' ');
      return names
        .map((name) => [`${path}.${name}`, read(object, name, path)?.value])
        .filter(([inner, value]) => isObject(value) && !Array.isArray(value) && !DATA.test(inner));
    });
  }
  return Object.fromEntries(Object.entries(result).sort());
}

if (require.main === module) console.log(JSON.stringify(listNames(), null, 2));

module.exports = { objectAt, read };
