'use strict';
// A worker's start, and its side of the link to its parent. Messages on the link are [kind, ...details].

const { ERR_WORKER_UNSUPPORTED_OPERATION } = require('internal/errors');
const { ownership } = require('internal/fs/ownership');
const { setHook } = require('internal/launch');
const { redirectStdio } = require('internal/process/stdio');
const { setFatalErrorSink } = require('internal/process/uncaught');
const { Link } = require('internal/worker/link');
const { serveMailbox } = require('internal/worker/mailbox');
const { ParentStdio } = require('internal/worker/stdio');
const { onIdentified, thread } = require('internal/worker/thread');

/** @import { Introduction, ToWorker } from 'internal/worker/types' */

const PROCESS_WIDE = /** @type {const} */ ([
  'abort',
  'chdir',
  'initgroups',
  'setgroups',
  'setegid',
  'seteuid',
  'setgid',
  'setuid',
]);

/** @type {InstanceType<typeof Link>} */
let parent;
/** @type {InstanceType<typeof ParentStdio>} */
let stdio;
/** @type {Array<{ stop: () => string | undefined }>} */
const profiles = [];

/** What a parent may ask for. */
const ANSWERS = {
  heapSnapshot: (/** @type {object | undefined} */ options) =>
    require('internal/v8/heap_snapshot').takeHeapSnapshot(options),
  heapStatistics: () => require('v8').getHeapStatistics(),
  cpuUsage: (/** @type {Parameters<Process['threadCpuUsage']>[0]} */ previous) => process.threadCpuUsage(previous),
  startCpuProfile: (/** @type {Record<string, number> | undefined} */ options) =>
    profiles.push(require('internal/v8/cpu_profile').startCpuProfile(options)) - 1,
  startHeapProfile: (/** @type {Record<string, number> | undefined} */ options) =>
    profiles.push(require('internal/v8/heap_profile').startHeapProfile(options)) - 1,
  stopProfile: (/** @type {number} */ id) => profiles[id].stop(),
};

/** Each question comes twice. @type {Set<number>} */
const answered = new Set();

/** @param {ToWorker} message */
function onParentMessage([kind, detail]) {
  if (kind === 'question') return answer(detail);
  if (kind === 'stdin') stdio.receive(detail);
  else stdio.resume(detail);
}

/** @param {string} text */
function answer(text) {
  const [id, question, given] = JSON.parse(text);
  if (answered.delete(id)) return;
  answered.add(id);
  const argument = given ?? undefined;
  try {
    parent.post(['answer', id, /** @type {Record<string, Function>} */ (ANSWERS)[question](argument)]);
  } catch (error) {
    parent.post(['refusal', id, require('internal/worker/errors').packThrown(error)]);
  }
}

/** @type {(name: string) => () => never} */
function unsupported(name) {
  const refuse = () => {
    throw ERR_WORKER_UNSUPPORTED_OPERATION(name);
  };
  return Object.assign(refuse, { disabled: true });
}

/** @param {boolean} hasChannel  Whether the process has one to its parent. */
function restrictProcess(hasChannel) {
  for (const name of PROCESS_WIDE) process[name] = unsupported(`process.${name}()`);
  for (const name of ['_debugEnd', '_debugProcess']) Reflect.deleteProperty(process, name);
  if (!hasChannel) return;
  for (const name of /** @type {const} */ (['send', 'disconnect'])) process[name] = unsupported(`process.${name}()`);
  for (const name of ['channel', 'connected']) {
    Object.defineProperty(process, name, { get: unsupported(`process.${name}`) });
  }
}

/** @type {(url: string, wantsDebugger: boolean) => boolean} Whether it has waited for one, as a debugger may ask too. */
function listForDebuggers(url, wantsDebugger) {
  const { threadId, threadName } = thread;
  const title = `[worker ${threadId}] ${threadName}`.trimEnd();
  return binding('inspector_threads').listWorker(
    threadId,
    JSON.stringify({ workerId: `${threadId}`, type: 'worker', title, url }),
    wantsDebugger,
  );
}

/** @param {{ code?: string, url?: string, path?: string, wantsDebugger?: boolean }} program */
function runProgram({ code, url, path, wantsDebugger = false }) {
  const modules = require('internal/modules/main');
  const listedUrl = url ?? (path === undefined ? '' : require('internal/modules/resolution').urlOf(path));
  const hasWaited = listForDebuggers(listedUrl, wantsDebugger);
  modules.prepare();
  if (hasWaited && code === undefined) require('internal/inspector/activation').breakOnStart();
  parent.post(['online']);
  if (code !== undefined) require('internal/modules/input').runSource(code, '[worker eval]');
  else if (url !== undefined) require('internal/modules/esm/entry').runModuleFile(url);
  else modules.runEntry(/** @type {string} */ (path));
}

function connect() {
  ownership.descriptors = binding('worker_descriptors');
  const [link, mailbox] = binding('worker').takePorts();
  parent = Link.serve(link, onParentMessage);
  setFatalErrorSink((/** @type {unknown} */ error) =>
    parent.post(['error', require('internal/worker/errors').packThrown(error)]),
  );
  const { identity, program, isCaptured, hasChannel, tracksFds } = /** @type {{ message: Introduction }} */ (
    parent.receive()
  ).message;
  Object.assign(thread, identity);
  for (const update of onIdentified) update();
  ownership.coversBareDescriptors = Boolean(tracksFds);
  if (tracksFds) ownership.descriptors.ownAllOpened();
  stdio = new ParentStdio(parent, isCaptured);
  redirectStdio(stdio);
  restrictProcess(hasChannel);
  serveMailbox(mailbox);
  setHook('interrupt', answer);
  return program.stdlib === undefined ? () => runProgram(program) : require(program.stdlib).run;
}

module.exports = { connect };
