'use strict';
// Reads the whole of a stream or an async iterable.

const { Buffer } = require('buffer');

/** @typedef {AsyncIterable<any>} Source */

/** @type {(stream: Source) => Promise<any>} */
async function blob(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return new (require('buffer').Blob)(chunks);
}

/** @type {(stream: Source) => Promise<ArrayBuffer>} */
async function arrayBuffer(stream) {
  return (await blob(stream)).arrayBuffer();
}

/** @type {(stream: Source) => Promise<Uint8Array>} */
async function buffer(stream) {
  return Buffer.from(await arrayBuffer(stream));
}

/** @type {(stream: Source) => Promise<Uint8Array>} */
async function bytes(stream) {
  return new Uint8Array(await arrayBuffer(stream));
}

/** @type {(stream: Source) => Promise<string>} */
async function text(stream) {
  const decoder = new (require('internal/text/encoding').TextDecoder)();
  let whole = '';
  for await (const chunk of stream)
    whole += typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
  return whole + decoder.decode();
}

/** @type {(stream: Source) => Promise<unknown>} */
async function json(stream) {
  return JSON.parse(await text(stream));
}

module.exports = { arrayBuffer, blob, buffer, bytes, json, text };
