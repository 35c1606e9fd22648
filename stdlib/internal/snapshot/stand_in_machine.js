'use strict';
// In a rehearsal: stands in for a new machine with an empty home folder, so that code which looks around it goes on.
// Modules are required only where the app has come to need them: one that is loaded earlier would not be noted.

const HOME = '/home/user';
const USER_ID = 1000;
const MEMORY = 2 ** 33;
const O_CREAT = 0o100;
const FIRST_DESCRIPTOR = 100;
const LOOPBACK = ['lo', '127.0.0.1', '255.0.0.0', '00:00:00:00:00:00', true];
const CPU = { model: 'cpu', speed: 3000, times: { user: 1, nice: 0, sys: 1, idle: 1, irq: 0 } };

/** What each binding gives. */
const FACTS = {
  os: {
    cpus: [CPU, CPU],
    freeMemory: MEMORY / 2,
    homedir: HOME,
    hostname: 'host',
    interfaceAddresses: [LOOPBACK],
    loadAverage: [0, 0, 0],
    parallelism: 2,
    totalMemory: MEMORY,
    uname: { release: '6.1.0', version: '#1', machine: binding('core').machine() },
    uptime: 1,
    userInfo: { uid: USER_ID, gid: USER_ID, username: 'user', homedir: HOME, shell: '/bin/sh' },
  },
  messaging: { isOpen: true },
  heap: { state: [{ heap_size_limit: MEMORY / 2 }, []] },
  credentials: { getegid: USER_ID, geteuid: USER_ID, getgid: USER_ID, getgroups: [USER_ID], getuid: USER_ID },
  process: { execPath: '/usr/bin/app', hrtime: [0, 1], hrtimeBigInt: 1n, pid: 2, ppid: 1, title: 'app', umask: 0o22 },
};

/**
 * Has `otherwise` answer those calls of a binding that need the launch.
 * @param {object} owner
 * @param {string} name
 * @param {(args: unknown[], fail: () => unknown) => unknown} otherwise  `fail` does what the binding did.
 */
function whereRefused(owner, name, otherwise) {
  const { refusalCount } = binding('sandbox');
  const call = Reflect.get(owner, name);
  Reflect.set(owner, name, (/** @type {unknown[]} */ ...args) => {
    const refusals = refusalCount();
    let outcome;
    try {
      const result = call(...args);
      outcome = () => result;
    } catch (error) {
      outcome = () => {
        throw error;
      };
    }
    return refusalCount() === refusals ? outcome() : otherwise(args, outcome);
  });
}

const absolute = (/** @type {unknown} */ path) => require('path').resolve(String(path));

/** What is written is there afterwards. Only a copy of an embedded file can be read. */
function standInForDisk() {
  const disk = binding('fs_blocking');
  const [folder, file] = [disk.virtualRoot(), disk.entryPath()];
  /** Each path that exists, with an embedded one of the same kind. */
  const likes = new Map(['/', '/home', HOME, '/tmp', binding('process').cwd()].map((path) => [path, folder]));
  const likeOf = (/** @type {unknown} */ path) => likes.get(absolute(path));
  const create = (/** @type {unknown} */ path, /** @type {string} */ like) => void likes.set(absolute(path), like);
  /** By the path of each copy. @type {Map<string, string>} */
  const originals = new Map();
  let descriptor = FIRST_DESCRIPTOR;

  whereRefused(disk, 'exists', ([path]) => likeOf(path) !== undefined);
  whereRefused(disk, 'access', ([path], fail) => (likeOf(path) ? undefined : fail()));
  whereRefused(disk, 'readdir', ([path], fail) => (likeOf(path) === folder ? [] : fail()));
  whereRefused(disk, 'realpath', ([path], fail) => (likeOf(path) ? absolute(path) : fail()));
  whereRefused(disk, 'stat', ([path, follow, asBigint, mustExist], fail) => {
    const like = likeOf(path);
    if (like !== undefined) return disk.stat(like, follow, asBigint, true);
    return mustExist ? fail() : undefined;
  });
  whereRefused(disk, 'mkdir', ([path]) => create(path, folder));
  whereRefused(disk, 'mkdtemp', ([prefix]) => create(`${prefix}000000`, folder) ?? `${prefix}000000`);
  whereRefused(disk, 'writeFile', ([path]) => create(path, file));
  whereRefused(disk, 'copyFile', ([from, to]) => {
    originals.set(absolute(to), String(from));
    create(to, file);
  });
  whereRefused(disk, 'readFile', ([path, ...rest], fail) => {
    const original = originals.get(absolute(path));
    return original === undefined ? fail() : Reflect.apply(disk.readFile, undefined, [original, ...rest]);
  });
  whereRefused(binding('resolver'), 'findPath', ([request], fail) => originals.get(String(request)) ?? fail());
  whereRefused(disk, 'open', ([path, flags], fail) =>
    Number(flags) & O_CREAT ? (create(path, file) ?? descriptor++) : fail(),
  );
  whereRefused(disk, 'write', ([, data]) => require('buffer').Buffer.byteLength(/** @type {string | Binary} */ (data)));
}

let lastComplaint = '';

/** No input comes, and output goes to a pipe. */
function standInForStreams() {
  whereRefused(binding('core'), 'descriptorKind', ([descriptor]) => (descriptor === 0 ? 'FILE' : 'PIPE'));
  whereRefused(binding('core'), 'writeAll', ([descriptor, text]) => {
    if (typeof text === 'string' && (descriptor === 2 ? text.trim() !== '' : text.includes('Error')))
      lastComplaint = text;
    return 0;
  });
}

function standInForMachine() {
  for (const [id, facts] of Object.entries(FACTS)) {
    const owner = binding(/** @type {keyof typeof FACTS} */ (id));
    for (const [name, fact] of Object.entries(facts)) whereRefused(owner, name, () => fact);
  }
  standInForDisk();
  standInForStreams();
}

module.exports = { lastComplaint: () => lastComplaint, standInForMachine };
