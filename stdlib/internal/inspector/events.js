'use strict';
// inspector.Network and inspector.DOMStorage: each function checks an event, and sends it to the sessions.

const { Buffer } = require('buffer');
const { isEnabledHere } = require('internal/inspector/connection');
const { registerStorage } = require('internal/inspector/storage');
const { validateObject } = require('internal/validators');

const INITIATOR_FRAMES = 50;

/** The fields that each event must have, in the order in which they are checked. */
const REQUIRED = {
  Network: {
    dataReceived: 'requestId timestamp dataLength encodedDataLength data',
    dataSent: 'requestId timestamp dataLength data',
    loadingFailed: 'requestId timestamp type errorText',
    loadingFinished: 'requestId timestamp',
    requestWillBeSent: 'requestId timestamp wallTime request request.url request.method request.headers',
    responseReceived:
      'requestId timestamp type response response.url response.status response.statusText response.headers',
    webSocketClosed: 'requestId timestamp',
    webSocketCreated: 'requestId url',
    webSocketHandshakeResponseReceived:
      'requestId timestamp response response.status response.statusText response.headers',
  },
  DOMStorage: {
    domStorageItemAdded: 'storageId storageId.securityOrigin storageId.storageKey key newValue',
    domStorageItemRemoved: 'storageId storageId.securityOrigin storageId.storageKey key',
    domStorageItemUpdated: 'storageId storageId.securityOrigin storageId.storageKey key oldValue newValue',
    domStorageItemsCleared: 'storageId storageId.securityOrigin storageId.storageKey',
  },
};

/** @typedef {Record<string, unknown>} Params */

/** @type {(params: Params, field: string) => void} */
function checkField(params, field) {
  const [outer, inner] = field.split('.');
  const value = inner === undefined ? params[outer] : Object(params[outer])[inner];
  if (value === undefined || value === null) {
    throw new TypeError(outer === 'storageId' && inner ? `Missing ${inner} in storageId` : `Missing ${field} in event`);
  }
  if (field === 'data' && !(value instanceof Uint8Array))
    throw new TypeError('Expected data to be Uint8Array in event');
  if (inner === 'headers' && Object.values(value).some((header) => typeof header !== 'string')) {
    throw new TypeError('Invalid header value in event');
  }
}

function initiator() {
  const sites = require('util').getCallSites(INITIATOR_FRAMES, { sourceMap: false });
  const callFrames = sites.map(({ functionName, scriptId, scriptName, lineNumber, columnNumber }) => ({
    functionName,
    scriptId,
    url: scriptName,
    lineNumber: lineNumber - 1,
    columnNumber: columnNumber - 1,
  }));
  return { type: 'script', stack: { callFrames } };
}

/** @type {(method: string, fields: string[]) => (params?: Params) => void} */
const senderOf =
  (method, fields) =>
  (params = {}) => {
    validateObject(params, 'params');
    // The end of a request's body has no data, and is not passed on.
    if (method === 'Network.dataSent' && params.finished) return;
    if (isEnabledHere(method.split('.')[0])) for (const field of fields) checkField(params, field);
    const sent = { ...params };
    if (params.data instanceof Uint8Array) sent.data = Buffer.from(params.data).toString('base64');
    if (/requestWillBeSent|webSocketCreated/.test(method)) sent.initiator = initiator();
    binding('inspector').broadcast(JSON.stringify({ method, params: sent }));
  };

/** @param {keyof typeof REQUIRED} domain */
const eventsOf = (domain) =>
  Object.fromEntries(
    Object.entries(REQUIRED[domain]).map(([name, fields]) => [name, senderOf(`${domain}.${name}`, fields.split(' '))]),
  );

const storageEvents = eventsOf('DOMStorage');

module.exports = { DOMStorage: { ...storageEvents, registerStorage }, Network: eventsOf('Network'), storageEvents };
