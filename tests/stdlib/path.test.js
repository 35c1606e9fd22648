const assert = require('node:assert/strict');
const { posix, win32 } = require('node:path');
const { test } = require('node:test');

function* randomPaths(count) {
  const parts = ['/', '/', '.', '..', 'a', 'b.c'];
  let seed = 1;
  const next = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let i = 0; i < count; i++) yield Array.from({ length: next(9) }, () => parts[next(parts.length)]).join('');
}

test('resolve agrees with a stack of segments', () => {
  for (const path of randomPaths(3000)) {
    const stack = [];
    for (const segment of path.split('/')) {
      if (segment === '..') stack.pop();
      else if (segment !== '' && segment !== '.') stack.push(segment);
    }
    assert.equal(posix.resolve('/', path), `/${stack.join('/')}`, path);
  }
});

test('relative leads from one path to the other', () => {
  let from = '/';
  for (const path of randomPaths(3000)) {
    const to = posix.resolve('/', path);
    assert.equal(posix.resolve(from, posix.relative(from, to)), to);
    from = to;
  }
});

test('a leading dot starts no extension', () => {
  assert.deepEqual(['.env', 'a/..', 'a.', '.a.b/'].map(posix.extname), ['', '', '.', '.b']);
});

test('Windows paths keep their drive or share', () => {
  assert.equal(win32.resolve('C:\\a', 'D:\\b', '..\\..\\c'), 'D:\\c');
  assert.equal(win32.normalize('//host/share/../x'), '\\\\host\\share\\x');
  assert.equal(win32.normalize('a/../C:/x'), '.\\C:\\x');
});

test('globs know braces and skip hidden names', () => {
  assert.equal(posix.matchesGlob('src/a/b.ts', 'src/**/*.{js,ts}'), true);
  assert.equal(posix.matchesGlob('src/.a/b.ts', 'src/**/*.ts'), false);
});
