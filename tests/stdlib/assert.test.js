'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const loose = require('node:assert');

test('a failed deep comparison shows the lines that differ', () => {
  assert.throws(() => assert.deepEqual({ a: 1, b: [2] }, { a: 1, b: [3] }), {
    message:
      'Expected values to be strictly deep-equal:\n+ actual - expected\n\n  {\n    a: 1,\n    b: [\n+     2\n-     3\n    ]\n  }\n',
  });
});

test('ok() quotes the call that failed', () => {
  assert.throws(() => assert.ok([].includes(')')), {
    message: /falsy value:\n\n {2}assert\.ok\(\[\]\.includes\('\)'\)\)\n$/,
  });
});

test('strict equality tells apart what loose equality does not', () => {
  const pairs = [
    [{ a: 1 }, { a: '1' }],
    [[0], [-0]],
    [Object.create(null), {}],
    [new Set([1]), new Set(['1'])],
  ];
  for (const [one, other] of pairs) {
    loose.deepEqual(one, other);
    assert.notDeepEqual(one, other);
  }
});

test('the members of a set are paired once each', () => {
  assert.deepEqual(new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }]));
  assert.notDeepEqual(new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 1 }, { a: 1 }]));
});

test('cyclic values are compared to the end', () => {
  const cycle = (name) => {
    const node = { name };
    return Object.assign(node, { left: node, right: node, up: node, down: node });
  };
  assert.deepEqual(cycle('a'), cycle('a'));
  assert.notDeepEqual(cycle('a'), cycle('b'));
});

test('URLs are compared by their text', () => {
  assert.notDeepEqual(new URL('http://a/'), new URL('http://b/'));
});

test('a partial comparison wants the expected items in order', () => {
  assert.partialDeepStrictEqual({ list: [1, 2, 3], more: 1 }, { list: [1, 3] });
  assert.throws(() => assert.partialDeepStrictEqual([1, 2, 3], [3, 1]), { code: 'ERR_ASSERTION' });
});

test('collections are compared whatever their prototype', () => {
  const bare = (value) => Object.setPrototypeOf(value, null);
  assert.deepStrictEqual(bare(new Map([[1, 2]])), bare(new Map([[1, 2]])));
  assert.notDeepStrictEqual(bare(new Set([1])), bare(new Set([2])));
  assert.partialDeepStrictEqual(bare([1, 2, 3]), [1, 3]);
  assert.notDeepStrictEqual(new Blob(['a']), new Blob(['bb']));
});

test('no message about two errors shows their stacks', () => {
  assert.throws(() => assert.notDeepStrictEqual(new Error('m'), new Error('m')), {
    message: 'Expected "actual" not to be strictly deep-equal to:\n\n[Error: m]',
  });
});

test('a module namespace equals an object with its tag and exports', async () => {
  const twin = Object.defineProperty({ __proto__: null, a: 1 }, Symbol.toStringTag, { value: 'Module' });
  assert.deepStrictEqual(await import('data:text/javascript,export const a = 1'), twin);
});

test('a proxy of a promise equals the promise', () => {
  const promise = Promise.resolve();
  assert.deepStrictEqual(new Proxy(promise, {}), promise);
  assert.notDeepStrictEqual(Promise.resolve(), promise);
});
