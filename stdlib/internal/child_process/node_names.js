'use strict';
// The links and copies that this program has made of process.execPath. It expects them to be `node`, whereas any other
// link to a packed executable, such as one that an installer made, is the app.

const fs = require('fs');
const { basename, resolve } = require('path');
const { nodeMarker } = require('internal/child_process/command');

/** @type {Set<string>} */
const names = new Set();

/** @type {(command: import('internal/child_process/command').Command) => string | undefined} */
function markerFor({ file, args, cwd = '.' }) {
  if (names.has(resolve(cwd, file))) return '1';
  const words = [file, ...args];
  const named = [...names].find((path) => words.some((word) => word.includes(basename(path))) && fs.existsSync(path));
  return named && fs.realpathSync(named);
}

/** @param {string} path */
function addNodeName(path) {
  names.add(resolve(path));
  nodeMarker.forOtherNames = markerFor;
}

module.exports = { addNodeName };
