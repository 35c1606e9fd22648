'use strict';
// The process object's description of the runtime.

const { defineLazy } = require('internal/launch');

const versions = { node: process.version.slice(1), modules: '147', napi: '10', ...binding('versions').libraries() };

const release = { name: 'node' };

const config = Object.freeze({
  target_defaults: Object.freeze({ default_configuration: 'Release' }),
  variables: Object.freeze({
    asan: 0,
    host_arch: 'x64',
    napi_build_version: versions.napi,
    node_module_version: Number(versions.modules),
    node_shared: false,
    node_use_amaro: true,
    node_use_openssl: true,
    target_arch: 'x64',
    v8_enable_i18n_support: 1,
    v8_enable_inspector: 0,
    v8_enable_pointer_compression: 1,
  }),
});

const features = {
  inspector: false,
  debug: false,
  uv: true,
  ipv6: true,
  tls_alpn: true,
  tls_sni: true,
  tls_ocsp: true,
  tls: true,
  openssl_is_boringssl: false,
  cached_builtins: true,
  require_module: true,
  quic: false,
  typescript: 'strip',
};

function makeAllowedFlags() {
  const names = [...binding('options').names().trim().split(/ +/), '--max-old-space-size', '--stack-trace-limit', '-r'];

  /** Read-only, and lenient about dashes, underscores and values. */
  class NodeEnvironmentFlagsSet extends Set {
    add() {
      return this;
    }
    delete() {
      return false;
    }
    clear() {}
    /** @param {unknown} flag */
    has(flag) {
      if (typeof flag !== 'string') return false;
      const name = flag.replaceAll('_', '-');
      if (name[0] !== '-') return names.includes(`--${name}`) || names.includes(`-${name}`);
      return names.includes(name.replace(/=.*/, '').replace(/^--no-/, '--'));
    }
  }
  return Object.freeze(Object.setPrototypeOf(new Set(names), NodeEnvironmentFlagsSet.prototype));
}

module.exports = { config, features, release, versions };
defineLazy(module.exports, 'allowedNodeEnvironmentFlags', makeAllowedFlags);
