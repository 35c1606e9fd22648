// Packs small inline file trees with $EVPACK, and launches the results away from their sources.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const EVPACK = path.resolve(process.env.EVPACK ?? path.join(__dirname, '../../build/bin/evpack'));
// Under tests/cross/emulate, $EVPACK is the other processor's, and the machine's own builds for that.
const { EVPACK_TARGET: CROSS_TARGET, EVPACK_SYSROOT: SYSROOT } = process.env;
const ARCH = CROSS_TARGET?.split('-')[1] ?? process.arch;
const BUILD = CROSS_TARGET
  ? [path.join(EVPACK, '../../../bin/evpack'), 'build', `--target=${CROSS_TARGET}`]
  : [EVPACK, 'build'];
const TRIPLET = `${ARCH === 'x64' ? 'x86_64' : 'aarch64'}-linux-gnu`;
// For clang.
const TARGET_FLAGS = CROSS_TARGET ? [`--target=${TRIPLET}`, `--sysroot=${SYSROOT}`, '-fuse-ld=lld-22'] : [];
// Where an executable's embedded files appear.
const ROOT = '/__evpack__/_/_/_/_/_/_';
// The reference for behaviour. npm installs it on the platforms that it is published for.
const NODE26 = process.env.NODE26 ?? [path.join(__dirname, '../../node_modules/node26/bin/node')].find(fs.existsSync);

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'evpack-test-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

// A new folder with these files. A value is text, a Buffer, { link: target } or { text, mode }.
function makeTree(files = {}) {
  const root = fs.mkdtempSync(path.join(scratch, 'tree-'));
  for (const [name, value] of Object.entries(files)) {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (typeof value === 'string' || Buffer.isBuffer(value)) fs.writeFileSync(file, value);
    else if (value.link) fs.symlinkSync(value.link, file);
    else fs.writeFileSync(file, value.text, { mode: value.mode });
  }
  return root;
}

// Resolves to { stdout, stderr, code, signal }. The promise has the process as `child`.
function exec(file, args = [], { input = '', ...options } = {}) {
  const child = spawn(file, args, { timeout: 120_000, killSignal: 'SIGKILL', ...options });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name]?.setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin?.on('error', () => {}).end(input);
  const ended = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ ...output, code, signal }));
  });
  return Object.assign(ended, { child });
}

// Runs the tool. `env` adds to this process's.
function evpack(args, { env, ...options } = {}) {
  const [file, ...words] = args[0] === 'build' ? [...BUILD, ...args.slice(1)] : [EVPACK, ...args];
  return exec(file, words, { ...options, env: { ...process.env, ...env } });
}

// Runs `evpack build` on the files, whether or not it succeeds. The entry is the first file unless one is given.
async function build(files, { entry = Object.keys(files)[0], args = [], ...options } = {}) {
  const source = makeTree(files);
  const output = path.join(makeTree(), 'app');
  return { ...(await evpack(['build', entry, '-o', output, ...args], { cwd: source, ...options })), source, output };
}

// Builds, deletes the sources, and gives the app. A launch has an empty folder and only the `env` that it is given.
async function pack(files, options) {
  const built = await build(files, options);
  assert.equal(built.code, 0, built.stderr);
  fs.rmSync(built.source, { recursive: true });
  const run = ({ args = [], env = {}, cwd = makeTree(), ...rest } = {}) =>
    exec(built.output, args, { env, cwd, ...rest });
  return {
    path: built.output,
    build: built,
    run,
    async stdout(launch) {
      const { stdout, stderr, code, signal } = await run(launch);
      assert.equal(signal ?? code, 0, stderr);
      return stdout;
    },
    // The names of the embedded files and links.
    async files() {
      const { stdout } = await evpack(['inspect', built.output, '--files', '--json']);
      return JSON.parse(stdout).files.map((file) => file.path);
    },
  };
}

// For the `skip` option of a test that qemu cannot run.
const unlessEmulated = (reason) => CROSS_TARGET !== undefined && `qemu ${reason}`;

module.exports = { ARCH, EVPACK, NODE26, ROOT, TARGET_FLAGS, build, evpack, exec, makeTree, pack, unlessEmulated };
