'use strict';
// Prints results in the style of Node's "spec" reporter.

const { writeStdio } = require('internal/process/stdio');

/** @type {(text: string, indent?: string) => void} */
const print = (text, indent = '') => writeStdio(1, `${text.replace(/^(?=.)/gm, indent)}\n`);

/** @param {unknown} error */
const describeError = (error) => require('internal/util/inspect').inspect(error);

/** @param {any} test */
function outcomeOf(test) {
  if (test.skip && !test.failure) return 'skipped';
  if (test.todo) return 'todo';
  if (!test.failure) return 'pass';
  return test.failure.cancelled ? 'cancelled' : 'fail';
}

/** @param {any} test */
function resultLine(test) {
  const mark = test.failure ? '✖' : test.skip ? '﹣' : '✔';
  const reason = test.skip || test.todo;
  const note = reason === true ? (test.skip ? 'SKIP' : 'TODO') : reason;
  return `${mark} ${test.name} (${test.duration.toFixed(3)}ms)${note ? ` # ${note}` : ''}`;
}

class Reporter {
  #counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  /** @type {string[]} */
  #failures = [];
  #announced = new WeakSet();

  /** @type {(test: any) => string} Prints the headings above a test, once each, and returns its indentation. */
  #announceParents({ parent }) {
    if (parent.parent === undefined) return '';
    const indent = this.#announceParents(parent);
    if (!this.#announced.has(parent)) print(`▶ ${parent.name}`, indent);
    this.#announced.add(parent);
    return `${indent}  `;
  }

  /** @param {any} test */
  ended(test) {
    const outcome = outcomeOf(test);
    const indent = this.#announceParents(test);
    print(resultLine(test), indent);
    for (const message of test.diagnostics) print(`ℹ ${message}`, indent);
    this.#counts[test.isSuite ? 'suites' : 'tests']++;
    if (!test.isSuite) this.#counts[outcome]++;
    if (outcome !== 'fail' && outcome !== 'cancelled') return;
    const { error } = test.failure;
    this.#addFailure(resultLine(test), error?.code === 'ERR_TEST_FAILURE' ? error.message : describeError(error));
  }

  /** @type {(test: any, error: unknown) => void} */
  strayError(test, error) {
    this.#addFailure(
      `✖ An error came ${test ? `after "${test.name}" had ended` : 'from outside any test'}`,
      describeError(error),
    );
  }

  /** @type {(heading: string, details: string) => void} */
  #addFailure(heading, details) {
    this.#failures.push(`${heading}\n${details.replace(/^/gm, '  ')}`);
  }

  /** @type {(isCutShort: boolean) => boolean} Prints the summary, and says whether all went well. */
  finish(isCutShort) {
    if (isCutShort) this.#failures.push('✖ The process ended before its tests did');
    for (const [name, count] of Object.entries(this.#counts)) print(`ℹ ${name} ${count}`);
    print(`ℹ duration_ms ${binding('core').now().toFixed(3)}`);
    if (this.#failures.length > 0) print(`\n✖ failing tests:\n\n${this.#failures.join('\n\n')}`);
    return this.#failures.length === 0;
  }
}

module.exports = { Reporter };
