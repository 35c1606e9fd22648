'use strict';
// process.binding() and process._linkedBinding().

const { getOption } = require('internal/options');

/** Only a program that embeds Node can link a binding. @param {string} name */
function _linkedBinding(name) {
  throw Object.assign(new Error(`No such binding was linked: ${name}`), { code: 'ERR_INVALID_MODULE' });
}

/** @type {(fd: number) => object} Called with `new`, for a handle that can set a terminal's mode. */
function TTY(fd) {
  return new (require('internal/tty/streams').ReadStream)(fd)._handle;
}

/** @type {(fd: number, buffers: Uint8Array[], position: number | null, request?: { oncomplete(...outcome: unknown[]): void }) => number | undefined} */
function writeBuffers(fd, buffers, position, request) {
  if (request === undefined) return require('fs').writevSync(fd, buffers, position);
  require('fs').writev(fd, buffers, position, (/** @type {unknown[]} */ ...outcome) => request.oncomplete(...outcome));
}

const TYPE_CHECKS =
  'AnyArrayBuffer ArrayBuffer ArrayBufferView AsyncFunction DataView Date External Map MapIterator NativeError ' +
  'Promise RegExp Set SetIterator TypedArray Uint8Array';

/** What old packages still take from the deprecated process.binding(). */
const LEGACY_BINDINGS = {
  buffer: () => ({ kMaxLength: require('buffer').kMaxLength, kStringMaxLength: require('buffer').kStringMaxLength }),
  config: () => ({ hasIntl: true, hasOpenSSL: true, hasInspector: true, bits: 64 }),
  constants: () => Object.fromEntries(['os', 'fs', 'crypto', 'zlib'].map((id) => [id, require(id).constants])),
  fs: () => ({ FSReqCallback: class FSReqCallback {}, writeBuffers }),
  inspector: () => ({ isEnabled: () => require('inspector').url() !== undefined }),
  natives: () => Object.fromEntries(require('module').builtinModules.map((/** @type {string} */ id) => [id, ''])),
  spawn_sync: () => require('internal/child_process/blocking').spawner,
  tty_wrap: () => ({ TTY, isTTY: require('tty').isatty }),
  util: () =>
    Object.fromEntries(
      TYPE_CHECKS.split(' ').map((kind) => [`is${kind}`, Reflect.get(require('util/types'), `is${kind}`)]),
    ),
  uv() {
    const rows = binding('core').errorMap();
    return {
      ...Object.fromEntries(rows.map((/** @type {[number, string]} */ [errno, name]) => [`UV_${name}`, errno])),
      errname: binding('core').errorName,
      getErrorMap: require('internal/util/system_codes').getSystemErrorMap,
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
  return Reflect.get(LEGACY_BINDINGS, name)();
}

module.exports = { _linkedBinding, binding: legacyBinding };
