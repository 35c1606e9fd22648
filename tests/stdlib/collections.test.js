// cmake/engine/patches/24-inline-integer-hash.patch must hash a number as V8's C++ does when a table grows.
const assert = require('node:assert/strict');
const { test } = require('node:test');

test('a number is found in a Map and a Set, whatever its size and however it is held', () => {
  const bounds = [0, 2 ** 30, -(2 ** 30), 2 ** 31, -(2 ** 31), 2 ** 32, 2 ** 53 - 200];
  const keys = bounds.flatMap((bound) => Array.from({ length: 400 }, (_, i) => bound + i / 2 - 100));
  const boxed = Float64Array.from(keys);
  const [map, set] = [new Map(keys.map((key) => [key, key])), new Set(boxed)];
  assert.equal(map.size, set.size);
  for (const key of boxed) assert.equal(map.get(key), key);
  for (const key of keys) assert.ok(set.delete(key) || Math.abs(key) > 2 ** 52);
  assert.deepEqual([set.size, map.get(-0), map.has(Number.NaN)], [0, 0, false]);
});
