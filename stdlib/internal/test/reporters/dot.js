'use strict';
// A character for each test, and the failures at the end.

const { Painter } = require('internal/test/reporters/text');

const NARROWEST = 20;

/** @type {(stream: { columns?: number }) => import('../reporters').Format} */
function create(stream) {
  const painter = new Painter(stream);
  /** @type {string[]} */
  const failures = [];
  let column = 0;
  return {
    write({ type, data }) {
      if (type !== 'test:pass' && type !== 'test:fail') return '';
      if (type === 'test:fail') failures.push(painter.failureText(data));
      column = (column + 1) % Math.max(stream.columns ?? 0, NARROWEST);
      return `${type === 'test:pass' ? painter.paint('green', '.') : painter.paint('red', 'X')}${column === 0 ? '\n' : ''}`;
    },
    end: () => (failures.length === 0 ? '\n' : `\n\n${painter.paint('red', 'Failed tests:')}\n\n${failures.join('')}`),
  };
}

module.exports = { create };
