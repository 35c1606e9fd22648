'use strict';
// fetch and its classes, from undici. Each name loads only the files that it needs.

const { defineLazy } = require('internal/launch');

/** @type {(path: string) => any} */
function undici(path) {
  require('internal/web/fetch/substitutes');
  // It defines the conversion of a body, which a Request takes hold of as its file loads.
  if (path === FILES.Request || path === FILES.WebSocket) undici(FILES.Response);
  return require(`vendor/undici/lib/web/${path}.js`);
}

/** @type {Function | undefined} */
let send;

/** @type {(args: unknown[]) => Promise<any>} */
async function sendAndTrace(args) {
  send ??= undici('fetch/index').fetch;
  try {
    return await send(...args);
  } catch (error) {
    // A network error is made far from the caller, whose line the stack would otherwise not show.
    if (error instanceof TypeError && error.message === 'fetch failed') Error.captureStackTrace(error);
    throw error;
  }
}

/** @type {(input: any, init?: any) => Promise<any>} Programs can tell that Node's is not an async function. */
function fetch(input, init = undefined) {
  return sendAndTrace(arguments.length === 0 ? [] : [input, init]);
}

module.exports = { fetch };

const FILES = {
  Headers: 'fetch/headers',
  Request: 'fetch/request',
  Response: 'fetch/response',
  FormData: 'fetch/formdata',
  EventSource: 'eventsource/eventsource',
  WebSocket: 'websocket/websocket',
  CloseEvent: 'websocket/events',
  ErrorEvent: 'websocket/events',
};
for (const [name, path] of Object.entries(FILES)) defineLazy(module.exports, name, () => undici(path)[name]);
