// The parts of the static runtime that ship compressed, and are restored at their first use.
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { evpack, exec, makeTree, pack, unlessEmulated } = require('./helpers');

// Each gives true.
const FEATURES = {
  optimiser() {
    require('v8').setFlagsFromString('--allow-natives-syntax');
    const run = `const half = (x) => x / 2; %PrepareFunctionForOptimization(half); half(1);
      %OptimizeFunctionOnNextCall(half); return half(3) === 1.5 && %ActiveTierIsTurbofan(half);`;
    return new Function(run)();
  },
  webAssembly() {
    // (func (export "f") (param f64) (result f64) local.get 0)
    const bytes = Buffer.from('0061736d0100000001060160017c017c03020100070501016600000a0601040020000b', 'hex');
    const { f } = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
    return Array.from({ length: 5000 }, () => f(1.5)).every((result) => result === 1.5);
  },
  inspector() {
    const session = new (require('inspector').Session)();
    let value;
    session.connect();
    session.post('Runtime.evaluate', { expression: '6 * 7' }, (_, { result }) => ({ value } = result));
    session.disconnect();
    return value === 42;
  },
  sqlite() {
    const database = new (require('node:sqlite').DatabaseSync)(':memory:');
    return database.prepare('select 2 * ? as twice').get(1.25).twice === 2.5;
  },
  compression() {
    const zlib = require('zlib');
    const packed = zlib.brotliCompressSync(zlib.zstdCompressSync('text'));
    return String(zlib.zstdDecompressSync(zlib.brotliDecompressSync(packed))) === 'text';
  },
  domain() {
    return new URL('http://bücher.example').host === 'xn--bcher-kva.example';
  },
  rareKey() {
    const { generateKeyPairSync, sign, verify } = require('crypto');
    const { privateKey, publicKey } = generateKeyPairSync('ed448');
    return verify(null, Buffer.of(1), publicKey, sign(null, Buffer.of(1), privateKey));
  },
};
const NAMES = Object.keys(FEATURES);

const packed = pack({
  'main.js': `const { Worker, isMainThread, workerData } = require('worker_threads');
    const features = { ${Object.values(FEATURES).join(',\n')},
      usual: () => require('crypto').hash('sha256', require('crypto').randomUUID() + JSON.stringify(process.versions)) !== '',
      maps: () => require('fs').readFileSync('/proc/self/maps', 'utf8'),
      threads() {
        const arrived = new Int32Array(new SharedArrayBuffer(4));
        for (let count = 0; count < 4; count++) new Worker(__filename, { workerData: arrived });
        return true;
      },
    };
    if (isMainThread) {
      for (const name of process.argv.slice(2)) console.log(features[name]());
    } else {
      for (Atomics.add(workerData, 0, 1); Atomics.load(workerData, 0) < 4;);
      console.log(['sqlite', 'rareKey', 'compression', 'webAssembly'].every((name) => features[name]()));
    }`,
});
const successes = (count) => 'true\n'.repeat(count);

// The rights of each part's memory, after using these features.
async function rightsAfter(...names) {
  const app = await packed;
  const regions = [...(await app.stdout({ args: [...names, 'maps'] })).matchAll(/^(\w+)-(\w+) (...)/gm)];
  const sections = execFileSync('readelf', ['--sections', '--wide', app.path], { encoding: 'utf8' });
  return [...sections.matchAll(/ \.deferred\.\d+ +NOBITS +(\w+)/g)].map(([, place]) => {
    const address = parseInt(place, 16);
    return regions.find(([, start, end]) => parseInt(start, 16) <= address && address < parseInt(end, 16))[3];
  });
}

test('a usual start restores no part', async () => {
  assert.deepEqual(new Set(await rightsAfter('usual')), new Set(['rw-']));
});

for (const name of NAMES) {
  test(`${name} works as the first feature, and restores only some parts`, async () => {
    assert.equal(await (await packed).stdout({ args: [name] }), successes(1));
    assert.deepEqual(new Set(await rightsAfter(name)), new Set(['r-x', 'rw-']));
  });
}

test('threads may want the same parts at once', async () => {
  assert.equal(await (await packed).stdout({ args: ['threads'] }), successes(5));
});

// prctl(PR_SET_MDWE, PR_MDWE_REFUSE_EXEC_GAIN), as systemd's MemoryDenyWriteExecute= does. It needs Linux 6.3.
const DENY =
  'import ctypes, os, sys; assert ctypes.CDLL(None).prctl(65, 1, 0, 0, 0) == 0; os.execv(sys.argv[1], sys.argv[1:])';
const cannotDeny = spawnSync('python3', ['-c', DENY, '/bin/true']).status !== 0 && 'it needs PR_SET_MDWE';

test('with --jitless, no memory needs to become executable', {
  skip: unlessEmulated('compiles') || cannotDeny,
}, async () => {
  const names = ['inspector', 'sqlite', 'compression', 'domain', 'rareKey'];
  const env = { ...process.env, NODE_OPTIONS: '--jitless' };
  const { stdout, stderr } = await exec('python3', ['-c', DENY, (await packed).path, ...names], { env });
  assert.equal(stdout, successes(names.length), stderr);
});

test('strip is not damage', async () => {
  for (const tool of ['strip', 'llvm-strip-22']) {
    const app = path.join(makeTree(), 'app');
    execFileSync(tool, ['-o', app, (await packed).path]);
    assert.equal((await exec(app, NAMES)).stdout, successes(NAMES.length), tool);
  }
});

test('a changed byte of a part is reported before it runs, and by inspect', async () => {
  const bytes = fs.readFileSync((await packed).path);
  // The first frame of the archive whose entries are called 0, 1, 10, 11 and so on.
  const place = bytes.indexOf('28b52ffd', bytes.lastIndexOf('011011121314'), 'hex') + 1000;
  const app = path.join(makeTree({ app: { text: bytes.fill(~bytes[place], place, place + 1), mode: 0o755 } }), 'app');
  const { stdout, stderr, code } = await exec(app, ['optimiser']);
  assert.deepEqual([stdout, code], ['', 1]);
  assert.match(stderr, /this executable is damaged/);
  assert.equal((await evpack(['inspect', app])).code, 1);
});
