'use strict';

const { writeStdio } = require('internal/process/stdio');

/** @type {(...values: unknown[]) => void} Prints each value on a line. */
function puts(...values) {
  writeStdio(1, `${values.map(String).join('\n')}\n`);
}

/** @type {(...values: unknown[]) => void} */
function print(...values) {
  writeStdio(1, values.map(String).join(''));
}

module.exports = { print, puts };
