'use strict';
// The settings of a run: the options of run(), or the same from the command line.

const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('internal/errors');
const { getOption, getOptions } = require('internal/options');
const { validateOptions } = require('internal/test/declaration');
const check = require('internal/validators');

/** @import { RunOptions, Settings } from 'internal/test/types' */

/** @type {Record<string, string>} The options that are lists, and their flags. */
const LISTS = {
  testNamePatterns: '--test-name-pattern',
  testSkipPatterns: '--test-skip-pattern',
  testTagFilters: '--experimental-test-tag-filter',
  coverageExcludeGlobs: '--test-coverage-exclude',
  coverageIncludeGlobs: '--test-coverage-include',
};
/** @type {Record<string, string>} */
const NUMBERS = {
  concurrency: '--test-concurrency',
  timeout: '--test-timeout',
  randomSeed: '--test-random-seed',
  lineCoverage: '--test-coverage-lines',
  branchCoverage: '--test-coverage-branches',
  functionCoverage: '--test-coverage-functions',
};
/** @type {Record<string, string>} */
const SWITCHES = {
  only: '--test-only',
  forceExit: '--test-force-exit',
  randomize: '--test-randomize',
  coverage: '--experimental-test-coverage',
  coverageIncludeAll: '--test-coverage-include-all',
  watch: '--watch',
};
const PATHS = { globalSetupPath: '--test-global-setup', rerunFailuresFilePath: '--test-rerun-failures' };

/** @type {(value: unknown, name: string) => unknown[]} */
function readList(value, name) {
  const list = [value ?? []].flat();
  const allowsRegExp = name.endsWith('Patterns');
  list.forEach((item, i) => {
    if (typeof item === 'string' || (allowsRegExp && item instanceof RegExp)) return;
    throw ERR_INVALID_ARG_TYPE(`options.${name}[${i}]`, allowsRegExp ? ['string', 'RegExp'] : 'string', item);
  });
  return list;
}

/** @param {RunOptions} options */
function validateFileOptions({ files, globPatterns, shard, cwd, isolation, env, argv = [], execArgv = [] }) {
  if (files !== undefined) check.validateArray(files, 'options.files');
  if (globPatterns !== undefined) check.validateArray(globPatterns, 'options.globPatterns');
  if (files !== undefined && /** @type {number} */ (globPatterns?.length) > 0) {
    throw ERR_INVALID_ARG_VALUE(
      'options.globPatterns',
      globPatterns,
      "is not supported when specifying 'options.files'",
    );
  }
  if (shard !== undefined) {
    check.validateObject(shard, 'options.shard');
    check.validateInteger(shard.total, 'options.shard.total', 1);
    check.validateInteger(shard.index, 'options.shard.index', 1, shard.total);
  }
  check.validateString(cwd, 'options.cwd');
  check.validateOneOf(isolation, 'options.isolation', ['process', 'none']);
  check.validateStringArray(argv, 'options.argv');
  check.validateStringArray(execArgv, 'options.execArgv');
  if (env === undefined) return;
  check.validateObject(env, 'options.env');
  if (isolation === 'none') throw ERR_INVALID_ARG_VALUE('options.env', env, "is not supported with isolation='none'");
}

/** @param {Settings} settings */
function validateCombination(settings) {
  const { watch, rerunFailuresFilePath, shard } = settings;
  /** @type {(names: Array<keyof Settings>, mode: string) => void} */
  function refuse(names, mode) {
    const name = names.find((each) => settings[each] !== undefined && settings[each] !== false);
    if (name) throw ERR_INVALID_ARG_VALUE(`options.${name}`, settings[name], `is not supported with ${mode} mode`);
  }
  if (watch) refuse(['forceExit', 'randomSeed', 'randomize'], 'watch');
  if (watch && shard) throw ERR_INVALID_ARG_VALUE('options.shard', watch, 'shards not supported with watch mode');
  if (rerunFailuresFilePath) refuse(['randomSeed', 'randomize'], 'rerun failures');
}

/** @type {(options: RunOptions) => Settings} */
function readSettings(options) {
  check.validateObject(options, 'options');
  const settings = /** @type {Settings & Record<string, unknown>} */ ({
    ...options,
    isolation: options.isolation ?? 'process',
    cwd: options.cwd ?? process.cwd(),
  });
  validateOptions(settings);
  validateFileOptions(settings);
  if (settings.setup !== undefined) check.validateFunction(settings.setup, 'options.setup');
  for (const name of Object.keys(LISTS)) settings[name] = readList(settings[name], name);
  for (const name of Object.keys(SWITCHES)) check.validateBoolean(settings[name] ?? false, `options.${name}`);
  for (const name of ['lineCoverage', 'branchCoverage', 'functionCoverage']) {
    check.validateInteger((settings[name] ??= 0), `options.${name}`, 0, 100);
  }
  for (const name of Object.keys(PATHS)) {
    if (settings[name] === undefined) continue;
    check.validateString(settings[name], `options.${name}`);
    settings[name] = require('path').resolve(settings.cwd, settings[name]);
  }
  validateCombination(settings);
  if (settings.randomize) settings.randomSeed ??= Math.floor(Math.random() * 2 ** 32);
  if (settings.randomSeed !== undefined) check.validateUint32(settings.randomSeed, 'options.randomSeed');
  return settings;
}

/** @returns {RunOptions} */
function optionsFromFlags() {
  /** @type {RunOptions & Record<string, unknown>} */
  const options = {};
  for (const [name, flag] of Object.entries(LISTS)) options[name] = getOptions(flag);
  for (const [name, flag] of Object.entries(NUMBERS)) options[name] = getOption(flag) && Number(getOption(flag));
  for (const [name, flag] of Object.entries({ ...SWITCHES, ...PATHS })) options[name] = getOption(flag);
  for (const name of ['lineCoverage', 'branchCoverage', 'functionCoverage']) {
    check.validateInteger(options[name] ?? 0, NUMBERS[name], 0, 100);
  }
  if (options.randomSeed !== undefined) check.validateUint32(options.randomSeed, NUMBERS.randomSeed);
  options.timeout ||= undefined;
  return options;
}

/** @type {(settings: Settings) => string[]} What a file's own process has to know. */
function flagsForChild(settings) {
  const lists = /** @type {const} */ (['testNamePatterns', 'testSkipPatterns', 'testTagFilters']);
  return [
    ...lists.flatMap((name) => settings[name].map((/** @type {unknown} */ item) => `${LISTS[name]}=${item}`)),
    .../** @type {const} */ (['timeout', 'randomSeed'])
      .filter((name) => Number.isFinite(settings[name]))
      .map((name) => `${NUMBERS[name]}=${settings[name]}`),
    .../** @type {const} */ (['only', 'forceExit']).filter((name) => settings[name]).map((name) => SWITCHES[name]),
    ...(settings.rerunFailuresFilePath ? [`${PATHS.rerunFailuresFilePath}=${settings.rerunFailuresFilePath}`] : []),
  ];
}

module.exports = { flagsForChild, optionsFromFlags, readSettings };
