'use strict';
// Replaces TypeScript's types with spaces, so that lines and columns stay as they are.

const { defineErrors } = require('internal/errors/define');
const { validateBoolean, validateObject, validateOneOf, validateString } = require('internal/validators');

const { ERR_INVALID_TYPESCRIPT_SYNTAX, ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX } = defineErrors({
  ERR_INVALID_TYPESCRIPT_SYNTAX: [SyntaxError, (message) => message],
  ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX: [SyntaxError, (message) => message],
});

/**
 * A syntax error has a `line` and a `column`, both from 1.
 * @param {string} source
 * @param {string} filename
 * @returns {string}
 */
function stripTypes(source, filename) {
  const amaro = require('vendor/amaro/dist/index.js');
  try {
    return amaro.transformSync(source, { mode: 'strip-only', filename }).code;
  } catch (thrown) {
    const report = /** @type {import('vendor/amaro/dist/index.js').Report} */ (thrown);
    if (thrown instanceof Error) throw thrown;
    const make =
      report.code === 'UnsupportedSyntax' ? ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX : ERR_INVALID_TYPESCRIPT_SYNTAX;
    const error = make(report.message);
    error.stack = `${filename}:${report.startLine}\n${report.snippet}\n${error.stack}`;
    throw Object.defineProperties(error, {
      line: { value: report.startLine },
      column: { value: report.startColumn + 1 },
    });
  }
}

/** @type {(source: string, filename: string) => string | CodedError} The error, if it is no TypeScript that can run. */
function tryStripTypes(source, filename) {
  try {
    return stripTypes(source, filename);
  } catch (error) {
    if (error instanceof SyntaxError) return /** @type {CodedError} */ (error);
    throw error;
  }
}

/** @type {(source: string, filename: string, url?: string) => string} As the loaders do it: not for an installed package. */
function stripModuleTypes(source, filename, url = require('internal/modules/resolution').urlOf(filename)) {
  if (filename.includes('/node_modules/')) {
    throw require('internal/modules/errors').ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING(filename);
  }
  const strip = () => stripTypes(source, filename);
  const code = require('internal/modules/shared').codeStoreFor(filename)?.stripped(source, filename, strip) ?? strip();
  // It tells a debugger that the text is not the file's.
  return url.startsWith('file:') ? `${code}\n\n//# sourceURL=${url}` : code;
}

/** @type {(code: string, options?: { mode?: string, sourceUrl?: string, sourceMap?: boolean }) => string} */
function stripTypeScriptTypes(code, options = {}) {
  validateString(code, 'code');
  validateObject(options, 'options');
  const { mode = 'strip', sourceMap = false, sourceUrl = '' } = options;
  validateOneOf(mode, 'options.mode', ['strip']);
  validateBoolean(sourceMap, 'options.sourceMap');
  validateOneOf(sourceMap, 'options.sourceMap', [false]);
  validateString(sourceUrl, 'options.sourceUrl');
  const stripped = stripTypes(code, sourceUrl);
  return sourceUrl ? `${stripped}\n\n//# sourceURL=${sourceUrl}` : stripped;
}

module.exports = { stripModuleTypes, stripTypeScriptTypes, stripTypes, tryStripTypes };
