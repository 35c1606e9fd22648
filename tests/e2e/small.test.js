// --small, in both flavours. A build takes many seconds, so the tests share them.
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { compile } = require('./addons/helpers');
const { build, evpack, exec, makeTree, pack } = require('./helpers');

const withSmall = (...args) => ({ args: ['--small', ...args], timeout: 600_000 });
const once = (make) => {
  let made;
  return () => (made ??= make());
};

const FILES = {
  'main.js': `const { once } = require('events'), { fork, execFileSync } = require('child_process');
    const cluster = require('cluster'), fs = require('fs'), { Worker } = require('worker_threads');
    const modes = {
      async report() {
        const [sum] = await once(new Worker(__dirname + '/worker.js'), 'message');
        // A binding's error is an exception of C++, whose tables are packed too.
        try { fs.readFileSync('/none'); } catch (error) { var { code } = error; }
        console.log(fs.readFileSync(__dirname + '/data.txt', 'utf8'), sum, code, (1234.5).toLocaleString('de'));
      },
      async children() {
        const [forked] = await once(fork(__filename, ['send']), 'message');
        cluster.setupPrimary({ args: ['send'] });
        const [clustered] = await once(cluster.fork(), 'message');
        console.log(forked, clustered, String(execFileSync(process.execPath, ['-p', '6 * 7'])).trim());
      },
      send() { process.send(process.execPath, () => process.exit()); },
      maps() { console.log(fs.readFileSync('/proc/self/maps', 'utf8')); },
      abort() { process.abort(); },
    };
    modes[process.argv[2] ?? 'report']();`,
  'worker.js': "require('worker_threads').parentPort.postMessage(1 + 2);",
  'data.txt': 'embedded',
};
const REPORT = { stdout: 'embedded 3 ENOENT 1.234,5\n', stderr: '', code: 0, signal: null };
const small = once(() => pack(FILES, withSmall()));

const ADDON = `int napi_create_int32(void*, int, void**);
  void* napi_register_module_v1(void* env, void* exports) { napi_create_int32(env, 42, &exports); return exports; }`;
const withAddon = once(() =>
  pack(
    {
      'main.js': `try { require('fs').readFileSync('/none'); } catch ({ code }) { console.log(require('./a.node'), code); }`,
      'a.node': compile(ADDON),
    },
    withSmall('--hide-source'),
  ),
);

async function copyOf(app, change = (bytes) => bytes) {
  return path.join(makeTree({ app: { text: change(fs.readFileSync((await app()).path)), mode: 0o755 } }), 'app');
}

function sectionOf(file, name) {
  const sections = execFileSync('readelf', ['--sections', '--wide', file], { encoding: 'utf8' });
  const [, start, size] = new RegExp(` \\${name} +PROGBITS +\\S+ (\\S+) (\\S+)`).exec(sections);
  return { start: parseInt(start, 16), size: parseInt(size, 16) };
}

function assertRefused({ stderr, code, signal }, where) {
  assert.deepEqual([code, signal], [1, null], `${where}: ${stderr}`);
  assert.match(stderr, /this executable is damaged/, where);
}

test('hello takes at most 18 MB, and a second build, for an image, gives the same bytes', async () => {
  const files = { 'main.js': "console.log('hello');" };
  const app = await pack(files, withSmall());
  assert.equal(await app.stdout(), 'hello\n');
  const bytes = fs.readFileSync(app.path);
  assert.ok(bytes.length <= 18e6, `${bytes.length} bytes`);

  const cwd = makeTree();
  execFileSync('tar', ['-xf', (await build(files, withSmall('--format=oci'))).output], { cwd });
  execFileSync('umoci', ['raw', 'unpack', '--rootless', '--image', '.:latest', 'root'], { cwd, stdio: 'pipe' });
  assert.ok(bytes.equals(fs.readFileSync(path.join(cwd, 'root/app'))));
});

