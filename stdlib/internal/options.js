'use strict';
// This thread's Node options, by their long names.

const { perLaunch } = require('internal/launch');

const native = binding('options');

/** @type {() => Array<[string, string | true]>} */
const options = perLaunch(() => native.options());

/** @type {(name: string) => any} The last value given, true if it takes none, or undefined. */
const getOption = (name) => options().findLast((option) => option[0] === name)?.[1];

/** @type {(name: string) => any[]} */
const getOptions = (name) => options().flatMap((option) => (option[0] === name ? [option[1]] : []));

const hasOptions = () => options().length > 0;

module.exports = { getOption, getOptions, hasOptions };
