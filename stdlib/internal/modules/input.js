'use strict';
// The programs that are no file: --eval, --print, stdin and the REPL. Also --check.

const Module = require('module');
const { defineLazy } = require('internal/launch');
const { compileCommonJs } = require('internal/modules/cjs/compile');
const { makeRequire, standInModule } = require('internal/modules/cjs/loader');
const { absolutePath, declaredFormat, native, readSource } = require('internal/modules/resolution');
const { loadBuiltin } = require('internal/modules/shared');
const { getOption } = require('internal/options');

/** @type {(source: string, name: string) => string} */
const stripTypes = (source, name) => require('internal/modules/typescript').stripTypes(source, name);

/** @type {(target: object) => void} Makes `fs` and the like usable without require(). */
function exposeBuiltins(target) {
  for (const name of Module.builtinModules) {
    if (!/^_|[/:]/.test(name) && !Object.hasOwn(target, name)) defineLazy(target, name, loadBuiltin, false);
  }
}

/** @type {(source: string, name: string) => boolean} Throws if it is neither kind of JavaScript. */
function hasModuleSyntax(source, name) {
  if (compileCommonJs(source, name, true) !== undefined) return false;
  // A script, unlike a CommonJS module, may declare `__filename` and the like for itself.
  try {
    new (require('vm').Script)(source);
    return false;
  } catch {
    return true;
  }
}

/** @type {(source: string, name: string, hint: string) => void} Throws the engine's syntax error, with the hint under its place. */
function refuseAsScript(source, name, hint) {
  try {
    new (require('vm').Script)(source, { filename: name });
  } catch (/** @type {any} */ error) {
    error.stack = error.stack.replace('\n\n', () => `\n${hint}\n\n`);
    throw error;
  }
}

/** @type {(source: string, name: string, type?: string) => { source: string, isModule: boolean }} */
function classify(source, name, type) {
  if (type === 'typescript') return classify(stripTypes(source, name), name);
  if (type !== undefined) {
    return {
      source: type.endsWith('-typescript') ? stripTypes(source, name) : source,
      isModule: type.startsWith('module'),
    };
  }
  try {
    const isModule = hasModuleSyntax(source, name);
    if (isModule) require('internal/modules/esm/record').ModuleRecord.check(source, name);
    return { source, isModule };
  } catch {
    const stripped = require('internal/modules/typescript').tryStripTypes(source, name);
    if (typeof stripped === 'string') return { source: stripped, isModule: hasModuleSyntax(stripped, name) };
    if (stripped.code === 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX') refuseAsScript(source, name, stripped.message);
  }
  try {
    return { source, isModule: hasModuleSyntax(source, name) };
  } catch {
    return { source, isModule: false }; // Running it reports the error.
  }
}

/** @type {(name: string) => string} Code from the command line runs even if the working directory is gone. */
function evalPath(name) {
  try {
    return absolutePath(name);
  } catch {
    return require('path').join(process.execPath, '..', name);
  }
}

/** @type {(result: unknown) => void} */
function printWhenDone(result) {
  const print = () => {
    process.off('beforeExit', print).off('exit', print);
    require('console').log(result);
  };
  process.on('beforeExit', print).on('exit', print);
}

/**
 * Runs text as a program. A worker's `eval` option does too.
 * @param {string} code
 * @param {string} name  Such as "[eval]".
 * @param {boolean} [print]
 */
function runSource(code, name, print = false) {
  const { source, isModule } = classify(code, name, getOption('--input-type'));
  if (isModule) {
    if (print) throw require('internal/modules/errors').ERR_EVAL_ESM_CANNOT_PRINT();
    require('internal/modules/esm/entry').runModuleSource(
      native.pathToUrl(evalPath('_')).replace(/_$/, '[eval1]'),
      source,
    );
    return;
  }
  const owner = standInModule(name, evalPath(name), evalPath('.'));
  const scope = {
    module: owner,
    exports: owner.exports,
    require: makeRequire(owner),
    __filename: name,
    __dirname: '.',
  };
  for (const [key, value] of Object.entries(scope)) {
    Object.defineProperty(globalThis, key, { value, writable: true, enumerable: true, configurable: true });
  }
  const vm = require('vm');
  const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
  const result = vm.runInThisContext(source, { filename: name, importModuleDynamically });
  if (print) printWhenDone(result);
}

/** @type {(code: string, name: string, format?: string) => void} */
function checkSyntax(code, name, format) {
  const { source, isModule } = classify(code, name, format);
  if (isModule) require('internal/modules/esm/record').ModuleRecord.check(source, name);
  else compileCommonJs(source, name, false);
}

/** @type {(use: (text: string) => void) => void} */
function readStdin(use) {
  let text = '';
  process.stdin.setEncoding('utf8');
  process.stdin.on('data', (/** @type {string} */ chunk) => {
    text += chunk;
  });
  process.stdin.on('end', () => use(text));
}

function runInput() {
  const print = getOption('--print');
  const code = getOption('--eval') ?? (typeof print === 'string' ? print : undefined);
  const script = process.argv[1];
  if (code !== undefined) {
    const repl = getOption('--interactive') ? require('internal/repl/standalone').startRepl() : undefined;
    const { module, require: replRequire } = Object(repl?.context);
    exposeBuiltins(globalThis);
    // Code given on the command line is older than the Web Crypto global.
    if (getOption('--input-type') !== 'module') defineLazy(globalThis, 'crypto', () => loadBuiltin('crypto'));
    runSource(code, '[eval]', print !== undefined);
    if (repl) Object.assign(globalThis, { module, require: replRequire });
  } else if (getOption('--check') && script !== undefined && script !== '-') {
    const filename = Module._resolveFilename(absolutePath(script));
    checkSyntax(readSource(filename), filename, declaredFormat(filename));
  } else if (getOption('--check')) {
    readStdin((text) => checkSyntax(text, '[stdin]', getOption('--input-type')));
  } else if (getOption('--interactive') || require('tty').isatty(0)) {
    require('internal/repl/standalone').startRepl();
  } else {
    exposeBuiltins(globalThis);
    readStdin((text) => runSource(text, '[stdin]', print !== undefined));
  }
}

module.exports = { evalPath, exposeBuiltins, runInput, runSource };
