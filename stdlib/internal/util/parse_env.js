'use strict';
// The format of .env files.

const { validateString } = require('internal/validators');

// A name, then a quoted value (which may span lines) or the rest of the line up to a comment.
const ASSIGNMENT = /^[ \t]*([^\s=#][^=\n]*)=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|(["'`].*|[^#\n]*)).*/gm;

/** @type {(content: string) => Record<string, string>} */
function parseEnv(content) {
  validateString(content, 'content');
  const variables = new Map();
  const text = content.replace(/^\ufeff/, '').replaceAll('\r', '');
  for (const [, name, doubleQuoted, singleQuoted, backQuoted, bare] of text.matchAll(ASSIGNMENT)) {
    const value = doubleQuoted?.replaceAll('\\n', '\n') ?? singleQuoted ?? backQuoted ?? bare.trim();
    variables.set(name.replace(/^export +(?=\S)/, '').trim(), value);
  }
  /** @type {Record<string, string>} */
  const sorted = Object.create(null);
  for (const name of [...variables.keys()].sort()) sorted[name] = variables.get(name);
  return sorted;
}

module.exports = { parseEnv };
