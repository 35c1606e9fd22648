'use strict';
// For startup_order.py: the parts of the language that most programs use as they start, and that call into V8's C++.

// An effect, so that the rest runs at launch.
console.log('built-ins');

class Registry {
  #entries = new Map();
  static #count = 0;
  #label(name) {
    return `${name.toUpperCase()}-${Registry.#count++}`;
  }
  add(name, value) {
    this.#entries.set(this.#label(name), value);
  }
  get names() {
    return [...this.#entries.keys()];
  }
  drain() {
    for (const name of this.names) this.#entries.delete(name);
  }
}

function objects(index) {
  const object = { index, [`key${index}`]: 0.5 * index, [index * 1000]: 'sparse', list: [1, 'two', { three: null }] };
  Object.defineProperty(object, 'twice', { get: () => 2 * index, configurable: true, enumerable: true });
  Object.defineProperty(object, 'twice', { set() {} });
  const copy = Object.assign(Object.create(Registry.prototype), { ...object });
  delete copy.index;
  delete copy[index * 1000];
  Object.setPrototypeOf(copy, null);
  Object.getOwnPropertyNames(Object.freeze(copy));
  Object.getOwnPropertyDescriptors(object);
  Reflect.ownKeys(new Proxy(object, {}));
  return JSON.parse(JSON.stringify(Object.fromEntries(Object.entries(object)), null, index % 2 ? 2 : undefined));
}

function arrays(index) {
  for (const first of [index, index + 0.5, String(index), undefined]) {
    const list = [first].concat([first, 2], new Array(3).fill(first));
    list.unshift(list.pop(), list.shift());
    list.splice(1, 2, first);
    list.length = 4;
    Array.from(new Set(list.slice(1).sort().reverse()))
      .flat()
      .includes(first);
    list.indexOf(first);
    list.join();
  }
}

function texts(index) {
  const text = ` Item ${index}: ${(index / 7).toFixed(2)} café, 0x${index.toString(16)}\n`.repeat(3).trim();
  const word = new RegExp(`(?<word>[a-z]+)\\s+(\\d{1,${index + 1}})\\b|^[^:]*$`, 'gim');
  text.replace(word, '$2 $<word>').replace(word, (found) => found.toLowerCase());
  text.split(/[\s,]+/).map((part) => Number.parseInt(part, 16) + Number.parseFloat(part) + Number(part));
  text.replaceAll(' ', '_').split('_').join('/').padEnd(200).lastIndexOf('/');
  return [...decodeURIComponent(encodeURIComponent(text)).matchAll(word)];
}

async function main() {
  const registry = new Registry();
  const seen = new Set();
  for (let index = 0; index < 40; index++) {
    registry.add('item', objects.bind(null, index)());
    arrays(index);
    seen.add(texts(index));
    await new Function('value', `return value + ${index}`)(1);
    await new Promise(queueMicrotask);
  }
  registry.drain();
  return new TypeError('example', { cause: seen }).stack;
}

main();
