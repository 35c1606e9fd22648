// What a released evpack wrote must stay readable. Each file in released/ is the payload of a small app, with its
// stdlib and snapshots left out, behind an ELF header. Add one for each new format version, and never change one.
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { evpack } = require('./helpers');

test('inspect reads all of payload format 1', async () => {
  const file = path.join(__dirname, 'released/format-1.bin');
  const inspect = async (...args) => (await evpack(['inspect', file, ...args])).stdout;
  assert.match(await inspect(), /evpack 0\.1\.0, payload format 1, .*\nFlavour +static\nGuard +KIT_MODE is unset\n/);
  assert.deepEqual(
    JSON.parse(await inspect('--files', '--json')).files.map((entry) => `${entry.path} ${entry.size}`),
    [
      'données.txt 692',
      'main.js 94',
      'node_modules/kit/index.js 44',
      'node_modules/kit/package.json 49',
      'package.json 19',
    ],
  );
  assert.ok(JSON.parse(await inspect('--sbom')).components.some(({ purl }) => purl === 'pkg:npm/kit@1.2.3'));
  assert.match(await inspect('--licenses'), /^kit 1\.2\.3 \(MIT\)\n\nThe terms of the kit\.$/m);
});
