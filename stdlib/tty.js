'use strict';

const { defineLazy } = require('internal/launch');

/** @type {(fd: number) => boolean} */
function isatty(fd) {
  return Number.isInteger(fd) && fd >= 0 && fd < 2 ** 31 && binding('core').isTerminal(fd);
}

module.exports = { isatty };

defineLazy(module.exports, 'ReadStream', () => require('internal/tty/streams').ReadStream);
defineLazy(module.exports, 'WriteStream', () => require('internal/tty/streams').WriteStream);
