'use strict';
// --experimental-network-inspection: tells debuggers of the requests that http, https, http2, fetch and WebSocket make.

const { Buffer } = require('buffer');
const { subscribe } = require('diagnostics_channel');
const { kExchange } = require('internal/http2/symbols');
const { Network } = require('internal/inspector/events');

/** @typedef {Record<string, unknown>} Headers */
/** @typedef {import('./types').ClientRequest} ClientRequest */

/** @type {WeakMap<object, { requestId: string, url: string }>} */
const known = new WeakMap();
let lastId = 0;

/** @type {(request: object, url: string) => void} */
const remember = (request, url) => void known.set(request, { requestId: `node-network-event-${++lastId}`, url });

const timestamp = () => process.uptime();

/** @type {(request: object, name: string, params?: object) => void} */
function report(request, name, params) {
  const requestId = known.get(request)?.requestId;
  if (requestId !== undefined) Network[name]({ requestId, timestamp: timestamp(), ...params });
}

/** @type {(headers: Headers) => Record<string, string>} */
function joined(headers) {
  const separators = new Map([
    ['cookie', '; '],
    ['set-cookie', '\n'],
  ]);
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [
      name,
      [value].flat().join(separators.get(name.toLowerCase()) ?? ', '),
    ]),
  );
}

/** @type {(list: unknown[]) => Headers} From names and values in turns. */
function fromList(list) {
  /** @type {Map<string, string[]>} */
  const headers = new Map();
  for (let i = 0; i < list.length; i += 2) {
    headers.set(`${list[i]}`, [...(headers.get(`${list[i]}`) ?? []), ...[list[i + 1]].flat().map(String)]);
  }
  return Object.fromEntries(headers);
}

/** @type {(request: object, url: string, method: string, headers: Headers, hasPostData: boolean) => void} */
function started(request, url, method, headers, hasPostData) {
  remember(request, url);
  const described = { url, method, headers: joined(headers), hasPostData };
  report(request, 'requestWillBeSent', { wallTime: Date.now(), charset: 'utf-8', request: described });
}

/** @type {(request: object, type: string, status: number, statusText: string, given: Headers) => void} */
function answered(request, type, status, statusText, given) {
  const headers = joined(given);
  const [, contentType = ''] = Object.entries(headers).find(([name]) => name.toLowerCase() === 'content-type') ?? [];
  const mimeType = contentType.split(';')[0].trim().toLowerCase();
  const charset = /;\s*charset="?([^;"]*)/i.exec(contentType)?.[1].toLowerCase() ?? '';
  const response = { url: known.get(request)?.url, status, statusText, headers, mimeType, charset };
  report(request, 'responseReceived', { type, response });
}

/** @type {(request: object, name: string, chunk: string | Uint8Array) => void} */
function passed(request, name, chunk) {
  const data = Buffer.from(chunk);
  report(request, name, { data, dataLength: data.length, encodedDataLength: data.length });
}

/** @param {{ request: object, error: Error }} message */
const failed = ({ request, error }) => report(request, 'loadingFailed', { type: 'Other', errorText: error.message });

/** @type {(request: object, body: object) => void} Past the stream's own on(), which would start it flowing. */
function followBody(request, body) {
  const { on } = require('events').prototype;
  on.call(body, 'data', (/** @type {string | Uint8Array} */ chunk) => passed(request, 'dataReceived', chunk));
}

function followHttp() {
  subscribe('http.client.request.created', (/** @type {{ request: ClientRequest }} */ { request }) => {
    const { protocol, path, method } = request;
    const url = /^https?:/.test(path) ? path : `${protocol}//${request.getHeader('host')}${path}`;
    started(request, url, method, request.getHeaders(), false);
  });
  subscribe('http.client.request.error', failed);
  subscribe('http.client.response.finish', (/** @type {import('./types').HttpAnswer} */ { request, response }) => {
    answered(request, 'Other', response.statusCode, response.statusMessage, response.headers);
    followBody(request, response);
    response.once('end', () => report(request, 'loadingFinished'));
  });
}

function followFetch() {
  /** @type {Record<string, (message: import('./types').FetchMessage) => void>} */
  const listeners = {
    create: ({ request }) =>
      started(
        request,
        `${request.origin}${request.path}`,
        request.method,
        fromList(request.headers),
        Boolean(request.body),
      ),
    bodyChunkSent: ({ request, chunk }) => passed(request, 'dataSent', chunk),
    headers: ({ request, response: { statusCode, statusText, headers } }) =>
      answered(request, 'Fetch', statusCode, statusText, Array.isArray(headers) ? fromList(headers) : headers),
    bodyChunkReceived: ({ request, chunk }) => passed(request, 'dataReceived', chunk),
    trailers: ({ request }) => report(request, 'loadingFinished'),
    error: failed,
  };
  for (const [name, listener] of Object.entries(listeners)) subscribe(`undici:request:${name}`, listener);
}

function followHttp2() {
  /** @type {Record<string, (message: import('./types').StreamMessage) => void>} */
  const listeners = {
    created({ stream, headers }) {
      const url = `${headers[':scheme']}://${headers[':authority']}${headers[':path']}`;
      started(stream, url, `${headers[':method']}`, headers, !stream[kExchange].bodyIsEnded);
    },
    bodyChunkSent({ stream, writev, data, encoding }) {
      for (const part of writev ? /** @type {unknown[]} */ (data) : [{ chunk: data, encoding }]) {
        const { chunk = part, encoding: own } = /** @type {{ chunk?: unknown, encoding?: string }} */ (part);
        passed(
          stream,
          'dataSent',
          typeof chunk === 'string' ? Buffer.from(chunk, own) : /** @type {Uint8Array} */ (chunk),
        );
      }
    },
    finish({ stream, headers }) {
      answered(stream, 'Other', Number(headers[':status']), '', headers);
      followBody(stream, stream);
    },
    close({ stream }) {
      if (stream.rstCode === 0) report(stream, 'loadingFinished');
    },
    error: ({ stream, error }) => failed({ request: stream, error }),
  };
  for (const [name, listener] of Object.entries(listeners)) subscribe(`http2.client.stream.${name}`, listener);
}

function followWebSockets() {
  subscribe(
    'undici:websocket:open',
    (/** @type {import('./types').SocketMessage} */ { websocket, handshakeResponse }) => {
      remember(websocket, websocket.url);
      report(websocket, 'webSocketCreated', { url: websocket.url });
      report(websocket, 'webSocketHandshakeResponseReceived', { response: handshakeResponse });
    },
  );
  subscribe('undici:websocket:close', (/** @type {{ websocket: object }} */ { websocket }) =>
    report(websocket, 'webSocketClosed'),
  );
}

function followRequests() {
  followHttp();
  followHttp2();
  followWebSockets();
  followFetch();
}

module.exports = { followRequests };
