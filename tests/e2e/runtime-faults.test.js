// Packed apps in bare or hostile surroundings, and executables that were damaged on their way.
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { ROOT, evpack, exec, makeTree, pack, unlessEmulated } = require('./helpers');

const packed = pack({
  'main.js': `const fs = require('fs'), { Worker } = require('worker_threads');
    const text = fs.readFileSync(__dirname + '/data.txt', 'utf8');
    const modes = {
      async report() {
        const [sum] = await require('events').once(new Worker(__dirname + '/worker.js'), 'message');
        const packed = await require('util').promisify(require('zlib').gzip)(require('crypto').randomBytes(8));
        console.log(text, sum, packed.length > 8, (1234.5).toLocaleString('de'), new Date(0).toISOString());
      },
      file() {
        const file = fs.openSync('kept', 'w');
        console.log('lost'); console.error('lost'); process.stdout.write('lost');
        fs.writeSync(file, 'kept');
      },
      crash() { process.kill(process.pid, 'SIGSEGV'); },
      wait() { setInterval(() => {}, 1000); console.log(process.pid); },
    };
    modes[process.argv[2] ?? 'report']();`,
  'worker.js': "require('worker_threads').parentPort.postMessage(1 + 2);",
  'data.txt': 'embedded',
});
const REPORT = { stdout: 'embedded 3 true 1.234,5 1970-01-01T00:00:00.000Z\n', stderr: '', code: 0, signal: null };

const canIsolate = process.getuid() === 0 && spawnSync('unshare', ['--mount', '--pid', '--fork', 'true']).status === 0;
const ISOLATED = { skip: !canIsolate && 'it needs root, and namespaces' };

// A folder that holds only a copy of the app, with `change` applied to its bytes.
async function copyOfApp(change = (bytes) => bytes) {
  const root = makeTree({ app: { text: change(fs.readFileSync((await packed).path)), mode: 0o755 } });
  fs.chmodSync(root, 0o755);
  return { root, app: path.join(root, 'app') };
}

test('an app runs in a root that holds nothing else', ISOLATED, async () => {
  const { root } = await copyOfApp();
  assert.deepEqual(await exec('unshare', ['--root', root, '/app']), REPORT);
});

test('an app runs as nobody on a read-only file system with no /tmp or /proc', ISOLATED, async () => {
  const { root } = await copyOfApp();
  const script = 'mount -o bind,ro "$0" "$0" && exec unshare --root "$0" --setuid 65534 --setgid 65534 /app';
  assert.deepEqual(await exec('unshare', ['--mount', 'sh', '-c', script, root]), REPORT);
});

test('an app runs after strip', async () => {
  const { app } = await copyOfApp();
  execFileSync('strip', [app]);
  assert.deepEqual(await exec(app), REPORT);
});

test('with the standard descriptors closed, output does not land in a file that the app opens', async () => {
  const { root, app } = await copyOfApp();
  const { code } = await exec('sh', ['-c', 'exec "$0" file <&- >&- 2>&-', app], { cwd: root });
  assert.deepEqual([code, fs.readFileSync(path.join(root, 'kept'), 'utf8')], [0, 'kept']);
});

test('nor does it where there is no /dev/null', ISOLATED, async () => {
  const { root } = await copyOfApp();
  await exec('sh', ['-c', 'exec unshare --root "$0" /app file <&- >&- 2>&-', root]);
  assert.equal(fs.readFileSync(path.join(root, 'kept'), 'utf8'), 'kept');
});

const AS_INIT = { skip: ISOLATED.skip || unlessEmulated('cannot end itself as process 1') };

test('as process 1, an app ends on SIGTERM', AS_INIT, async () => {
  const running = exec('unshare', ['--pid', '--kill-child', (await packed).path, 'wait']);
  assert.deepEqual(await once(running.child.stdout, 'data'), ['1\n']);
  const { pid } = running.child;
  process.kill(Number(execFileSync('pgrep', ['--parent', String(pid)], { encoding: 'utf8' })), 'SIGTERM');
  assert.equal((await running).code, 143);
});

