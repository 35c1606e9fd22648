const assert = require('node:assert/strict');
const fs = require('node:fs');
const { join } = require('node:path');
const { test } = require('node:test');
const { makeTree } = require('./helpers.js');

function globIn(t) {
  const cwd = makeTree(t, ['a/x', 'a/b/x', 'm/x', 'x']);
  fs.symlinkSync('a', join(cwd, 'link'));
  return (pattern, options) => fs.globSync(pattern, { cwd, ...options });
}

test("glob gives a folder's matches before those below it, and the last folder first", (t) => {
  const glob = globIn(t);
  assert.deepEqual(glob('**/x'), ['x', 'm/x', 'a/x', 'a/b/x']);
  assert.deepEqual(glob('a/**'), ['a', 'a/x', 'a/b', 'a/b/x']);
});

test('glob follows a link that the pattern names, and others on request', (t) => {
  const glob = globIn(t);
  assert.deepEqual(glob('link/*'), ['link/b', 'link/x']);
  assert.deepEqual(glob('*/x'), ['m/x', 'a/x']);
  assert.deepEqual(glob('*/x', { followSymlinks: true }), ['m/x', 'link/x', 'a/x']);
});

test('glob stops at maxDepth', (t) => {
  const glob = globIn(t);
  assert.deepEqual(glob('**/x', { maxDepth: 2 }), ['x', 'm/x', 'a/x']);
  assert.deepEqual(glob('a/b/x', { maxDepth: 2 }), []);
  assert.throws(() => glob('*', { maxDepth: -1 }), { code: 'ERR_OUT_OF_RANGE' });
});

test('glob leaves out what is in an excluded folder, even if the pattern names it', (t) => {
  const glob = globIn(t);
  assert.deepEqual(glob('a/b/*', { exclude: ['a'] }), []);
  assert.deepEqual(glob('a/b/*', { exclude: (path) => path === 'a/b' }), []);
  assert.deepEqual(glob('**/x', { exclude: (name) => name === 'x' }), []);
});

for (const [name, cp] of Object.entries({ cp: fs.promises.cp, cpSync: async (...args) => fs.cpSync(...args) })) {
  test(`${name} with errorOnExist refuses a folder that exists`, async (t) => {
    const top = makeTree(t, ['from/new', 'to/old']);
    const options = { recursive: true, force: false, errorOnExist: true };
    await assert.rejects(cp(join(top, 'from'), join(top, 'to'), options), { code: 'ERR_FS_CP_EEXIST' });
    assert.deepEqual(fs.readdirSync(join(top, 'to')), ['old']);
  });

  test(`${name} with preserveTimestamps keeps the times of folders`, async (t) => {
    const top = makeTree(t, ['from/file']);
    fs.utimesSync(join(top, 'from'), 5, 5);
    await cp(join(top, 'from'), join(top, 'to'), { recursive: true, preserveTimestamps: true });
    assert.equal(fs.statSync(join(top, 'to')).mtimeMs, 5000);
  });
}

test('cpSync copies a file whose name is not UTF-8', (t) => {
  const top = makeTree(t, ['from/plain']);
  const latin1 = Buffer.from('caf\xe9', 'latin1');
  fs.writeFileSync(Buffer.concat([Buffer.from(join(top, 'from/')), latin1]), '');
  fs.cpSync(join(top, 'from'), join(top, 'to'), { recursive: true });
  assert.deepEqual(fs.readdirSync(join(top, 'to'), 'buffer'), [latin1, Buffer.from('plain')]);
});
