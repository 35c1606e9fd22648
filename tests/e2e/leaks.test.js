const assert = require('node:assert/strict');
const { generateKeyPairSync } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { evpack, makeTree, pack } = require('./helpers');

const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const PEM = privateKey.export({ type: 'pkcs8', format: 'pem' });
const beside = (name) => `module.exports = require('path').join(__dirname, '${name}');`;

test('a folder is packed without its secrets, keys and links to elsewhere, and each is reported', async () => {
  const secrets = {
    'config/.env.production': 'TOKEN=1',
    'config/.npmrc': '',
    'config/.git/config': '',
    'config/server.pem': PEM,
    'config/server.der': privateKey.export({ type: 'sec1', format: 'der' }),
    'config/account.json': JSON.stringify({ private_key: PEM }),
    'config/jwk.json': JSON.stringify(privateKey.export({ format: 'jwk' })),
    'config/settings': { link: '../.env' },
    'config/outside': { link: makeTree({ file: '' }) },
  };
  const app = await pack({ 'main.js': beside('config'), 'config/.well-known/a': '', '.env': '', ...secrets });
  assert.deepEqual(await app.files(), ['config/.well-known/a', 'main.js']);
  assert.equal(
    app.build.stderr.match(/^main.js:1:\d+: warning: .* was left out$/gm).length,
    Object.keys(secrets).length,
  );
});

test('.env stays out even if the code names it, and goes in by --asset', async () => {
  const files = { 'main.js': beside('.env'), '.env': 'TOKEN=1', 'a.txt': '' };
  const app = await pack(files);
  assert.deepEqual(await app.files(), ['main.js']);
  assert.match(app.build.stderr, /".env" was left out/);
  assert.deepEqual(await (await pack(files, { args: ['--asset', '**'] })).files(), ['a.txt', 'main.js']);
  assert.deepEqual(await (await pack(files, { args: ['--asset', '.env'] })).files(), ['.env', 'main.js']);
});

test('a key that the code names is packed, and the summary lists it', async () => {
  const app = await pack({ 'main.js': beside('certs/key.pem'), 'certs/key.pem': PEM, 'certs/other.pem': PEM });
  assert.deepEqual(await app.files(), ['certs/key.pem', 'main.js']);
  assert.match(app.build.stdout, /private key: certs\/key.pem/);
});

test("the app's own folder is never packed whole", async () => {
  const app = await pack({
    'main.js': `const fs = require('fs'), path = require('path');
      exports.serve = () => require('server')(__dirname);
      exports.read = () => fs.readFileSync(path.join(__dirname, process.argv[2]));
      exports.load = () => require('./' + process.argv[2]);
      exports.settings = () => fs.readFileSync('credentials.json');`,
    'node_modules/server/index.js': "module.exports = () => require('fs').readdirSync(__dirname + '/../..');",
    'credentials.json': '{}',
    'backups/users.sql': '',
  });
  assert.deepEqual(await app.files(), ['main.js', 'node_modules/server/index.js']);
  assert.deepEqual(app.build.stderr.match(/^main.js:\d+/gm), ['main.js:2', 'main.js:3', 'main.js:4']);
});

async function buildIn(root, folder) {
  const output = path.join(makeTree(), 'app');
  const { code, stderr } = await evpack(['build', path.join(root, folder, 'main.js'), '-o', output]);
  assert.equal(code, 0, stderr);
  return fs.readFileSync(output);
}

test('the bytes do not depend on where the project is, nor on where its packages are', async () => {
  const dependency = { 'node_modules/dep/index.js': 'exports.folder = __dirname;' };
  const project = (folder) => ({ [`${folder}/main.js`]: "require('dep');", [`${folder}/package.json`]: '{}' });
  const linked = (folder) => {
    const store = path.join(makeTree(dependency), 'node_modules');
    return buildIn(makeTree({ ...project(folder), [`${folder}/node_modules`]: { link: store } }), folder);
  };
  const hoisted = (folder) => buildIn(makeTree({ ...project(folder), ...dependency }), folder);
  for (const build of [linked, hoisted]) assert.ok((await build('one')).equals(await build('deep er/twö')));
});

test('a workspace keeps its layout', async () => {
  const app = await pack({
    'packages/api/main.js': "console.log(require('path').relative(__dirname, require.resolve('lib')));",
    'packages/api/package.json': '{}',
    'packages/lib/index.js': '',
    'package.json': '{}',
    'node_modules/lib': { link: '../packages/lib' },
  });
  assert.equal(await app.stdout(), '../lib/index.js\n');
});

test('a package behind an absolute link is found', async () => {
  const store = makeTree({
    'lib/index.js': "module.exports = require('dep');",
    'node_modules/dep/index.js': 'module.exports = 7;',
  });
  const app = await pack({ 'main.js': "console.log(require('lib'));", 'node_modules/lib': { link: `${store}/lib` } });
  assert.equal(await app.stdout(), '7\n');
  assert.ok(!(await app.files()).join().includes(path.basename(store)));
});

test("neither a pattern nor a name that climbs reaches the machine's folders above the project", async () => {
  const app = await pack({
    'home/work/app/main.js': `const fs = require('fs'), path = require('path');
      exports.folder = __dirname;
      exports.up = (it) => { it.folder = path.dirname(it.folder); };
      exports.read = (it) => fs.readFileSync(path.join(it.folder, 'settings.json'));
      exports.any = (name) => fs.readFileSync(path.join(__dirname, '../..', name + '.txt'));`,
    'home/work/app/package.json': '{}',
    'home/work/settings.json': '{}',
    'home/settings.json': '{}',
    'home/diary.txt': '',
  });
  assert.deepEqual(await app.files(), ['main.js', 'package.json']);
  assert.match(app.build.stderr, /main.js:5:\d+: warning: the folder "home" was left out/);
});
