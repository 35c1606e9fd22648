'use strict';
// The working directory and the file mode mask.

const native = binding('process');

/** @param {string} name */
function requireMainThread(name) {
  if (!binding('core').isMainThread()) throw require('internal/errors').ERR_WORKER_UNSUPPORTED_OPERATION(name);
}

const known = require('internal/launch').cache({ directory: /** @type {string | undefined} */ (undefined) });

/** @param {CodedError} error */
function explainMissing(error) {
  if (error?.code !== 'ENOENT') return error;
  error.message =
    'ENOENT: process.cwd failed with error no such file or directory, the current working directory was likely ' +
    'removed without changing the working directory, uv_cwd';
  return error;
}

/** @returns {string} */
function cwd() {
  if (known.directory !== undefined) return known.directory;
  try {
    if (!native.cwdIsStable()) return native.cwd();
    known.directory = native.cwd();
  } catch (error) {
    throw explainMissing(/** @type {CodedError} */ (error));
  }
  return known.directory;
}

/** @param {string} directory */
function chdir(directory) {
  requireMainThread('process.chdir()');
  const validators = require('internal/validators');
  validators.validateString(directory, 'directory');
  native.chdir(directory);
  known.directory = undefined;
}

/** @param {number | string} [mask] */
function umask(mask) {
  if (mask === undefined) return native.umask();
  requireMainThread('Setting process.umask()');
  return native.umask(require('internal/validators').toFileMode(mask, 'mask'));
}

module.exports = { chdir, cwd, requireMainThread, umask };
