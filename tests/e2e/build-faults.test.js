const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { EVPACK, build, evpack, exec, makeTree, pack } = require('./helpers');

const BUILD = ['build', 'main.js', '-o', 'app'];
const project = () => makeTree({ 'main.js': "console.log('new');", app: 'old' });
const stdoutOf = async (cwd) => (await exec(path.join(cwd, 'app'))).stdout;

function assertUntouched(cwd) {
  assert.deepEqual(fs.readdirSync(cwd), ['app', 'main.js']);
  assert.equal(fs.readFileSync(path.join(cwd, 'app'), 'utf8'), 'old');
}

test('a build that fails leaves the old output', async () => {
  const cwd = makeTree({ 'main.js': 'let = = 1', app: 'old' });
  assert.equal((await evpack(BUILD, { cwd })).code, 1);
  assertUntouched(cwd);
});

test('a build that is killed while it has the output open leaves the old one and no litter', async () => {
  const cwd = project();
  fs.appendFileSync(path.join(cwd, 'main.js'), 'f(1);\n'.repeat(1_000_000));
  const running = evpack(BUILD, { cwd });
  const open = `/proc/${running.child.pid}/fd`;
  while (!(await exec('ls', ['-l', open])).stdout.includes(`${cwd}/#`)) await sleep(1);
  running.child.kill('SIGKILL');
  assert.equal((await running).signal, 'SIGKILL');
  assertUntouched(cwd);
});

test('a build that runs out of room says so, and leaves the old output and no litter', async () => {
  const cwd = project();
  const { code, stderr } = await exec('prlimit', ['--fsize=20000000', EVPACK, ...BUILD], { cwd });
  assert.match(stderr, /^app: error: cannot write the output\n {2}why: File too large/);
  assert.equal(code, 1);
  assertUntouched(cwd);
});

test('builds that race leave one whole output', async () => {
  const cwd = project();
  const results = await Promise.all([1, 2, 3].map(() => evpack(BUILD, { cwd })));
  assert.deepEqual(
    results.map(({ code }) => code),
    [0, 0, 0],
  );
  assert.deepEqual(fs.readdirSync(cwd), ['app', 'main.js']);
  assert.equal(await stdoutOf(cwd), 'new\n');
});

test('an executable can be replaced while it runs', async () => {
  const cwd = makeTree({
    'main.js': "console.log('up'); process.stdin.on('end', () => require('./late')).resume();",
    'late.js': 'process.exitCode = 7;',
  });
  await evpack(BUILD, { cwd });
  const old = spawn(path.join(cwd, 'app'));
  await once(old.stdout, 'data');
  fs.writeFileSync(path.join(cwd, 'main.js'), "console.log('new');");
  await evpack(BUILD, { cwd });
  old.stdin.end();
  assert.deepEqual(await once(old, 'exit'), [7, null]);
  assert.equal(await stdoutOf(cwd), 'new\n');
});

test('an input is never overwritten, nor a file that only shares the default name', async () => {
  const cwd = makeTree({ 'main.js': "require('./lib');", 'lib.js': '1', alias: { link: '.' }, main: 'a script' });
  for (const output of ['main.js', 'lib.js', 'alias/lib.js']) {
    assert.match((await evpack(['build', 'main.js', '-o', output], { cwd })).stderr, /it is an input of this build/);
  }
  assert.match((await evpack(['build', 'main.js'], { cwd })).stderr, /a file that evpack did not make/);
  assert.deepEqual(
    ['lib.js', 'main'].map((name) => fs.readFileSync(path.join(cwd, name), 'utf8')),
    ['1', 'a script'],
  );
});

test('an earlier output in a packed folder is not packed again', async () => {
  const cwd = makeTree({ 'main.js': "exports.folder = __dirname + '/public';", 'public/a': '' });
  const size = async () =>
    JSON.parse((await evpack(['build', 'main.js', '-o', 'public/app', '--json'], { cwd })).stdout).size;
  assert.equal(await size(), await size());
});

test('import cycles, link loops and named pipes do not stall a build', async () => {
  const cwd = makeTree({
    'main.mjs':
      "import './a.mjs'; console.log(new URL('data', import.meta.url).protocol); import('./loop.js').catch(() => {});",
    'a.mjs': "import './main.mjs';",
    'loop.js': { link: 'loop.js' },
    'data/again': { link: '.' },
    'data/loop': { link: 'loop' },
    'b.mjs': '',
  });
  await exec('mkfifo', [path.join(cwd, 'data/pipe')]);
  assert.equal((await evpack(['build', 'main.mjs', '-o', 'app', '--asset', 'data'], { cwd })).code, 0);
  assert.equal(await stdoutOf(cwd), 'file:\n');
});

test('a chain of 10,000 requires builds', async () => {
  const files = { 'main.js': "console.log(require('./0').next().next().depth);", '10000.js': '' };
  for (let i = 0; i < 10_000; i++)
    files[`${i}.js`] = `exports.depth = ${i}; exports.next = () => require('./${i + 1}');`;
  const app = await pack(files);
  assert.match(app.build.stdout, /10002 modules/);
  assert.equal(await app.stdout(), '2\n');
});

test('source past a limit is refused, and the limit is named', async () => {
  for (const source of [`x = ${'['.repeat(100_000)}${']'.repeat(100_000)}`, `x${'.y()'.repeat(500_000)}`]) {
    assert.match((await build({ 'main.js': source })).stderr, /nested too deeply\n.*limit of the engine's stack/);
  }
  assert.match(
    (await build({ 'main.js': Buffer.alloc(50_000_001, ';') })).stderr,
    /limit for one source file is 50 MB/,
  );
});
