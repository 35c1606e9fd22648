'use strict';
// What the build has found out for the loaders. internal/snapshot/remembered fills it in.

const { cache } = require('internal/launch');

const { hasChangedFiles } = binding('resolver');

/**
 * @typedef {object} Folder
 * @property {string[]} paths  Its modules' `module.paths`.
 * @property {import('./resolution').Scope | null | undefined} scope
 * @property {Map<string, string>} required  Where a request from it leads, if nothing in the loader is replaced.
 */

const prepared = cache({
  /** @type {Map<string, Folder>} */
  folders: new Map(),
  /** By the importer's URL and the specifier. @type {Map<string, Map<string, string>>} */
  imports: new Map(),
  /** @type {Map<string, string>} */
  sources: new Map(),
  /** How many conditions the answers were found with. A launch can only add some. */
  conditionCount: 0,
  /** @type {((kind: 'require' | 'import', request: string, from: string) => string | undefined) | undefined} Set in a rehearsal. */
  onMiss: undefined,
  /** False once the app has changed a file that the build looked at. */
  holds: () => !hasChangedFiles(),
});

module.exports = prepared;
