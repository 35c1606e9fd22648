'use strict';
// Which tests run, and in what order.

/** @import { Settings, Test } from 'internal/test/types' */

/** @type {(pattern: string | RegExp) => RegExp} A string may be written as a literal, such as "/a/i". */
function toRegExp(pattern) {
  if (typeof pattern !== 'string') return pattern;
  const [, source = pattern, flags] = /^\/(.*)\/([a-z]*)$/.exec(pattern) ?? [];
  return new RegExp(source, flags);
}

/** @type {(patterns: RegExp[], test: Test) => boolean} */
const isNamedBy = (patterns, test) =>
  patterns.some((pattern) => test.name.search(pattern) >= 0 || test.lineage.join(' ').search(pattern) >= 0);

/** @type {(seed: number, index: number) => number} From 0 up to 1, by the Mulberry32 generator, so that a seed gives Node's order. */
function randomAt(seed, index) {
  let bits = (seed + Math.imul(index + 1, 0x6d2b79f5)) | 0;
  bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
  bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
  return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
}

class Selection {
  #names;
  #skips;
  #tags;
  #only;
  #seed;

  /** @param {Settings} settings */
  constructor({ testNamePatterns, testSkipPatterns, testTagFilters, only, randomSeed }) {
    this.#names = testNamePatterns.map(toRegExp);
    this.#skips = testSkipPatterns.map(toRegExp);
    this.#tags = testTagFilters.map((tag) => tag.toLowerCase());
    this.#only = only;
    this.#seed = randomSeed;
  }

  /** @param {Test} test */
  overlooksOnly({ options, parent }) {
    return this.#only === false && Boolean(options.only || parent?.runsOnlyChosen);
  }

  /** @param {Test} test  Whatever it holds. */
  refuses(test) {
    return this.#only === true && test.options.only === false;
  }

  /** @param {Test} test */
  includes(test) {
    return (
      test.options.relayed !== undefined ||
      (!this.refuses(test) &&
        this.#isChosen(/** @type {Test & { parent: Test }} */ (test)) &&
        this.#passesFilters(test))
    );
  }

  get isRandom() {
    return this.#seed !== undefined;
  }

  /** @type {(tests: unknown[], next: number) => void} In a random order, moves one of those that wait to `next`. */
  drawNext(tests, next) {
    if (this.#seed === undefined) return;
    const drawn = next + Math.floor(randomAt(this.#seed, next) * (tests.length - next));
    tests.splice(next, 0, ...tests.splice(drawn, 1));
  }

  /** @param {Test & { parent: Test }} test */
  #isChosen({ parent, options, hasChosen }) {
    if (this.#only === false || options.only || hasChosen) return true;
    return !(parent.hasChosen || parent.runsOnlyChosen || (this.#only && parent.parent === undefined));
  }

  /** @type {(test: Test) => boolean} */
  #hasWantedName(test) {
    return test.parent !== undefined && (isNamedBy(this.#names, test) || this.#hasWantedName(test.parent));
  }

  /** @type {(test: Test) => boolean} */
  #passesFilters(test) {
    if (isNamedBy(this.#skips, test)) return false;
    const isWanted =
      (this.#names.length === 0 || this.#hasWantedName(test)) && this.#tags.every((tag) => test.tags.has(tag));
    return isWanted || test.children.some((child) => this.#passesFilters(child));
  }
}

module.exports = { Selection };
