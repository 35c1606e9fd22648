'use strict';
// process.binding() and process._linkedBinding().

const { getOption } = require('internal/options');

/** Only a program that embeds Node can link a binding. @param {string} name */
function _linkedBinding(name) {
  throw Object.assign(new Error(`No such binding was linked: ${name}`), { code: 'ERR_INVALID_MODULE' });
}

/** What old packages still take from the deprecated process.binding(). */
const LEGACY_BINDINGS = {
  buffer: () => ({ kMaxLength: require('buffer').kMaxLength, kStringMaxLength: require('buffer').kStringMaxLength }),
  constants: () => ({ os: require('os').constants, fs: require('fs').constants, zlib: require('zlib').constants }),
  natives: () => Object.fromEntries(require('module').builtinModules.map((/** @type {string} */ id) => [id, ''])),
  util: () => ({ ...require('util/types') }),
  uv() {
    const rows = binding('core').errorMap();
    return {
      ...Object.fromEntries(rows.map(([errno, name]) => [`UV_${name}`, errno])),
      errname: binding('core').errorName,
      getErrorMap: require('util').getSystemErrorMap,
    };
  },
};

/** @param {string} name */
function legacyBinding(name) {
  if (getOption('--pending-deprecation')) {
    process.emitWarning(
      'process.binding() is deprecated. Please use public APIs instead.',
      'DeprecationWarning',
      'DEP0111',
    );
  }
  if (!Object.hasOwn(LEGACY_BINDINGS, name)) throw new Error(`No such module: ${name}`);
  return LEGACY_BINDINGS[name]();
}

module.exports = { _linkedBinding, binding: legacyBinding };
