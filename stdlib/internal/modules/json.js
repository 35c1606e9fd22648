'use strict';
// The values of JSON modules.

const { parse: parseText } = JSON;

/** Parsed by the build, and not yet loaded. @type {Map<string, { source: string, value: unknown }>} */
const ready = require('internal/launch').cache(new Map());

/** @type {(source: string, filename: string) => unknown} */
function parse(source, filename) {
  const known = ready.get(filename);
  ready.delete(filename);
  if (known?.source === source) return known.value;
  try {
    return parseText(source.charCodeAt(0) === 0xfeff ? source.slice(1) : source);
  } catch (error) {
    const failure = /** @type {Error} */ (error);
    failure.message = `${filename}: ${failure.message}`;
    throw error;
  }
}

module.exports = { parse, ready };
