'use strict';
// Adds advice to the errors that come of mixing CommonJS and ES modules.

const { pathOf } = require('internal/modules/esm/defaults');
const { native } = require('internal/modules/esm/record');
const { scopeOf } = require('internal/modules/resolution');

/** @type {(error: Error, message: string) => void} */
function reword(error, message) {
  const { stack } = error;
  if (typeof stack === 'string') error.stack = stack.replace(error.message, () => message);
  error.message = message;
}

/** @type {(error: any, graph: Iterable<any>) => any} */
function explainLinkError(error, graph) {
  const match = /^The requested module '(.*)' does not provide an export named '(.*)'$/.exec(error?.message);
  const importer = match && [...graph].find((record) => error.stack.startsWith(`${record.url}:`));
  if (!importer) return error;
  const [, specifier, name] = match;
  const index = native.requests(importer).findIndex((/** @type {any} */ request) => request.specifier === specifier);
  if (!importer.dependencies[index]?.isCommonJs) return error;
  const bindings = /{.*}/.exec(error.stack.split('\n')[1])?.[0].replaceAll(/\s+as\s+/g, ': ');
  reword(
    error,
    `Named export '${name}' not found. The requested module '${specifier}' is a CommonJS module, which may not ` +
      'support all module.exports as named exports.\nCommonJS modules can always be imported via the default ' +
      `export, for example using:\n\nimport pkg from '${specifier}';\n${bindings ? `const ${bindings} = pkg;\n` : ''}`,
  );
  return error;
}

/** @type {(error: any, url: string) => any} */
function explainEvaluationError(error, url) {
  if (!(error instanceof ReferenceError)) return error;
  const name = /^(require|module|exports|__filename|__dirname) is not defined$/.exec(error.message)?.[1];
  if (name === undefined) return error;
  let message = `${error.message} in ES module scope${name === 'require' ? ', you can use import instead' : ''}`;
  const path = pathOf(url);
  const scope = path?.endsWith('.js') ? scopeOf(path) : null;
  if (scope?.type === 'module') {
    message +=
      `\nThis file is being treated as an ES module because it has a '.js' file extension and '${scope.path}' ` +
      `contains "type": "module". To treat it as a CommonJS script, rename it to use the '.cjs' file extension.`;
  }
  reword(error, message);
  return error;
}

module.exports = { explainEvaluationError, explainLinkError };
