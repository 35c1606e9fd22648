'use strict';
// Writes the head of an outgoing message, and settles how its body is framed and whether the connection lives on.

const { currentDate } = require('internal/http/date');
const { Kind, checkedText, fieldNamed, forEachHeader } = require('internal/http/headers');

/** @import { Field, GivenHeaders, HeaderValue } from 'internal/http/types' */

/** @typedef {InstanceType<typeof import('internal/http/output').Output>} Output */

const HAS_CLOSE = /(?:^|\W)close(?:$|\W)/i;
const HAS_CHUNKED = /(?:^|\W)chunked(?:$|\W)/i;

const Framing = Object.freeze({ AS_STATED: 0, NO_BODY: 1, LENGTH: 2, CHUNKS: 3, UNTIL_CLOSE: 4 });

const CLOSE_LINE = 'Connection: close\r\n';
const keepAlive = { timeout: 0, max: 0, lines: 'Connection: keep-alive\r\n' };

/** @type {(timeout: number, max: number) => string} */
function keepAliveLines(timeout, max) {
  if (timeout !== keepAlive.timeout || max !== keepAlive.max) {
    const hint = ['Keep-Alive: timeout=', Math.floor(timeout / 1000), max > 0 ? `, max=${max}` : '', '\r\n'];
    Object.assign(keepAlive, {
      timeout,
      max,
      lines: ['Connection: keep-alive\r\n', ...(timeout ? hint : [])].join(''),
    });
  }
  return keepAlive.lines;
}

class HeadWriter {
  /**
   * @param {Output} output
   * @param {string} firstLine
   */
  constructor(output, firstLine) {
    this.output = output;
    this.text = firstLine;
    /** A bit for each Kind. */
    this.kinds = 0;
  }

  /** @type {(kind: number) => boolean} */
  has(kind) {
    return (this.kinds & (1 << kind)) !== 0;
  }

  /** @type {(field: Field, value: HeaderValue) => void} */
  add(field, value) {
    if (!Array.isArray(value)) return this.addLine(field, value);
    const isOneLine = (field.kind === Kind.cookie && value.length > 1) || this.output.uniqueHeaders?.has(field.lower);
    if (isOneLine) return this.addLine(field, value.join('; '));
    for (const each of value) this.addLine(field, each);
  }

  /** @type {(field: Field, value: string | number) => void} */
  addLine(field, value) {
    const { output } = this;
    const text = checkedText(field, value, output.isLenient);
    this.text += field.lineWith(text);
    this.kinds |= 1 << field.kind;
    switch (field.kind) {
      case Kind.OTHER:
        break;
      case Kind['content-length']:
        output.contentLength = +value;
        output.removedContentLength = false;
        break;
      case Kind.connection:
        output.removedConnection = false;
        if (HAS_CLOSE.test(text)) output.isLast = true;
        else output.shouldKeepAlive = true;
        break;
      case Kind['transfer-encoding']:
        output.removedTransferEncoding = false;
        if (HAS_CHUNKED.test(text)) output.isChunked = true;
        break;
      case Kind['content-disposition']:
        output.keepsHeadApart = true;
        break;
    }
  }

  /** @returns {number} How the peer will find the end of the body, by the rules of RFC 9112, 6.3. */
  framing() {
    const { output } = this;
    if (this.has(Kind['content-length']) || this.has(Kind['transfer-encoding'])) return Framing.AS_STATED;
    if (!output.hasBody) return Framing.NO_BODY;
    const mayCount = typeof output.contentLength === 'number' && !output.removedContentLength;
    if (output.chunksByDefault && mayCount && !this.has(Kind.trailer)) return Framing.LENGTH;
    return output.chunksByDefault && !output.removedTransferEncoding ? Framing.CHUNKS : Framing.UNTIL_CLOSE;
  }

  /** @returns {boolean} Whether the connection can carry another message, as far as this head decides it. */
  persists() {
    const { shouldKeepAlive, removedConnection, chunksByDefault, message } = this.output;
    if (removedConnection || !shouldKeepAlive) return shouldKeepAlive;
    // A peer that knows no chunks needs a length. A request without a body needs neither.
    return chunksByDefault || this.has(Kind['content-length']) || Boolean(message.agent);
  }

  /** Adds the fields about the connection and the body that the program has left to us. */
  complete() {
    const { output } = this;
    if (!this.has(Kind.connection)) {
      const persists = this.persists();
      output.isLast = !persists || (output.isLast && !output.removedConnection);
      const hint = output.hintsKeepAlive && !this.has(Kind['keep-alive']) ? output.keepAliveTimeout : 0;
      const invitesMore = persists && !output.reachedMaxRequests;
      if (!output.removedConnection)
        this.text += invitesMore ? keepAliveLines(hint, output.maxRequests | 0) : CLOSE_LINE;
    }
    const framing = this.framing();
    if (framing === Framing.LENGTH) this.text += `Content-Length: ${output.contentLength}\r\n`;
    else if (framing === Framing.UNTIL_CLOSE) output.isLast = true;
    else if (framing !== Framing.AS_STATED) output.isChunked = framing === Framing.CHUNKS;
    if (framing === Framing.CHUNKS) this.text += 'Transfer-Encoding: chunked\r\n';
  }
}

/** @type {(writer: HeadWriter, name: string, value: HeaderValue) => void} */
const addNamed = (writer, name, value) => writer.add(fieldNamed(name), value);

/**
 * @param {Output} output
 * @param {string} firstLine
 * @param {GivenHeaders} [headers]  Written in place of those that were set on the message.
 */
function storeHead(output, firstLine, headers) {
  const writer = new HeadWriter(output, firstLine);
  const list = output.headers;
  if (headers) forEachHeader(headers, addNamed, writer);
  else if (list !== null)
    for (let i = 0; i < list.length; i += 2)
      writer.add(/** @type {Field} */ (list[i]), /** @type {HeaderValue} */ (list[i + 1]));

  if (output.sendDate && !writer.has(Kind.date)) writer.text += currentDate().line;
  if (output.isChunked && (output.statusCode === 204 || output.statusCode === 304)) {
    // A peer may take even the last, empty chunk for the start of the next response.
    output.isChunked = false;
    output.shouldKeepAlive = false;
  }
  writer.complete();
  if (writer.has(Kind.trailer) && !output.isChunked) throw require('internal/http/errors').ERR_HTTP_TRAILER_INVALID();

  output.head = `${writer.text}\r\n`;
  output.isHeadSent = false;
  // The peer answers an expectation before the body is written.
  if (writer.has(Kind.expect)) output.send('', 'latin1');
}

module.exports = { storeHead };
