'use strict';
// Splits a regular expression literal for highlighting. A token's depth picks its colour.

/** Each rule's groups are tokens, at these depths below the current one. @type {Array<[RegExp, number[]]>} */
const OUTSIDE_CLASS = [
  [/(\\k<)([^>]*)(>)/y, [-1, 0, -1]],
  [/(\\[pPu]\{)([^}]*)(\})/y, [0, 1, 0]],
  [/(\\x..|\\.)/suy, [1]],
  [/(\{)(\d+)(,?)(\d*)(\})/y, [0, 2, 1, 2, 0]],
  [/([*+?|^$,])/y, [3]],
  [/(\.)/y, [2]],
  [/(.)/suy, [1]],
];
/** @type {Array<[RegExp, number[]]>} */
const INSIDE_CLASS = [
  [/(\\[pP]\{)([^}]*)(\})/y, [0, 0, 0]],
  [/(\\.)/suy, [0]],
  [/(?<!\[)(-)(?!\])/y, [1]],
  [/(.)/suy, [0]],
];
const GROUP_START = /\((?:(\?<)([^=!>]+)(>)|(\?<?[=!:]))?/y;

/** @type {(literal: string) => Array<[string, number]>} */
function tokenize(literal) {
  const end = literal.lastIndexOf('/');
  const source = literal.slice(1, end);
  /** @type {Array<[string, number]>} */
  const tokens = [['/', 0]];
  let depth = 1;
  let inClass = false;
  let at = 0;

  /** @type {(pattern: RegExp, depths: number[]) => boolean} */
  function take(pattern, depths) {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    if (!match) return false;
    for (const [i, offset] of depths.entries()) if (match[i + 1]) tokens.push([match[i + 1], depth + offset]);
    at = pattern.lastIndex;
    return true;
  }

  while (at < source.length) {
    const character = source[at];
    if (character === (inClass ? ']' : ')')) {
      tokens.push([source[at++], --depth]);
      inClass = false;
    } else if (!inClass && character === '[') {
      tokens.push([source[at++], depth++]);
      inClass = true;
    } else if (!inClass && character === '(') {
      tokens.push(['(', depth]);
      take(GROUP_START, [0, 1, 0, 0]);
      depth++;
    } else {
      (inClass ? INSIDE_CLASS : OUTSIDE_CLASS).some(([pattern, depths]) => take(pattern, depths));
    }
  }
  tokens.push(['/', 0]);
  if (end + 1 < literal.length) tokens.push([literal.slice(end + 1), 1]);
  return tokens;
}

module.exports = { tokenize };
