'use strict';
// The effects of Node's options that belong to no one module.

const { defineLazyFrom } = require('internal/launch');
const { getOption, getOptions } = require('internal/options');

/** @type {Record<string, 'noDeprecation' | 'noProcessWarnings' | 'throwDeprecation' | 'traceDeprecation' | 'traceProcessWarnings'>} */
const PROCESS_FLAGS = {
  '--no-deprecation': 'noDeprecation',
  '--no-warnings': 'noProcessWarnings',
  '--throw-deprecation': 'throwDeprecation',
  '--trace-deprecation': 'traceDeprecation',
  '--trace-warnings': 'traceProcessWarnings',
};

const GLOBALS_BY_FEATURE = {
  'experimental-global-navigator': 'Navigator navigator',
  'experimental-websocket': 'CloseEvent WebSocket',
  'experimental-webstorage': 'Storage localStorage sessionStorage',
  webstorage: 'Storage localStorage sessionStorage',
};

/** The program can run without these. */
const UNAVAILABLE_OPTIONS =
  '--experimental-bench --experimental-stream-iter --experimental-vfs --experimental-web-worker --openssl-config ' +
  '--report-on-fatalerror --trace-env-native-stack';

const EXIT_BAD_OPTION = 9;
const EXIT_UNKNOWN_REVERT = 12;

/** @param {string} line */
const complain = (line) => binding('core').writeAll(2, `${line}\n`);

/** @type {(problems: string[], code?: number) => void} */
function refuse(problems, code = EXIT_BAD_OPTION) {
  for (const problem of problems) complain(`${process.argv0}: ${problem}`);
  if (problems.length > 0) process.reallyExit(code);
}

function checkProtections() {
  const reverts = getOptions('--security-revert');
  refuse(
    reverts.map((name) => `Error: Attempt to revert an unknown CVE [${name}]`),
    EXIT_UNKNOWN_REVERT,
  );
  /** @type {Array<[name: string, value: unknown]>} */
  const options = binding('options').options();
  if (options.some(([name]) => /^--allow-(addons|child|ffi|fs|inspector|net|wasi|worker)/.test(name))) {
    throw require('internal/errors').codedError('ERR_MISSING_OPTION', TypeError, '--permission is required');
  }
  if (getOption('--secure-heap')) refuse(require('internal/crypto/secure_heap').startSecureHeap());
}

function loadEnvFiles() {
  /** @type {(path: string) => boolean} */
  const isThere = require('fs').existsSync;
  const [required, optional] = [getOptions('--env-file'), getOptions('--env-file-if-exists')];
  refuse(required.filter((path) => !isThere(path)).map((path) => `${path}: not found`));
  for (const path of optional) if (!isThere(path)) complain(`${path} not found. Continuing without it.`);
  // A later file wins, and loading never overwrites.
  for (const path of [...required, ...optional.filter(isThere)].reverse()) process.loadEnvFile(path);
}

function adjustGlobals() {
  for (const [feature, names] of Object.entries(GLOBALS_BY_FEATURE)) {
    if (getOption(`--no-${feature}`)) for (const name of names.split(' ')) Reflect.deleteProperty(globalThis, name);
  }
  if (getOption('--localstorage-file') && 'localStorage' in globalThis) {
    Object.defineProperty(globalThis, 'localStorage', { enumerable: true });
  }
  if (getOption('--experimental-eventsource')) defineLazyFrom(globalThis, 'internal/web/fetch', 'EventSource', false);
  if (getOption('--experimental-shadow-realm'))
    defineLazyFrom(globalThis, 'internal/vm/shadow_realm', 'ShadowRealm', false);
  if (getOption('--stack-trace-limit')) Error.stackTraceLimit = Number(getOption('--stack-trace-limit'));
  if (getOption('--disable-proto')) require('internal/process/intrinsics').disableProto(Object.prototype);
}

function startTracing() {
  if (['--trace-env', '--trace-env-js-stack', '--trace-env-native-stack'].some(getOption))
    require('internal/process/tracing').traceEnvironment();
  if (getOption('--trace-promises')) require('internal/process/tracing').tracePromises();
  if (getOption('--trace-sync-io')) require('internal/process/tracing').traceSyncCalls();
  if (getOption('--trace-sigint')) require('internal/v8/sigint_trace').setTraceSigInt(true);
  const traced = getOption('--trace-event-categories') ?? (getOption('--trace-events-enabled') && 'v8,node');
  const categories = traced?.split(',');
  if (categories) require('trace_events').createTracing({ categories }).enable();
}

let areAppliedAhead = false;

/** The effects that need nothing of the launch, so that a build can have them too. The program may undo them. */
function applyOptionsAhead() {
  if (areAppliedAhead) return;
  areAppliedAhead = true;
  for (const [option, property] of Object.entries(PROCESS_FLAGS)) {
    if (getOption(option)) process[property] = true;
  }
  adjustGlobals();
  if (getOption('--enable-source-maps'))
    require('module').setSourceMapsSupport(true, { nodeModules: true, generatedCode: true });
}

function applyOptions() {
  applyOptionsAhead();
  const heapSnapshots = Number(getOption('--heapsnapshot-near-heap-limit'));
  if (heapSnapshots > 0) require('internal/v8/heap_limit').setHeapSnapshotNearHeapLimit(heapSnapshots);
  if (getOption('--cpu-prof')) require('internal/v8/cpu_profile').profileUntilExit();
  if (getOption('--heap-prof')) require('internal/v8/heap_profile').profileUntilExit();
  if (!binding('core').isMainThread()) return;

  if (getOption('--version')) {
    binding('core').writeAll(1, `${process.version}\n`);
    process.exit(0);
  }
  if (getOption('--v8-options')) binding('options').printEngineFlags();
  if (getOption('--help')) require('internal/process/help').printHelp();
  checkProtections();
  if (getOption('--title')) process.title = /** @type {string} */ (getOption('--title'));
  if (getOption('--env-file') || getOption('--env-file-if-exists')) loadEnvFiles();
  if (getOption('--heapsnapshot-signal')) {
    process.on(/** @type {string} */ (getOption('--heapsnapshot-signal')), () => require('v8').writeHeapSnapshot());
  }
  if (getOption('--report-on-signal')) process.report.reportOnSignal = true;
  if (getOption('--report-uncaught-exception')) process.report.reportOnUncaughtException = true;
  for (const option of UNAVAILABLE_OPTIONS.split(' ')) {
    if (getOption(option)) process.emitWarning(`${option} is not available in evpack`);
  }
  if (getOption('--experimental-network-inspection')) require('internal/inspector/requests').followRequests();
  // Before the entry is compiled.
  if (getOption('--experimental-test-coverage')) require('internal/v8/coverage').startCounting();
  if (['--inspect', '--inspect-brk', '--inspect-wait'].some(getOption)) {
    require('internal/inspector/activation').openAsOptionsSay();
  }
  startTracing();
}

module.exports = { applyOptions, applyOptionsAhead };
