// What comes from the app's own folder where its code does not spell a whole path, and what stays out.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { build, pack } = require('./helpers');

const SHOW = `const fs = require('fs'), path = require('path'), util = require('util');
const show = (file) => console.log(fs.readFileSync(file, 'utf8'));\n`;
const PRIVATE = { 'account.json': '{}', 'notes.txt': '', 'deploy.js': '', 'settings.yml': '', 'old/users.csv': '' };
const LIBRARY = { 'node_modules/kit/index.js': 'module.exports = exports = () => {}; exports.static = exports;' };

const lines = (names) => names.map((name) => `${name}\n`).join('');
const texts = (names) => Object.fromEntries(names.map((name) => [`${name}.txt`, name]));

// The app's own files that are packed, which must be all of `files`, and none of `others`.
async function assertPacksJust(files, others = {}, args = []) {
  const app = await pack({ ...files, ...PRIVATE, ...others }, { args: ['--no-evaluate', ...args] });
  const isOwn = (name) => !name.startsWith('node_modules/');
  assert.deepEqual((await app.files()).filter(isOwn).sort(), Object.keys(files).filter(isOwn).sort());
  return app;
}

// Each statement shows the file that has its name, with no warning.
async function assertFollows(statements, modules = {}) {
  const names = Object.keys(statements);
  const blocks = Object.values(statements).map((code) => `{ ${code} }`);
  const files = { 'main.js': SHOW + blocks.join('\n'), ...modules, ...texts(names) };
  const app = await assertPacksJust(files, {}, ['--strict']);
  assert.equal(await app.stdout(), lines(names));
}

test('a path is followed through the functions that format, join and change text', async () => {
  await assertFollows({
    a: "show(path.format({ dir: __dirname, name: 'a', ext: '.txt' }))",
    b: "show(path.format({ ...path.parse(__filename), base: 'b.txt' }))",
    c: "show(util.format('%s/%s.txt', __dirname, 'c'))",
    d: "show([__dirname, '/d', '.txt'].join(''))",
    e: "show(path.join(...[__dirname].concat(['e.txt'])))",
    f: "show(path.join(__dirname, 'F.TXT'.toLowerCase()))",
    g: "show(path.join(__dirname, 'NAME.txt'.replace('NAME', 'g')))",
    h: 'show(String.raw`${__dirname}/h.txt`)',
    main: "show(path.join(__dirname, path.basename(__filename, '.js') + '.txt'))",
  });
});

test('a path is followed through maps, sets, keys and lists that are made from others', async () => {
  await assertFollows({
    a: "show(path.join(__dirname, new Map([[1, 'a.txt']]).get(1)))",
    b: "for (const name of new Set(['b.txt'])) show(path.join(__dirname, name))",
    c: "for (const name in { 'c.txt': 1 }) show(path.join(__dirname, name))",
    d: 'Object.keys({ d: 1 }).map((name) => `${name}.txt`).map((name) => path.join(__dirname, name)).forEach(show)',
    e: "'e.txt'.split(',').forEach((name) => show(path.join(__dirname, name)))",
    f: "show(['f.txt'].reduce((folder, name) => path.join(folder, name), __dirname))",
  });
});

test('a path is followed through bound and made functions, classes and default parameters', async () => {
  await assertFollows({
    a: "const at = path.join.bind(path, __dirname); show(at('a.txt'))",
    b: "show(path.resolve.apply(path, [__dirname, 'b.txt']))",
    c: "const from = (folder) => (name) => path.join(folder, name); show(from(__dirname)('c.txt'))",
    d: "class D { #top = __dirname; static FILE = 'd.txt'; go() { show(path.join(this.#top, D.FILE)); } } new D().go()",
    e: "class E { constructor(page) { this.page = page; } go() { show(path.join(__dirname, this.page)); } } new E('e.txt').go()",
    f: "const go = (name = 'f.txt', folder = __dirname) => show(path.join(folder, name)); go()",
  });
});

test("a part of a path comes from another module's constants and callers", async () => {
  await assertFollows(
    {
      a: "show(path.join(__dirname, require('./lib/paths').BANNER))",
      b: "require('./lib/paths').print('utf8', 'b.txt')",
      'c d': "const name = 'c d.txt'; show(require('./lib/at')(name))",
      'x/e': "show(require('./lib/paths').at('x', 'e.txt'))",
      'y/f': "show(require('./lib/at')('y') + '/f.txt')",
    },
    {
      'lib/at.js': `${SHOW} function locate(name) { return path.join(__dirname, '..', name); } module.exports = locate;`,
      'lib/paths.js': `${SHOW} exports.BANNER = 'a.txt';
        exports.print = (encoding, name) => show(path.join(__dirname, '..', name));
        exports.at = (...parts) => path.join(__dirname, '..', ...parts);`,
    },
  );
});

