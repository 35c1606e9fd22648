const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { dirname, join } = require('node:path');

/** A folder that lasts for the test. Each file holds its own name. */
function makeTree(t, names = []) {
  const { path, remove } = fs.mkdtempDisposableSync(join(tmpdir(), 'evpack-fs-'));
  t.after(remove);
  for (const name of names) {
    fs.mkdirSync(dirname(join(path, name)), { recursive: true });
    fs.writeFileSync(join(path, name), name);
  }
  return path;
}

module.exports = { makeTree };
