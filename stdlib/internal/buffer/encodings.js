'use strict';
// Buffer's encodings, numbered as in runtime/buffer/encoding.h.

const { ERR_UNKNOWN_ENCODING } = require('internal/errors');

const UTF8 = 0;
const UTF16LE = 1;
const LATIN1 = 2;
const ASCII = 3;
const BASE64 = 4;
const BASE64URL = 5;
const HEX = 6;
/** No encoding: a binding that is given it returns a Buffer. */
const BUFFER = 7;

const NAMES = ['utf8', 'utf16le', 'latin1', 'ascii', 'base64', 'base64url', 'hex'];

/** @type {(name: string) => number | undefined} */
function lookUp(name) {
  switch (name) {
    case 'utf8':
    case 'utf-8':
      return UTF8;
    case 'hex':
      return HEX;
    case 'base64':
      return BASE64;
    case 'latin1':
    case 'binary':
      return LATIN1;
    case 'ascii':
      return ASCII;
    case 'base64url':
      return BASE64URL;
    case 'utf16le':
    case 'utf-16le':
    case 'ucs2':
    case 'ucs-2':
      return UTF16LE;
    default:
      return undefined;
  }
}

/** @type {(name: any) => number | undefined} The number of a name in any case, or undefined for anything else. */
function encodingId(name) {
  return typeof name === 'string' ? (lookUp(name) ?? lookUp(name.toLowerCase())) : undefined;
}

/** @type {(name: any) => number} Like encodingId(), but converts the name to a string, and throws if it is unknown. */
function requireEncodingId(name) {
  const id = lookUp(name) ?? encodingId(`${name}`);
  if (id === undefined) throw ERR_UNKNOWN_ENCODING(name);
  return id;
}

/** @type {(name: any) => string | undefined} The usual spelling of a name. No name at all means "utf8". */
function normalizeEncoding(name) {
  return name === undefined || name === null || name === '' ? 'utf8' : NAMES[encodingId(name)];
}

module.exports = {
  ASCII,
  BASE64,
  BASE64URL,
  BUFFER,
  HEX,
  LATIN1,
  UTF16LE,
  UTF8,
  encodingId,
  normalizeEncoding,
  requireEncodingId,
};