test('a list in a data file brings the files that the code takes from it, and not its other entries', async () => {
  await assertFollows(
    {
      a: "for (const page of require('./site.json').pages) show(path.join(__dirname, page.file))",
      b: "Object.values(JSON.parse(fs.readFileSync(__dirname + '/all.json'))).forEach((name) => show(`${__dirname}/${name}`))",
      c: "fs.readFileSync(__dirname + '/list.txt', 'utf8').trim().split('\\n').forEach((name) => show(`${__dirname}/${name}`))",
      d: "const parse = (text) => Object.fromEntries([text.split(': ')]); show(path.join(__dirname, parse(fs.readFileSync(__dirname + '/site.yml', 'utf8')).footer))",
    },
    {
      'site.json': '\ufeff{"pages": [{"file": "a.txt"}], "login": "account.json", "archive": "old"}',
      'all.json': '{"first": "./b.txt"}',
      'list.txt': 'c.txt\r\n',
      'site.yml': 'footer: d.txt',
    },
  );
});

test("the project's folder is followed where the code or a package searches upwards for it", async () => {
  const app = await assertPacksJust({
    'api/src/main.js': `${SHOW}
      const top = (folder) => (fs.existsSync(folder + '/package.json') ? folder : top(path.dirname(folder)));
      show(path.join(top(__dirname), 'a.txt'));
      show(require('the-root') + '/b.txt');
      show(path.join(__dirname.replace('src', 'data'), 'c.txt'));`,
    'api/package.json': '{}',
    'api/a.txt': 'a',
    'b.txt': 'b',
    'api/data/c.txt': 'c',
    'node_modules/the-root/index.js': "module.exports = __dirname.split('/node_modules')[0];",
    'package.json': '{}',
  });
  assert.equal(await app.stdout(), 'a\nb\nc\n');
});

test('a folder that is served brings its web files and what they link to, and nothing of the server', async () => {
  await assertPacksJust(
    {
      'main.js': "require('kit').static(__dirname);",
      'index.html': '<script src="app.js"></script><a href=/menu%201.pdf>Run deploy.js</a><a href=".env"></a>',
      'app.js': "import './js/more.js'; fetch(`${origin}/menu.json`); fetch('secrets.json');",
      'js/more.js': '',
      'menu.json': '[]',
      'menu 1.pdf': '',
      'img/deep/1.png': '',
      'robots.txt': '',
      ...LIBRARY,
    },
    { '.env': '', 'secrets.json': '', 'coverage/index.html': '', 'uploads/1.png': '', '.cache/1.png': '' },
  );
});

test("a server that reads the app's folder by itself gets the pages there", async () => {
  await assertPacksJust(
    {
      'main.js': `${SHOW} exports.start = () => require('http').createServer(({ url }) => show(__dirname + '/' + url));`,
      'index.html': '<link href="site.css">',
      'site.css': 'a { background: url(img/1.png) }',
      'img/1.png': '',
    },
    { 'img/2.png': '' },
  );
});

test("a library that is given the app's folder gets the documents that any module names, but no launch's input", async () => {
  await assertPacksJust(
    {
      'main.js': `${SHOW} require('kit')({ files: { relativeTo: __dirname } }); require('./routes'); exports.f = () => show('notes.txt');`,
      'routes.js': "module.exports = (reply) => reply('public/a.txt', 'home', 'account.json', 'passwords.txt');",
      'public/a.txt': '',
      'views/home.ejs': "<%- include('site.css') %>",
      'views/site.css': '',
      ...LIBRARY,
    },
    { 'public/b.txt': '', 'passwords.txt': '' },
  );
});

test("a shell's command finds the files that it names in the folder where it runs", async () => {
  const app = await assertPacksJust(
    {
      'main.js': `const { execSync } = require('child_process');
        const options = { cwd: __dirname, stdio: 'inherit' };
        execSync('node job.js old && /bin/cat "a.txt"', { cwd: __dirname, stdio: 'inherit' });
        execSync(\`"\${process.execPath}" ./other.js\`, options);
        exports.save = () => execSync('date > notes.txt', options);`,
      'job.js': "console.log(require('./helper'), process.argv[2]);",
      'helper.js': 'module.exports = 1;',
      'other.js': 'console.log(2);',
      'a.txt': 'a\n',
    },
    {},
    ['--strict'],
  );
  assert.equal(await app.stdout(), '1 old\na\n2\n');
});

test('a subcommand brings the script that is named after it and the entry', async () => {
  await assertPacksJust(
    {
      'tool.js':
        "exports.define = (cli) => cli.command('add <name>', 'Adds').command('ls', 'Lists', { executableFile: 'list' });",
      'tool-add.js': "require('./helper');",
      'helper.js': '',
      'list.mjs': '',
    },
    { 'tool-old.js': '' },
  );
});

test('what only a hook can resolve or compile is packed without a warning', async () => {
  const app = await assertPacksJust(
    {
      'main.js': `${SHOW} const Module = require('module'), resolve = Module._resolveFilename;
        Module._resolveFilename = (name, ...rest) => resolve(name.replace('~', __dirname), ...rest);
        require.extensions['.hbs'] = require.extensions['.tsx'] = (module, file) => show(file);
        require('./a.hbs'); require('./b'); require('~/lib/c');`,
      'a.hbs': '<p>',
      'b.tsx': "import D from './d'; <D/>",
      'd/index.jsx': '<p/>',
      'lib/c.js': "console.log('c');",
    },
    {},
  );
  assert.doesNotMatch(app.build.stderr, /syntax|cannot find/);
  assert.equal(await app.stdout(), "<p>\nimport D from './d'; <D/>\nc\n");
});

