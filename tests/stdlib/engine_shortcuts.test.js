// The engine's patches 25 and 26 are shortcuts for servers. They must give what the long way gives.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const v8 = require('node:v8');
const vm = require('node:vm');

v8.setFlagsFromString('--expose-gc');
const collectGarbage = vm.runInNewContext('gc');

test('an object keeps its properties under a new prototype, as the kinds of their values change', () => {
  function Message(first, second) {
    this.first = first;
    this.second = second;
  }
  const prototypes = [{ app: 0 }, { app: 1 }, Message.prototype, null];
  const values = [1, 2.5, 'text', { a: 1 }, [1], null, 2 ** 31];
  const touches = [
    () => {},
    (message) => Object.assign(message, { first: message.second, third: 0.5 }),
    (message) => Object.assign(message, { 0: 'element' }),
    (message) => Object.defineProperty(message, 'third', { get: () => 3, enumerable: true }),
    (message) => delete message.first,
  ];
  const made = [];
  for (const value of values) {
    for (const touch of touches) {
      for (let i = 0; i < 400; i++) {
        const message = new Message(i, value);
        touch(message);
        const [entries, prototype] = [Object.entries(message), prototypes[i % prototypes.length]];
        made.push({ message: Object.setPrototypeOf(message, prototype), entries, prototype });
      }
    }
  }
  for (const { message, entries, prototype } of made) {
    assert.equal(Object.getPrototypeOf(message), prototype);
    assert.deepEqual(Object.entries(message), entries);
  }
});

test('optimised code sees a new prototype', () => {
  const [before, after] = [{ name: 'before' }, { name: 'after' }];
  const make = () => Object.assign(Object.create(before), { id: 1 });
  const nameOf = (object) => object.name;
  for (let round = 0; round < 3; round++) {
    const object = make();
    for (let i = 0; i < 100_000; i++) nameOf(object);
    assert.equal(nameOf(Object.setPrototypeOf(object, after)), 'after');
  }
});

test('keys in lower case stay right while they are collected and others take their place', () => {
  const lowered = (text) => text.replace(/[A-ZÀ-Þ]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 32));
  for (let round = 0; round < 8; round++) {
    const names = Array.from(
      { length: 300 },
      (_, i) => `${['X-Name', 'x-name', 'Ä', 'Y'.repeat(40)][i % 4]}-${round}-${i}`,
    );
    const known = Object.fromEntries(names.filter((_, i) => i % 3 > 0).map((name) => [lowered(name), name]));
    for (const key of Object.keys(Object.fromEntries([...names, '17'].map((name) => [name])))) {
      for (let sight = 0; sight < 4; sight++) assert.equal(key.toLowerCase(), lowered(key));
    }
    for (const name of Object.values(known)) assert.equal(known[name.toLowerCase()], name);
    collectGarbage();
  }
});
