'use strict';
// The process object's description of the runtime.

const { getOption } = require('internal/options');

/** @type {(values: Record<string, string>) => Record<string, string>} They can still be redefined. */
function readOnly(values) {
  for (const name of Object.keys(values)) Object.defineProperty(values, name, { writable: false });
  return values;
}

const libraries = Object.entries({ modules: '147', napi: '10', ...binding('versions').libraries() });
libraries.sort(([a], [b]) => (a < b ? -1 : 1));
const versions = readOnly({ node: process.version.slice(1), ...Object.fromEntries(libraries) });

const download = `https://nodejs.org/download/release/${process.version}/node-${process.version}`;
const release = readOnly({ name: 'node', sourceUrl: `${download}.tar.gz`, headersUrl: `${download}-headers.tar.gz` });

const config = Object.freeze({
  target_defaults: Object.freeze({ default_configuration: 'Release' }),
  variables: Object.freeze({
    asan: 0,
    host_arch: process.arch,
    icu_ver_major: versions.icu.split('.')[0],
    napi_build_version: versions.napi,
    node_module_version: Number(versions.modules),
    node_shared: false,
    node_shared_openssl: false,
    node_use_amaro: true,
    node_use_openssl: true,
    node_use_sqlite: true,
    target_arch: process.arch,
    v8_enable_i18n_support: 1,
    v8_enable_inspector: 1,
    v8_enable_pointer_compression: 1,
  }),
});

const features = {
  inspector: true,
  debug: false,
  uv: true,
  ipv6: true,
  tls_alpn: true,
  tls_sni: true,
  tls_ocsp: true,
  tls: true,
  openssl_is_boringssl: false,
  cached_builtins: true,
  require_module: !getOption('--no-require-module') && !getOption('--no-experimental-require-module'),
  dtls: false,
  quic: false,
  typescript: !getOption('--no-strip-types') && !getOption('--no-experimental-strip-types') && 'strip',
};

module.exports = { config, features, release, versions };
