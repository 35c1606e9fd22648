'use strict';
// Writes the head of an outgoing message, and settles how its body is framed and whether the connection lives on.

const { currentDate } = require('internal/http/date');
const { Kind, checkedText, fieldNamed, forEachHeader } = require('internal/http/headers');

/** @typedef {InstanceType<typeof import('internal/http/output').Output>} Output */

const HAS_CLOSE = /(?:^|\W)close(?:$|\W)/i;
const HAS_CHUNKED = /(?:^|\W)chunked(?:$|\W)/i;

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

  /** @type {(field: any, value: any) => void} */
  add(field, value) {
    if (!Array.isArray(value)) return this.addLine(field, value);
    const isOneLine = (field.kind === Kind.cookie && value.length > 1) || this.output.uniqueHeaders?.has(field.lower);
    if (isOneLine) return this.addLine(field, value.join('; '));
    for (const each of value) this.addLine(field, each);
  }

  /** @type {(field: any, value: any) => void} */
  addLine(field, value) {
    const { output } = this;
    const text = checkedText(field, value, output.isLenient);
    this.text += `${field.prefix}${text}\r\n`;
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

  addConnection() {
    const { output } = this;
    if (output.removedConnection) {
      output.isLast = !output.shouldKeepAlive;
    } else if (!this.has(Kind.connection)) {
      const canDelimit = output.chunksByDefault || this.has(Kind['content-length']) || output.message.agent;
      if (!output.shouldKeepAlive || !canDelimit) {
        output.isLast = true;
        this.text += 'Connection: close\r\n';
      } else if (output.reachedMaxRequests) {
        this.text += 'Connection: close\r\n';
      } else {
        const timeout = output.hintsKeepAlive && !this.has(Kind['keep-alive']) ? output.keepAliveTimeout : 0;
        this.text += keepAliveLines(timeout, output.maxRequests | 0);
      }
    }
  }

  addFraming() {
    const { output } = this;
    if (this.has(Kind['content-length']) || this.has(Kind['transfer-encoding'])) return;
    if (!output.hasBody) {
      output.isChunked = false;
    } else if (!output.chunksByDefault) {
      output.isLast = true;
    } else if (typeof output.contentLength === 'number' && !this.has(Kind.trailer) && !output.removedContentLength) {
      this.text += `Content-Length: ${output.contentLength}\r\n`;
    } else if (output.removedTransferEncoding) {
      output.isLast = true;
    } else {
      this.text += 'Transfer-Encoding: chunked\r\n';
      output.isChunked = true;
    }
  }
}

/** @type {(writer: HeadWriter, name: any, value: any) => void} */
const addNamed = (writer, name, value) => writer.add(fieldNamed(name), value);

/**
 * @param {Output} output
 * @param {string} firstLine
 * @param {any} [headers]  Written in place of those that were set on the message.
 */
function storeHead(output, firstLine, headers) {
  const writer = new HeadWriter(output, firstLine);
  const list = output.headers;
  if (headers) forEachHeader(headers, addNamed, writer);
  else if (list !== null) for (let i = 0; i < list.length; i += 2) writer.add(list[i], list[i + 1]);

  if (output.sendDate && !writer.has(Kind.date)) writer.text += currentDate().line;
  if (output.isChunked && (output.statusCode === 204 || output.statusCode === 304)) {
    // A peer may take even the last, empty chunk for the start of the next response.
    output.isChunked = false;
    output.shouldKeepAlive = false;
  }
  writer.addConnection();
  writer.addFraming();
  if (writer.has(Kind.trailer) && !output.isChunked) throw require('internal/http/errors').ERR_HTTP_TRAILER_INVALID();

  output.head = `${writer.text}\r\n`;
  output.isHeadSent = false;
  // The peer answers an expectation before the body is written.
  if (writer.has(Kind.expect)) output.send('', 'latin1');
}

module.exports = { storeHead };
