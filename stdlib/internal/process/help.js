'use strict';
// --help, of `evpack run` and of a child that runs process.execPath.

const { styleText } = require('internal/util/style_text');

const MANUAL = 'https://nodejs.org/api/cli.html';
const VARIABLES =
  'FORCE_COLOR NO_COLOR NODE_COMPILE_CACHE NODE_DEBUG NODE_DISABLE_COLORS NODE_EXTRA_CA_CERTS NODE_NO_WARNINGS ' +
  'NODE_OPTIONS NODE_PATH NODE_PENDING_DEPRECATION NODE_PRESERVE_SYMLINKS NODE_REPL_HISTORY ' +
  'NODE_TLS_REJECT_UNAUTHORIZED NODE_USE_ENV_PROXY NODE_V8_COVERAGE TZ UV_THREADPOOL_SIZE';

/** @type {(title: string, color: string, names: string[]) => string} */
const section = (title, color, names) =>
  [styleText('bold', title), ...names.map((name) => `  ${styleText(color, name)}`)].join('\n');

function printHelp() {
  const [withValue, switches] = binding('options').names();
  const options = `${withValue.replaceAll(/\S+/g, '$&=...')}${switches}`.trim().split(/ +/).sort();
  const parts = [
    styleText('bold', 'Usage: node [options] [ script.js ] [arguments]'),
    section('Options:', 'green', options),
    section('Environment variables:', 'magenta', VARIABLES.split(' ')),
    `They are described at ${styleText(['blue', 'underline'], MANUAL)}`,
  ];
  binding('core').writeAll(1, `${parts.join('\n\n')}\n`);
  process.exit(0);
}

module.exports = { printHelp };
