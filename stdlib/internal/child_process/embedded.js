'use strict';
// Another program cannot see the embedded files. JavaScript is therefore run by this executable, and any other file
// reaches the child as an open descriptor. docs/compatibility/files.md has the rules.

const fs = require('fs');
const { VIRTUAL_ROOT } = require('internal/child_process/command');
const { IGNORE } = require('internal/child_process/stdio');
const { basename, join, resolve } = require('path');

/** @typedef {import('internal/child_process/command').Command} Command */

/** Above the descriptors that shell scripts name. */
const FIRST_SLOT = 20;
const SHEBANG_LIMIT = 256;
const NODE_SHEBANG = /^#![^\n]*[/ ]node(?:js)?(?:\s|$)/;
const SHELLS = ['sh', 'bash', 'dash', 'zsh', 'ash'];
/** In a shell's command: a path in quotes or a bare one, with the "node" before it if there is one. */
const EMBEDDED_WORD = new RegExp(
  `(?<![^\\s;&|(<=])(node(?: +-\\S+)* +)?(?:"(${VIRTUAL_ROOT}/[^"]*)"|'(${VIRTUAL_ROOT}/[^']*)'|(${VIRTUAL_ROOT}/[^\\s;&|<>()"']*))`,
  'g',
);

/** In a shell's command: a word that may be a relative path, unless it is where output goes. */
const RELATIVE_WORD = /(?<![^\s;&|(<])(?<!>\s*)(?:"([^"$`\\]*)"|'([^']*)'|([^\s;&|<>()"'$`\\]+))(?![^\s;&|<>)])/g;

/** @type {(path: string) => boolean} */
const isEmbedded = (path) => `${path}/`.startsWith(`${VIRTUAL_ROOT}/`);
/** @type {(path: string) => boolean} */
const isEmbeddedFile = (path) => isEmbedded(path) && fs.existsSync(path) && fs.statSync(path).isFile();
/** @type {(text: string) => string} */
const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {string} path */
function isNodeScript(path) {
  const start = new Uint8Array(SHEBANG_LIMIT);
  const fd = fs.openSync(path, 'r');
  fs.readSync(fd, start);
  fs.closeSync(fd);
  return NODE_SHEBANG.test(String.fromCharCode(...start));
}

/** @type {(command: Command, path: string) => number} */
function passFile(command, path) {
  const fd = fs.openSync(path, 'r');
  const earlier = command.afterStart;
  command.afterStart = () => {
    fs.closeSync(fd);
    earlier?.();
  };
  while (command.stdio.length < FIRST_SLOT) command.stdio.push(IGNORE);
  return command.stdio.push(fd) - 1;
}

/**
 * Spells out the words that name embedded files. One without a dot or a slash is as likely a program or a verb.
 * @type {(line: string, locate: (word: string) => string) => string}
 */
function locateWords(line, locate) {
  return line.replace(RELATIVE_WORD, (whole, doubled, single, bare) => {
    const word = doubled ?? single ?? bare;
    const path = /[./]/.test(word) ? locate(word) : word;
    return path === word ? whole : quote(path);
  });
}

/** @type {(command: Command, line: string) => string} */
function adaptShellLine(command, line) {
  const { execPath } = process;
  return line.replace(EMBEDDED_WORD, (whole, node, doubled, single, bare, offset) => {
    const path = doubled ?? single ?? bare;
    if (node) return quote(execPath) + whole.slice('node'.length);
    const phrase = line
      .slice(0, offset)
      .split(/[;&|(\n]/)
      .at(-1);
    if (phrase.includes(execPath) || !isEmbeddedFile(path)) return whole;
    if (phrase.trim() === '' && isNodeScript(path)) return `${quote(execPath)} ${whole}`;
    return `/dev/fd/${passFile(command, path)}`;
  });
}

/**
 * In any existing folder, a command such as "rm -r build" would act on files that are not the app's.
 * @param {Command} command
 */
function runInEmptyFolder(command) {
  try {
    const folder = fs.mkdtempSync(join(require('os').tmpdir(), 'evpack-cwd-'));
    fs.chmodSync(folder, 0o555);
    command.cwd = folder;
    command.afterExit = () => {
      if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
    };
  } catch (error) {
    // With no temporary folder the embedded one stays, and the spawn fails with ENOENT.
    if (error.syscall !== 'mkdtemp') throw error;
  }
}

/** @param {Command} command */
function adaptToEmbeddedFiles(command) {
  const cwd = resolve(command.cwd ?? '.');
  /** @type {(word: string) => string} */
  const locate = (word) => (word !== '' && isEmbeddedFile(resolve(cwd, word)) ? resolve(cwd, word) : word);
  const [name, ...words] = command.args;
  if (command.file.includes('/')) command.file = locate(command.file);

  if (isEmbeddedFile(command.file) && isNodeScript(command.file)) {
    words.unshift(command.file);
    command.file = process.execPath;
  } else if (basename(command.file) === 'node' && words.some((word) => isEmbedded(locate(word)))) {
    command.file = process.execPath;
  }

  if (command.file === process.execPath) {
    const script = words.findIndex((word) => !word.startsWith('-'));
    const runsText = words.slice(0, script).some((word) => /^(?:-e|-p|-pe|--eval|--print)$/.test(word));
    if (script !== -1 && !runsText && isEmbedded(cwd)) words[script] = resolve(cwd, words[script]);
    command.args = [name, ...words];
  } else if (SHELLS.includes(basename(command.file)) && words[0] === '-c' && words.length > 1) {
    command.args[2] = adaptShellLine(command, locateWords(words[1], locate));
  } else {
    if (isEmbeddedFile(command.file)) command.programSlot = passFile(command, command.file);
    /** @type {(word: string) => string} */
    const pass = (word) => (isEmbeddedFile(locate(word)) ? `/dev/fd/${passFile(command, locate(word))}` : word);
    command.args = [name, ...words.map(pass)];
  }

  command.cwd = cwd;
  if (isEmbedded(cwd) && fs.existsSync(cwd)) runInEmptyFolder(command);
}

module.exports = { adaptToEmbeddedFiles };
