'use strict';
// The functions of `util` for abort signals.

const { ERR_INVALID_ARG_TYPE } = require('internal/errors');
const { validateAbortSignal, validateObject } = require('internal/validators');

/** @type {(signal: any, resource: object) => Promise<unknown>} Stops waiting once the resource is collected. */
async function aborted(signal, resource) {
  if (signal === undefined) throw ERR_INVALID_ARG_TYPE('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  validateObject(resource, 'resource', { array: true, function: true });
  if (signal.aborted) return undefined;
  const { promise, resolve } = Promise.withResolvers();
  const { kUnstoppable } = require('internal/events/helpers');
  const { kWeakOwner } = require('internal/web/event_target');
  signal.addEventListener('abort', resolve, { once: true, [kUnstoppable]: true, [kWeakOwner]: resource });
  return promise;
}

module.exports = {
  aborted,

  transferableAbortController() {
    const { AbortController, makeTransferable } = require('internal/web/abort');
    const controller = new AbortController();
    makeTransferable(controller.signal);
    return controller;
  },

  transferableAbortSignal: (/** @type {unknown} */ signal) => require('internal/web/abort').makeTransferable(signal),
};