test("logs, uploads, editors' leftovers and secrets that a pattern matches stay out", async () => {
  const app = await assertPacksJust(
    {
      'main.js': `require('kit')({ dest: __dirname + '/old', filename: __dirname + '/app.log', pages: __dirname + '/site' });
        exports.table = (name) => require('fs').readFileSync(\`\${__dirname}/\${name}.csv\`);`,
      'site/a.txt': '',
      'prices.csv': '',
      ...LIBRARY,
    },
    { 'app.log': '', 'site/.a.txt.swp': '', 'site/a.txt~': '', 'site/live.env': '', 'passwords.csv': '' },
  );
  assert.equal(app.build.stderr.match(/will fail with EROFS/g).length, 2);
});

test('a name that only the launch knows is a warning, also behind a helper of another module', async () => {
  const { stderr } = await build({
    'main.js': `${SHOW} show(require('./at').at(process.argv[2]));
      show([__dirname, process.env.FILE].join('/'));
      show(path.format({ dir: __dirname, base: process.argv[3] }));`,
    'at.js': `${SHOW} exports.at = (name) => path.join(__dirname, name);`,
  });
  assert.deepEqual(stderr.match(/^\S+:\d+(?=:\d+: warning: cannot tell which files)/gm), ['at.js:3', 'main.js:2']);
});

test('what the app writes, ignores or reads from some other folder stays out', async () => {
  await assertPacksJust(
    {
      'main.js': `${SHOW} const kit = require('kit'), uploads = path.join(__dirname, 'uploads');
        kit.static(uploads);
        kit(__dirname, { ignored: [__dirname + '/old'] });
        exports.save = (file) => fs.copyFileSync(file, path.join(uploads, path.basename(file)));
        exports.log = () => fs.openSync(__dirname + '/notes.txt', 'a');
        exports.login = (folder) => show(path.join(folder, 'account.json'));`,
      ...LIBRARY,
    },
    { 'uploads/passport.png': '' },
  );
});

test("the app's folder reaches a settings file through another module's constructor", async () => {
  await assertPacksJust({
    'main.js': "const Store = require('./store'); new Store(__dirname, 'b.json').show();",
    'store.js': `${SHOW} class Store {
        constructor(top, name) { this.top = top; this.name = name; }
        show() { show(path.join(this.top, 'a.json')); show(path.join(this.top, this.name)); }
      }
      module.exports = Store;`,
    'a.json': '',
    'b.json': '',
  });
});

test('a search of the folder for files with a role finds them at any depth', async () => {
  await assertPacksJust(
    {
      'main.js': `${SHOW} fs.readdirSync(__dirname, { recursive: true }).filter((name) => name.endsWith('.route.js'));`,
      'shop/cart/cart.route.js': '',
    },
    { 'shop/cart/notes.js': '', 'test/fake.route.js': '' },
  );
});

test('a word that is the name of a folder by chance brings no documents from it', async () => {
  await assertPacksJust(
    {
      'main.js': `require('kit')(__dirname)?.on('data', { directory: 'files' });
        exports.run = () => require('child_process').spawn('git', ['old'], { cwd: __dirname });`,
      'files/terms.pdf': '',
      ...LIBRARY,
    },
    { 'data/customers.csv': '' },
  );
});

test('an alias leads to the folder that the settings give, and a compiler gets its own', async () => {
  await assertPacksJust({
    'main.js': `require.extensions['.ts'] = () => {};
      exports.aliases = { '@mail/*': ['lib/post/*'] };
      exports.load = () => [require('@db/pool'), require('@mail/send'), require('@ui/page')];`,
    'package.json': '{"aliases": {"@ui": "lib/front"}}',
    'tsconfig.json': '{"compilerOptions": {"baseUrl": "lib", "paths": {"@db/*": ["store/*"]}}}',
    'lib/store/pool.ts': "import './kinds'; enum Kind {}",
    'lib/store/kinds.ts': '',
    'lib/post/send.js': '',
    'lib/front/page.js': '',
  });
});

test('a library gets the scripts that it looks for beside the entry, or that a packed description names', async () => {
  await assertPacksJust(
    {
      'main.js': "require('router'); require('kit')({ spec: __dirname + '/api.yaml', handlers: __dirname });",
      'node_modules/router/index.js': `${SHOW} exports.folder = path.join(path.dirname(require.main.filename), 'routes');`,
      'routes/home.js': '',
      'api.yaml': 'handler: handlers/ping\nlogin: keys/live',
      'handlers/ping.js': '',
      ...LIBRARY,
    },
    { 'routes/users.json': '{}', 'keys/live.json': '{}' },
  );
});
