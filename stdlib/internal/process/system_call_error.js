'use strict';

/**
 * A failed call of the C library, in the library's own words and with a positive `errno`.
 * @param {number} errno
 * @param {string} syscall
 * @param {string} [path]
 */
function systemCallError(errno, syscall, path) {
  const code = binding('core').errorName(-errno);
  const message = `${code}, ${binding('process').errorText(errno)}${path === undefined ? '' : ` '${path}'`}`;
  return Object.assign(new Error(message), { errno, code, syscall });
}

module.exports = { systemCallError };
