'use strict';
// Which of the stdlib's modules a program may load.

const native = binding('stdlib');

/** These need the "node:" prefix. */
const SCHEME_ONLY = new Set(['sea', 'sqlite', 'test', 'test/reporters']);

const PRIVATE_FOLDERS = ['internal/', 'vendor/', 'classic/'];

/** @type {(id: string) => boolean} Takes an id without "node:". */
const isPublicBuiltin = (id) => native.has(id) && !PRIVATE_FOLDERS.some((folder) => id.startsWith(folder));

/** @type {() => string[]} */
const publicBuiltins = () => native.ids('').filter(isPublicBuiltin);

module.exports = { SCHEME_ONLY, isPublicBuiltin, publicBuiltins };
