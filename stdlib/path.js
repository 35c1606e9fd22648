'use strict';

const { defineLazy } = require('internal/launch');
const common = require('internal/path/common');
const { validateString } = require('internal/validators');

const { collapse, endOfLastSegment, startOfSegment } = common;
const SLASH = 47;

/** @param {string[]} paths */
function resolve(...paths) {
  let joined = '';
  for (let i = paths.length - 1; i >= 0; i--) {
    const path = paths[i];
    if (typeof path !== 'string') validateString(path, `paths[${i}]`);
    if (path === '') continue;
    joined = joined === '' ? path : `${path}/${joined}`;
    if (path.charCodeAt(0) === SLASH) return `/${collapse(joined, true)}`;
  }
  // A program may replace process.cwd(), even with one that gives a relative path.
  const cwd = process.cwd();
  if (cwd[0] === '/') return `/${collapse(`${cwd}/${joined}`, true)}`;
  return collapse(`${cwd}/${joined}`, false) || '.';
}

/** @param {string} path */
function normalize(path) {
  const isRooted = isAbsolute(path);
  const body = collapse(path, isRooted);
  if (isRooted && body === '') return '/';
  const trailer = path.charCodeAt(path.length - 1) === SLASH ? '/' : '';
  return isRooted ? `/${body}${trailer}` : `${body || '.'}${trailer}`;
}

/** @param {string} path */
function isAbsolute(path) {
  validateString(path, 'path');
  return path.length > 0 && path.charCodeAt(0) === SLASH;
}

/** @param {string[]} paths */
function join(...paths) {
  let joined = '';
  for (let i = 0; i < paths.length; i++) {
    const path = paths[i];
    validateString(path, 'path');
    if (path !== '') joined = joined === '' ? path : `${joined}/${path}`;
  }
  return joined === '' ? '.' : normalize(joined);
}

/** @type {(from: string, to: string) => string} */
function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  if (from === to) return '';
  const source = resolve(from);
  const target = resolve(to);
  if (source === '/') return target.slice(1);

  let shared = 0; // Ends at a segment's end in both.
  for (let i = 1; ; i++) {
    const one = i < source.length ? source.charCodeAt(i) : SLASH;
    if (one !== (i < target.length ? target.charCodeAt(i) : SLASH)) break;
    if (one === SLASH) shared = i;
    if (i >= source.length || i >= target.length) break;
  }
  let up = '';
  for (let i = shared; i < source.length; i++) {
    if (source.charCodeAt(i) === SLASH) up += up === '' ? '..' : '/..';
  }
  const down = target.slice(shared + 1);
  return up !== '' && down !== '' ? `${up}/${down}` : up + down;
}

/** @param {string} path */
function dirname(path) {
  validateString(path, 'path');
  const start = startOfSegment(path, endOfLastSegment(path));
  if (start < 2) return path[0] === '/' ? '/' : '.';
  return start === 2 && path[0] === '/' ? '//' : path.slice(0, start - 1);
}

/** @param {string} path */
function parse(path) {
  const root = isAbsolute(path) ? '/' : '';
  const end = endOfLastSegment(path);
  const start = startOfSegment(path, end);
  return common.describe(root, start > 1 ? path.slice(0, start - 1) : root, path.slice(start, end));
}

/** @param {string} path */
const toNamespacedPath = (path) => path;

module.exports = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  dirname,
  basename: common.basename,
  extname: common.extname,
  /** @param {Record<string, string>} parts */
  format: (parts) => common.format('/', parts),
  parse,
  /** @type {(path: string, pattern: string) => boolean} */
  matchesGlob: (path, pattern) => require('internal/path/glob').matchesGlob(path, pattern, 'linux'),
  sep: '/',
  delimiter: ':',
};
Object.assign(module.exports, { posix: module.exports, _makeLong: toNamespacedPath });
defineLazy(module.exports, 'win32', () => require('path/win32'));
