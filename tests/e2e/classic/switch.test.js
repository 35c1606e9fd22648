const assert = require('node:assert/strict');
const { test } = require('node:test');
const { build } = require('../helpers');
const { prints, testBothWays } = require('./helpers');

const SHOW = 'console.log(typeof globalThis.puts, typeof globalThis.node, typeof globalThis.Worker);';
const ON = prints('function object function');
const OFF = prints('undefined undefined undefined');

testBothWays('--classic turns the API on', { 'main.js': SHOW }, ON, { args: ['--classic'] });

for (const use of [
  '() => puts(1)',
  'node.http.Server',
  'node.tcp',
  'var sys = require("sys"); sys.puts',
  'require("posix")',
]) {
  testBothWays(`${use} turns the API on`, { 'main.js': `${use};\n${SHOW}` }, ON);
}

testBothWays(
  'names that are bound, quoted, only probed, or used by a package leave it off',
  {
    'main.js': `{ const puts = () => {}, node = { http: 1 }, sys = { puts }; puts(node.http, 'node.tcp', sys.puts); } // puts(1)
      if (typeof puts === 'function') puts('probed');
      require('old'); require('posix'); ${SHOW}`,
    'node_modules/old/index.js': 'exports.say = () => puts(1);',
    'node_modules/posix/index.js': '',
  },
  OFF,
);

testBothWays(
  "packages and node: names keep Node's modules",
  {
    'main.js': `puts(require('old') === require('node:http'), require('http') === require('node:http'), require('posix'));`,
    'node_modules/old/index.js': "module.exports = require('http');",
    'node_modules/posix/index.js': "module.exports = 'installed';",
  },
  prints('true', 'false', 'installed'),
);

test('the build says where it saw the classic API', async () => {
  const { stdout, stderr } = await build({ 'main.js': "require('./say');", 'say.js': '\nputs(1);' });
  assert.match(stdout + stderr, /say\.js:2:.*classic API/);
});
