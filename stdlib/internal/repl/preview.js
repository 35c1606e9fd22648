'use strict';
// Shows, while the user types, how the line could go on and what it would give.

const { clearLine, cursorTo, moveCursor } = require('internal/readline/cursor');
const { commonPrefix } = require('internal/readline/completion');
const { REPL_MODE_STRICT } = require('internal/repl/evaluate');
const { preferObjectLiteral } = require('internal/repl/syntax');
const { inspect } = require('internal/util/inspect');

/** @import { Server } from 'internal/repl/types' */
/** @import { Key } from 'internal/readline/types' */

const TIME_LIMIT_MS = 300;
const MOST_COLUMNS = 250;
const SHOWN_AS = { breakLength: Infinity, colors: false, compact: true, depth: 1, maxArrayLength: 10, showProxy: true };

/** @type {(server: Server) => string} What all the completions add to the line, if the completer answers at once. */
function sharedContinuation(server) {
  let rest = '';
  server.completer(server.line, (/** @type {unknown} */ error, /** @type {[string[], string]} */ found) => {
    if (!error && found?.[0] && !found[0].includes(found[1]))
      rest = commonPrefix(found[0].filter(Boolean)).slice(found[1].length);
  });
  return rest;
}

const isAllStrict = () => require('internal/options').getOption('--use-strict') !== undefined;

/** @type {(server: Server, thrown: unknown) => boolean} Not if the line is only half typed, or the engine cut it short. */
function isWorthShowing(server, thrown) {
  if (!Error.isError(thrown)) return true;
  const { name, code } = /** @type {CodedError} */ (thrown);
  if (name === 'ReferenceError') return server.replMode === REPL_MODE_STRICT || isAllStrict();
  return name !== 'SyntaxError' && name !== 'EvalError' && code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT';
}

/** @type {(server: Server, code: string) => string | undefined} Nothing for code that would change anything. */
function describeResult(server, code) {
  const sandbox = server.useGlobal ? undefined : server.context;
  let result;
  try {
    result = binding('repl').evaluatePurely(preferObjectLiteral(code), sandbox, TIME_LIMIT_MS);
  } catch (thrown) {
    if (!isWorthShowing(server, thrown)) return undefined;
    result = thrown;
  }
  return result === undefined && server.ignoreUndefined ? undefined : inspect(result, SHOWN_AS);
}

class Preview {
  #server;
  #continuation = '';
  /** How far under the cursor the result stands, or 0. */
  #resultOffset = 0;
  /** The line at which Escape was pressed. @type {string | undefined} */
  #dismissed;

  /** @param {Server} server */
  constructor(server) {
    this.#server = server;
  }

  /** @param {Key} key  Is about to be handled. Some keys take the continuation into the line. */
  beforeKey(key) {
    const server = this.#server;
    const continuation = this.#continuation;
    this.#erase();
    if (key.name === 'escape') this.#dismissed = server.line;
    const accepts = !key.ctrl && !key.meta && /^(return|enter|right|end)$/.test(key.name ?? '');
    if (accepts && continuation !== '') server._insertString(continuation);
  }

  show() {
    const server = this.#server;
    const { line } = server;
    // Completion is off during a paste.
    if (!server.isCompletionEnabled || line.trim() === '' || line === this.#dismissed) return;
    this.#dismissed = undefined;
    if (server.cursor === line.length) this.#showContinuation();
    const code = (line + this.#continuation).trim();
    let result;
    try {
      result = describeResult(server, code);
    } catch {
      return; // The value's own way of being inspected has failed.
    }
    if (result !== undefined && result !== code) this.#showResult(result);
  }

  /** @type {(text: string, mark: string) => string} */
  #dimmed(text, mark) {
    return this.#server.useColors ? `\x1b[90m${text}\x1b[39m` : `${mark}${text}`;
  }

  /** @type {(text: string) => number} Writes after the line, and puts the cursor back. Returns the rows that it went down. */
  #append(text) {
    const server = this.#server;
    const cursor = server.getCursorPos();
    const before = server.getPrompt() + server.line;
    const rowsDown = server._getDisplayPos(before + text).rows - cursor.rows;
    moveCursor(server.output, 0, server._getDisplayPos(before).rows - cursor.rows);
    server.output.write(text);
    cursorTo(server.output, cursor.cols);
    moveCursor(server.output, 0, -rowsDown);
    return rowsDown;
  }

  #showContinuation() {
    const server = this.#server;
    const rest = sharedContinuation(server);
    const text = this.#dimmed(rest, ' // ');
    const fitsRow = server._getDisplayPos(text).cols + server.getCursorPos().cols < server.columns;
    if (rest === '' || !fitsRow) return;
    this.#continuation = rest;
    this.#append(text);
  }

  /** @param {string} result */
  #showResult(result) {
    const server = this.#server;
    const room = Math.min(server.columns, MOST_COLUMNS) - (server.useColors ? 1 : 4);
    const [firstLine] = result.split(/[\r\n\v]/, 1);
    // Half of the room is enough even if each character is a wide one.
    const kept = /^[ -~]*$/.test(firstLine) ? room : room >> 1;
    const text = firstLine.length > kept ? `${firstLine.slice(0, kept - 3)}...` : firstLine;
    this.#resultOffset = this.#append(`\n${this.#dimmed(text, '// ')}`);
  }

  #erase() {
    const { output } = this.#server;
    if (this.#resultOffset > 0) {
      moveCursor(output, 0, this.#resultOffset);
      clearLine(output, 0);
      moveCursor(output, 0, -this.#resultOffset);
    }
    if (this.#continuation !== '') clearLine(output, 1);
    this.#resultOffset = 0;
    this.#continuation = '';
  }
}

module.exports = { Preview };