test('an app has its files, its workers and its locales', async () => {
  assert.deepEqual(await (await small()).run(), REPORT);
});

test('an app forks, clusters and starts itself as node', async () => {
  const app = await small();
  assert.equal(await app.stdout({ args: ['children'] }), `${app.path} ${app.path} 42\n`);
});

const canIsolate = process.getuid() === 0 && spawnSync('unshare', ['--mount', 'true']).status === 0;

test('an app runs in a read-only root that holds nothing else', { skip: !canIsolate && 'it needs root' }, async () => {
  const root = path.dirname(await copyOf(small));
  const script = 'mount -o bind,ro "$0" "$0" && exec unshare --root "$0" /app';
  assert.deepEqual(await exec('unshare', ['--mount', 'sh', '-c', script, root]), REPORT);
});

test("the runtime's code and constants do not stay writable", async () => {
  const app = await small();
  const maps = await app.stdout({ args: ['maps'] });
  const regions = [...maps.matchAll(/^(\w+)-(\w+) (...)/gm)].map(([, start, end, rights]) => ({
    start: parseInt(start, 16),
    end: parseInt(end, 16),
    rights,
  }));
  const sections = execFileSync('readelf', ['--sections', '--wide', app.path], { encoding: 'utf8' });
  const rightsOf = (name) => {
    const address = parseInt(new RegExp(` \\${name} +\\w+ +(\\w+)`).exec(sections)[1], 16);
    return regions.find(({ start, end }) => start <= address && address < end).rights;
  };
  assert.deepEqual(['.rodata.early', '.rodata', '.text'].map(rightsOf), ['r--', 'r--', 'r-x']);
});

test('an app loads its addons, with its source hidden', async () => {
  assert.equal(await (await withAddon()).stdout(), '42 ENOENT\n');
});

test('strip is not damage', async () => {
  for (const tool of ['strip', 'llvm-strip-22']) {
    const [app, addonApp] = [await copyOf(small), await copyOf(withAddon)];
    execFileSync(tool, [app, addonApp]);
    assert.deepEqual(await exec(app), REPORT, tool);
    assert.equal((await exec(app, ['abort'], { cwd: makeTree() })).signal, 'SIGABRT');
    assert.equal((await exec(addonApp)).stdout, '42 ENOENT\n');
    assert.equal((await evpack(['inspect', app])).code, 0);
  }
});

test('inspect lists the files', async () => {
  assert.deepEqual(await (await small()).files(), ['data.txt', 'main.js', 'worker.js']);
});

test('an executable that is cut short says so', async () => {
  const { start, size } = sectionOf((await small()).path, '.packed');
  const payload = sectionOf((await small()).path, '.payload');
  for (const end of [8192, start - 100, start + 100, start + size - 100, payload.start, payload.start + 5000]) {
    assertRefused(await exec(await copyOf(small, (bytes) => bytes.subarray(0, end))), `cut at byte ${end}`);
  }
});

test('a changed byte of the packed runtime is reported before the app runs, and by inspect', async () => {
  const { start, size } = sectionOf((await small()).path, '.packed');
  const inHeader = [2, 10, 16, 24, 29, 34, 42, 48, 56, 64, 72];
  for (const place of [...inHeader, 1000, size >> 1, size - 100_000].map((offset) => start + offset)) {
    const app = await copyOf(small, (bytes) => bytes.fill(~bytes[place], place, place + 1));
    const outcome = await exec(app);
    assertRefused(outcome, `byte ${place - start}`);
    assert.equal(outcome.stdout, '');
    assert.equal((await evpack(['inspect', app])).code, 1);
    fs.rmSync(app);
  }
});

test('options for a quick start are refused', async () => {
  const { code, stderr } = await build({ 'main.js': '' }, { args: ['--small', '--warmup=a'] });
  assert.equal(code, 2);
  assert.match(stderr, /--small/);
});
