'use strict';
// In a rehearsal: notes what the start loads, for internal/snapshot/prepare.

const { setHook } = require('internal/launch');
const { evaluateInTurn } = require('internal/snapshot/adopt');
const { lastComplaint } = require('internal/snapshot/stand_in_machine');
const { answer, isWaiting, standIn, turn } = require('internal/snapshot/stand_ins');
const { separableModules } = require('internal/snapshot/steps');

const sandbox = binding('sandbox');

const CONTROL_CODES = /\p{Cc}(\[[\d;]*[a-zA-Z])?/gu;
const ROOT = binding('fs_blocking').virtualRoot();
const { stringify } = JSON;
/** Compiled code is kept alive, or the collector would take the record of what ran. */
const kept = [];

/**
 * Notes each call that returns without having needed the launch.
 * @template {string} Name
 * @param {Record<Name, Function>} owner
 * @param {Name} name
 * @param {(args: unknown[]) => unknown[] | undefined} describe
 */
function watchCalls(owner, name, describe) {
  const call = owner[name];
  owner[name] = (/** @type {unknown[]} */ ...args) => {
    const refusals = sandbox.refusalCount();
    const result = Reflect.apply(call, undefined, args);
    kept[kept.length] = result;
    const note = sandbox.refusalCount() === refusals ? describe(args) : undefined;
    if (note !== undefined) sandbox.note(stringify(note));
    return result;
  };
}

/** For --explain. @param {unknown} stack */
function noteFailure(stack) {
  const lines = String(stack)
    .trim()
    .split('\n')
    .map((line) => line.replace(CONTROL_CODES, ''));
  const place = lines.find((line) => line.includes('    at ') && !line.includes('node:'));
  const reason = lines.find((line) => /^\w*Error\b/.test(line)) ?? lines[0];
  sandbox.noteFailure(`${reason.slice(0, 100)}${place?.slice(3, 200) ?? ''}`);
}

/** Loads each module that is still to come, although the start has failed. @param {string[]} filenames */
function loadRemaining(filenames) {
  const Module = require('module');
  for (const filename of filenames) {
    if (Module._cache[filename] !== undefined) continue;
    try {
      Module._cache[filename] = new Module(filename);
      Module._cache[filename].load(filename);
    } catch {
      // Those that need it make do with what it has exported.
    }
  }
}

/** A start that fails here for want of a setting or a file goes on at launch. @param {string[]} startupModules */
function goOnAfterFailure(startupModules) {
  const native = binding('exit');
  const { exit } = native;
  native.exit = (/** @type {number} */ code) => {
    if (code === 0) return exit(code);
    noteFailure(lastComplaint() || new Error(`exit code ${code}`).stack);
    native.exit = () => {
      throw new Error('process.exit()');
    };
    loadRemaining(startupModules);
    exit(code);
  };
}

/** Only answers are noted that hold for every launch. The loader finds the others in its usual way. */
function watchResolutions() {
  const { allowResolutions, rememberImport, rememberRequire } = require('internal/snapshot/remembered');
  const prepared = require('internal/modules/prepared');
  allowResolutions();
  prepared.onMiss = (kind, request, from) => {
    if (!from.includes(ROOT)) return undefined;
    const refusals = sandbox.refusalCount();
    try {
      const found = (kind === 'require' ? rememberRequire : rememberImport)(request, from);
      if (found !== undefined && sandbox.refusalCount() === refusals) sandbox.note(stringify([kind, request, from]));
      return found;
    } catch {
      return undefined;
    }
  };
}

/** For internal/snapshot/out_of_order. */
function watchLoads() {
  /** @type {(note: unknown[]) => undefined} */
  const note = (details) => void sandbox.note(stringify(details));
  require('internal/modules/shared').features.adopter = {
    load: (filename, parent) => (filename.startsWith(ROOT) ? note(['load', filename, parent?.filename]) : undefined),
    link: (url) => (url.startsWith(`file://${ROOT}`) ? note(['link', url]) : undefined),
    evaluate(root) {
      const { native, Status } = require('internal/modules/esm/record');
      for (const [index, record] of separableModules(root).entries()) {
        if (record.status === Status.EVALUATED) continue;
        if (native.isGraphAsync(record)) return;
        note(['evaluate', root.url, index]);
        if (!evaluateInTurn([record])) return;
      }
    },
  };
}

function watchChildren() {
  /** @type {Array<[Record<string, Function>, string]>} */
  const starters = [
    [binding('child_process'), 'spawn'],
    [binding('child_blocking'), 'run'],
  ];
  for (const [owner, name] of starters) {
    const start = owner[name];
    owner[name] = (/** @type {Array<{ args: string[], envPairs?: string[] } | undefined>} */ ...args) => {
      const command = args.find((argument) => argument?.envPairs?.includes('EVPACK_AS_NODE=1'));
      if (command?.envPairs) sandbox.noteChild(command.args, command.envPairs);
      return start(...args);
    };
  }
}

/**
 * @param {string[]} startupModules  Those that every launch loads.
 * @param {string[]} routes
 */
function watch(startupModules, routes) {
  watchResolutions();
  standIn(routes);
  watchChildren();
  watchLoads();
  goOnAfterFailure(startupModules);
  for (const name of ['findInOwnPackage', 'findPath', 'packageScope', 'resolveImport']) {
    watchCalls(binding('resolver'), name, (args) => ['answer', name, args]);
  }
  const { isEmbedded, urlToPath } = binding('resolver');
  watchCalls(binding('commonjs'), 'compile', (args) =>
    isEmbedded(/** @type {string} */ (args[1])) ? ['commonjs', args[1], args[2]] : undefined,
  );
  watchCalls(binding('esm'), 'compile', (args) => {
    const url = /** @type {{ filename: string }} */ (args[2]).filename;
    return url.startsWith('file:') && isEmbedded(urlToPath(url)) ? ['module', url] : undefined;
  });
  watchCalls(require('internal/modules/esm/export_names').scanner, 'scanFile', ([file]) =>
    isEmbedded(/** @type {string} */ (file)) ? ['exports', file] : undefined,
  );
  watchCalls(require('internal/modules/json'), 'parse', ([, file]) =>
    isEmbedded(/** @type {string} */ (file)) ? ['json', file] : undefined,
  );
  watchCalls(require.loader, 'load', (args) => ['stdlib', args[0]]);
  watchCalls(require.loader, 'loadBinding', (args) => ['binding', args[0]]);
  // What the real launch would not do must not be warmed.
  setHook('uncaught', (/** @type {unknown} */ error) => {
    noteFailure(Error.isError(error) ? error.stack : typeof error);
    binding('exit').exit(1);
  });
  setHook('promiseRejected', () => {});
  setHook('rehearseTurn', turn);
  setHook('rehearsalIsWaiting', isWaiting);
  setHook('rehearseAnswer', answer);
}

module.exports = { watch };