// The payload is the last loadable segment. Only the section table follows it.
async function payloadRange() {
  const segments = execFileSync('readelf', ['--segments', '--wide', (await packed).path], { encoding: 'utf8' });
  const [, start, size] = [...segments.matchAll(/LOAD +(\S+) \S+ \S+ (\S+)/g)].at(-1).map(Number);
  return { start, size };
}

function assertRefused({ stderr, code, signal }, where) {
  assert.deepEqual([code, signal], [1, null], `${where}: ${stderr}`);
  assert.match(stderr, /this executable is damaged/, where);
}

test('an executable that is cut short says so', async () => {
  const { start, size } = await payloadRange();
  for (const kept of [-start + 8192, -(start >> 1), 0, 20, 5000, size >> 1, size - 5000, size - 100, size - 1]) {
    const { app } = await copyOfApp((bytes) => bytes.subarray(0, start + kept));
    assertRefused(await exec(app), `cut at byte ${kept} of the payload`);
  }
});

test('a changed byte of the payload is reported, unless the launch has no use for it', async () => {
  const { start, size } = await payloadRange();
  const entry = fs.readFileSync((await packed).path).indexOf(`${ROOT}/main.js`, start) - start;
  const places = [0, 9, 60, entry, ...Array.from({ length: 12 }, (_, i) => Math.floor((size * (i + 0.5)) / 12))];
  let refused = 0;
  for (const place of places) {
    const { app } = await copyOfApp((bytes) => bytes.fill(~bytes[start + place], start + place, start + place + 1));
    const outcome = await exec(app);
    assert.equal((await evpack(['inspect', app])).code, 1);
    fs.rmSync(app);
    if (outcome.code === 0) assert.deepEqual(outcome, REPORT);
    else assertRefused(outcome, `byte ${place} of ${size}`);
    refused += outcome.code;
  }
  assert.ok(refused > 3);
});

// The end of .text is code that these launches do not run.
async function copyWithDamagedCode() {
  const sections = execFileSync('readelf', ['--sections', '--wide', (await packed).path], { encoding: 'utf8' });
  const [, start, size] = /\.text +PROGBITS +\S+ (\S+) (\S+)/.exec(sections).map((hex) => parseInt(hex, 16));
  const place = start + size - 500_000;
  return (await copyOfApp((bytes) => bytes.fill(~bytes[place], place, place + 1))).app;
}

test("a changed byte of the runtime's code is reported while the app runs, when it crashes, and by inspect", async () => {
  const app = await copyWithDamagedCode();
  for (const mode of ['wait', 'crash']) assertRefused(await exec(app, [mode]), mode);
  const { code, stderr } = await evpack(['inspect', app]);
  assert.equal(code, 1);
  assert.match(stderr, /code has the wrong checksum/);
});

test('any other crash ends the app by its signal', async () => {
  const app = await pack({ 'main.js': 'process.kill(process.pid, process.argv[2]); setInterval(() => {}, 1000)' });
  for (const signal of ['SIGABRT', 'SIGBUS', 'SIGILL', 'SIGSEGV']) {
    assert.equal((await exec(app.path, [signal])).signal, signal);
  }
});

test('strip is not damage', async () => {
  const app = await pack({ 'main.js': 'process.abort()' });
  execFileSync('strip', [app.path]);
  assert.equal((await evpack(['inspect', app.path])).code, 0);
  assert.equal((await exec(app.path)).signal, 'SIGABRT');
});

test("the heap's limit follows a container's memory limit", ISOLATED, async () => {
  const app = await pack({ 'main.js': "console.log(require('v8').getHeapStatistics().heap_size_limit / 2 ** 20)" });
  // Files that stand in for the kernel's, in cgroup v2's layout.
  const script = `mount -t tmpfs none /proc && mkdir /proc/self && echo 0::/ > /proc/self/cgroup &&
    mount -t tmpfs none /sys/fs/cgroup && echo 1073741824 | tee /sys/fs/cgroup/memory.high > /sys/fs/cgroup/memory.max && "$0"`;
  const megabytes = Number((await exec('unshare', ['--mount', 'sh', '-c', script, app.path])).stdout);
  assert.ok(megabytes > 256 && megabytes < 1024, `${megabytes} MB`);
});
