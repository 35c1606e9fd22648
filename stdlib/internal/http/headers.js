'use strict';
// Checks the names and values of outgoing headers, and keeps a message's list of them.

/** @import { GivenHeaders, HeaderList, HeaderValue } from 'internal/http/types' */

const TOKEN = /^[\^_`a-zA-Z\-0-9!#$%&'*+.|~]+$/;
const INVALID_CHARACTER = /[^\t\x20-\x7e\x80-\xff]/;
/** What even the Fetch standard forbids. */
const UNSAFE_CHARACTER = /[\0\r\n\u0100-\uffff]/;

/** Programs use few names, but a proxy passes on any that it is sent. */
const MAX_CACHED_NAMES = 512;
const MAX_CACHED_LENGTH = 256;

/** The names that the head's framing depends on, or that are written in a way of their own. */
const Kind = Object.freeze({
  OTHER: 0,
  connection: 1,
  'content-length': 2,
  'transfer-encoding': 3,
  date: 4,
  expect: 5,
  trailer: 6,
  'keep-alive': 7,
  'content-disposition': 8,
  cookie: 9,
});

const errors = () => require('internal/http/errors');

/** A name that has been checked. */
class Field {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.lower = name.toLowerCase();
    this.prefix = `${name}: `;
    /** @type {number} */
    this.kind = Object.hasOwn(Kind, this.lower) ? Kind[/** @type {keyof typeof Kind} */ (this.lower)] : Kind.OTHER;
    /** The last value that passed the strict check. Most headers have the same one every time. */
    this.checkedValue = '';
    /** The line that has this value, once it has been written. */
    this.checkedLine = '';
  }

  /** @param {string} text  It has been checked. */
  lineWith(text) {
    if (text !== this.checkedValue) return `${this.prefix}${text}\r\n`;
    return (this.checkedLine ||= `${this.prefix}${text}\r\n`);
  }
}

/** @type {Map<string, Field>} */
const fields = new Map();

/** @type {(text: string) => boolean} */
const isToken = (text) => TOKEN.test(text);

/** @type {(text: unknown, isLenient?: boolean) => boolean} */
const hasInvalidCharacter = (text, isLenient) =>
  (isLenient ? UNSAFE_CHARACTER : INVALID_CHARACTER).test(/** @type {string} */ (text));

/** @type {(name: string, label?: string) => void} */
function validateHeaderName(name, label) {
  if (typeof name !== 'string' || !isToken(name)) throw errors().ERR_INVALID_HTTP_TOKEN(label || 'Header name', name);
}

/** @type {(name: string, value: unknown, isLenient?: boolean) => void} */
function validateHeaderValue(name, value, isLenient) {
  if (value === undefined) throw errors().ERR_HTTP_INVALID_HEADER_VALUE(value, name);
  if (hasInvalidCharacter(value, isLenient)) throw errors().ERR_INVALID_CHAR('header content', name);
}

/** @type {(name: string) => Field} Throws for a bad name. */
function fieldNamed(name) {
  let field = fields.get(name);
  if (field === undefined) {
    validateHeaderName(name);
    field = new Field(name);
    if (fields.size === MAX_CACHED_NAMES) fields.clear();
    if (name.length <= MAX_CACHED_LENGTH) fields.set(name, field);
  }
  return field;
}

/** @type {(name: string) => string} */
const lowerName = (name) => fields.get(name)?.lower ?? name.toLowerCase();

/** @type {(field: Field, value: HeaderValue, isLenient: boolean) => string} The value as text. Throws for a bad one. */
function checkedText(field, value, isLenient) {
  if (typeof value === 'number') return `${value}`;
  if (value === field.checkedValue) return value;
  const text = value === undefined ? value : `${value}`;
  validateHeaderValue(field.name, text, isLenient);
  if (!isLenient && text.length <= MAX_CACHED_LENGTH) {
    field.checkedValue = text;
    field.checkedLine = '';
  }
  return text;
}

/**
 * @param {HeaderList | null} list  Fields and their values by turns.
 * @param {string} lower
 * @returns {number} Where the field is, or -1.
 */
function findField(list, lower) {
  if (list !== null)
    for (let i = 0; i < list.length; i += 2) if (/** @type {Field} */ (list[i]).lower === lower) return i;
  return -1;
}

/**
 * Calls `visit` for each header of an object, a flat array or an array of pairs.
 * @template T
 * @param {GivenHeaders} headers
 * @param {(context: T, name: string, value: HeaderValue) => void} visit
 * @param {T} context
 */
function forEachHeader(headers, visit, context) {
  if (!Array.isArray(headers)) {
    for (const name in headers) if (Object.hasOwn(headers, name)) visit(context, name, headers[name]);
  } else if (Array.isArray(headers[0])) {
    for (const pair of /** @type {Array<[string, string]>} */ (headers)) visit(context, pair[0], pair[1]);
  } else {
    if (headers.length % 2 !== 0) throw require('internal/errors').ERR_INVALID_ARG_VALUE('headers', headers);
    for (let i = 0; i < headers.length; i += 2) visit(context, /** @type {string} */ (headers[i]), headers[i + 1]);
  }
}

module.exports = {
  Kind,
  checkedText,
  fieldNamed,
  findField,
  forEachHeader,
  hasInvalidCharacter,
  isToken,
  lowerName,
  validateHeaderName,
  validateHeaderValue,
};
