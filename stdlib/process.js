'use strict';
// The process object. It is in every snapshot, so nearly all of it is defined lazily.

const EventEmitter = require('events');
const { defineLazy, defineLazyConstant, defineLazyFrom, setHook, replayable } = require('internal/launch');
const { exit, getExitCode, reallyExit, setExitCode } = require('internal/process/exit');
const { nextTick, runTicks } = require('internal/tasks');

module.exports = process;

Object.setPrototypeOf(Object.getPrototypeOf(process), EventEmitter.prototype);
Object.defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true });
Reflect.apply(EventEmitter, process, []);

const arch = binding('core').arch();
for (const [name, value] of Object.entries({ version: 'v26.10.0', arch, platform: 'linux' })) {
  Object.defineProperty(process, name, { value, enumerable: true, configurable: true });
}

Object.assign(process, {
  env: binding('environment').createObject(),
  domain: null,
  _exiting: false,
  exit,
  reallyExit,
  nextTick,
  _tickCallback: runTicks,
});

/** @type {(name: string, get: () => unknown, set?: (value: never) => void) => void} */
const defineAccessor = (name, get, set) => {
  Object.defineProperty(process, name, { get, set, enumerable: true, configurable: name !== 'exitCode' });
};
defineAccessor('exitCode', getExitCode, setExitCode);
defineAccessor('stdin', () => require('internal/process/stdio').getStdin());
defineAccessor('stdout', () => require('internal/process/stdio').getStdout());
defineAccessor('stderr', () => require('internal/process/stdio').getStderr());
defineAccessor('ppid', () => binding('process').ppid());
defineAccessor(
  'title',
  () => binding('process').title(),
  (value) => {
    const title = `${value}`;
    replayable(() => binding('process').setTitle(title));
  },
);
defineAccessor(
  'debugPort',
  () => require('internal/process/methods').getDebugPort(),
  (port) => require('internal/process/methods').setDebugPort(port),
);

defineLazyConstant(process, 'pid', () => binding('process').pid());
defineLazy(process, 'execPath', () => binding('process').execPath());
defineLazyConstant(process, 'argv0', () => binding('options').program());
defineLazy(process, 'execArgv', () => binding('options').execArguments());
defineLazy(process, 'argv', () => require('internal/process/arguments').makeArgv());
const fromAbout = (/** @type {string} */ name) => Reflect.get(require('internal/process/about'), name);
for (const name of ['versions', 'release', 'config', 'features']) defineLazyConstant(process, name, fromAbout);
defineLazyConstant(process, '_preload_modules', () => require('internal/options').getOptions('--require'));
defineLazyFrom(process, 'internal/process/allowed_flags', 'allowedNodeEnvironmentFlags');
defineLazyFrom(process, 'internal/process/directory', 'cwd chdir umask');
defineLazyFrom(process, 'internal/process/warnings', 'emitWarning');
defineLazyFrom(process, 'internal/process/signals', 'kill _kill');
defineLazyFrom(process, 'internal/process/report', 'report');
defineLazyFrom(process, 'internal/process/finalization', 'finalization');
defineLazyFrom(process, 'internal/process/addons', 'dlopen');
defineLazyFrom(
  process,
  'internal/process/usage',
  'hrtime uptime memoryUsage constrainedMemory availableMemory cpuUsage threadCpuUsage resourceUsage ' +
    'getActiveResourcesInfo _getActiveHandles _getActiveRequests',
);
defineLazyFrom(
  process,
  'internal/process/credentials',
  'getuid geteuid getgid getegid getgroups setuid seteuid setgid setegid setgroups initgroups',
);
defineLazyFrom(
  process,
  'internal/process/uncaught',
  '_fatalException setUncaughtExceptionCaptureCallback addUncaughtExceptionCaptureCallback ' +
    'hasUncaughtExceptionCaptureCallback',
);
defineLazyFrom(
  process,
  'internal/process/methods',
  'abort execve getBuiltinModule loadEnvFile openStdin ref unref setSourceMapsEnabled _rawDebug _debugEnd _debugProcess',
);
defineLazyFrom(process, 'internal/process/legacy_bindings', 'binding _linkedBinding');
defineAccessor('moduleLoadList', () => Array.from(require.loader.loadedIds(), (id) => `NativeModule ${id}`));
defineAccessor('sourceMapsEnabled', () => require('module').getSourceMapsSupport().enabled);

/** @param {string | symbol} event */
const mayBeSignal = (event) => typeof event === 'string' && event.startsWith('SIG');

process.on('newListener', function startListeningIfSignal(event) {
  if (mayBeSignal(event)) require('internal/process/signals').startListening(event);
});
process.on('removeListener', function stopListeningIfSignal(event) {
  if (mayBeSignal(event)) require('internal/process/signals').stopListening(event);
});
process.on('warning', function onWarning(warning) {
  require('internal/process/warnings').printWarning(warning);
});

setHook('uncaught', (/** @type {unknown} */ error) => require('internal/process/uncaught').reportUncaught(error));
