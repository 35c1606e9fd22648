'use strict';
// Work on "/"-separated text that the POSIX and Windows flavours of `path` share.

const { validateObject, validateString } = require('internal/validators');

const SLASH = 47;
const DOT = 46;

/**
 * Resolves "." and ".." and drops empty segments. The result has no slash at either end.
 * @param {string} path
 * @param {boolean} isRooted  Whether a ".." that leaves the top is dropped.
 */
function collapse(path, isRooted) {
  const { length } = path;
  let result = '';
  let parentsLength = 0; // Of the leading "../..", which no later ".." removes.
  let runStart = 0; // Ordinary segments are copied a run at a time.
  for (let start = 0, end = 0; start <= length; start = end + 1) {
    end = start;
    while (end < length && path.charCodeAt(end) !== SLASH) end++;
    const size = end - start;
    if (size > 2 || (size > 0 && (path.charCodeAt(start) !== DOT || path.charCodeAt(end - 1) !== DOT))) continue;
    if (runStart < start) result = append(result, path.slice(runStart, start - 1));
    runStart = end + 1;
    if (size !== 2) continue;
    if (result.length > parentsLength) {
      result = result.slice(0, Math.max(result.lastIndexOf('/'), 0));
    } else if (!isRooted) {
      result = append(result, '..');
      parentsLength = result.length;
    }
  }
  return runStart < length ? append(result, path.slice(runStart)) : result;
}

/** @type {(path: string, more: string) => string} */
const append = (path, more) => (path === '' ? more : `${path}/${more}`);

/** @type {(path: string) => number} Where the last segment ends, before any trailing slashes. */
function endOfLastSegment(path) {
  let end = path.length;
  while (end > 0 && path.charCodeAt(end - 1) === SLASH) end--;
  return end;
}

/** @type {(path: string, end: number) => number} */
function startOfSegment(path, end) {
  let start = end;
  while (start > 0 && path.charCodeAt(start - 1) !== SLASH) start--;
  return start;
}

/** @type {(path: string, suffix?: string) => string} */
function basename(path, suffix) {
  if (suffix !== undefined) validateString(suffix, 'suffix');
  validateString(path, 'path');
  if (suffix === path) return '';
  const end = endOfLastSegment(path);
  const start = startOfSegment(path, end);
  const hasSuffix = suffix !== undefined && suffix.length < end - start && path.endsWith(suffix, end);
  return path.slice(start, hasSuffix ? end - suffix.length : end);
}

/** @param {string} path */
function extname(path) {
  validateString(path, 'path');
  const end = endOfLastSegment(path);
  for (let i = end - 1; i > 0; i--) {
    const code = path.charCodeAt(i);
    if (code === SLASH) break;
    if (code !== DOT) continue;
    const before = path.charCodeAt(i - 1);
    const isParent = before === DOT && i === end - 1 && (i === 1 || path.charCodeAt(i - 2) === SLASH);
    return before === SLASH || isParent ? '' : path.slice(i, end);
  }
  return '';
}

/** @type {(root: string, dir: string, base: string) => Record<string, string>} The result of parse(). */
function describe(root, dir, base) {
  const ext = extname(base);
  return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
}

/** @type {(separator: string, parts: Record<string, string>) => string} */
function format(separator, parts) {
  validateObject(parts, 'pathObject');
  const { root, ext } = parts;
  const dir = parts.dir || root;
  const base = parts.base || `${parts.name || ''}${!ext || ext[0] === '.' ? '' : '.'}${ext || ''}`;
  if (!dir) return base;
  return dir === root ? `${dir}${base}` : `${dir}${separator}${base}`;
}

module.exports = { basename, collapse, describe, endOfLastSegment, extname, format, startOfSegment };
