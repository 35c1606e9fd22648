'use strict';

const { codedErrors } = require('internal/errors/define');
const { validateObject } = require('internal/validators');

/** @import { FailureDetails } from 'internal/assert/types' */

const OMITTED_CHARACTERS = 512;
const MOST_SHOWN_LINES = 10;
/** Without a prototype, because a test may have polluted Object's. */
const NAME = { __proto__: null, value: 'AssertionError', writable: true, configurable: true };

/** @param {unknown} value  The message has shown it already. */
function abbreviate(value) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', MOST_SHOWN_LINES + 1);
  if (lines.length > MOST_SHOWN_LINES) return `${lines.slice(0, MOST_SHOWN_LINES).join('\n')}\n...`;
  // As in Node, it is the start of a long line that is left out.
  return value.length > OMITTED_CHARACTERS ? `${value.slice(OMITTED_CHARACTERS)}...` : value;
}

class AssertionError extends Error {
  /** @param {FailureDetails} options */
  constructor(options) {
    validateObject(options, 'options');
    const { message, actual, expected, operator, diff = 'simple', stackStartFn } = options;
    super(
      require('internal/assert/messages').describeFailure(
        /** @type {import('./messages').Failure} */ ({ actual, expected, operator, diff }),
        message,
      ),
    );
    this.generatedMessage = !message;
    Object.defineProperty(this, 'name', NAME);
    this.code = 'ERR_ASSERTION';
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
    this.diff = diff;
    codedErrors.add(this);
    Error.captureStackTrace(this, stackStartFn ?? new.target);
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** @type {(depth: number, options: object, inspect: Function) => string} */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options, inspect) {
    const { actual, expected } = this;
    Object.assign(this, { actual: abbreviate(actual), expected: abbreviate(expected) });
    try {
      return inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Object.assign(this, { actual, expected });
    }
  }
}

module.exports = { AssertionError };
