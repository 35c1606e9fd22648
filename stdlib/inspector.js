'use strict';

const { defineErrors } = require('internal/errors');
const { defineLazy, defineLazyFrom } = require('internal/launch');

const { ERR_INSPECTOR_ALREADY_ACTIVATED, ERR_INSPECTOR_NOT_ACTIVE } = defineErrors({
  ERR_INSPECTOR_ALREADY_ACTIVATED: [
    Error,
    'Inspector is already activated. Close it with inspector.close() before activating it again.',
  ],
  ERR_INSPECTOR_NOT_ACTIVE: [Error, 'Inspector is not active'],
});

const activation = () => require('internal/inspector/activation');

/** @type {(port?: number, host?: string, wait?: boolean) => Disposable} */
function open(port, host, wait) {
  if (url() !== undefined) throw ERR_INSPECTOR_ALREADY_ACTIVATED();
  const hasPort = typeof port === 'number' && port >>> 0 === port;
  const validators = require('internal/validators');
  if (hasPort) validators.validateInt32(port, 'port', 0, 0xffff);
  activation().open(Boolean(wait), hasPort ? port : undefined, typeof host === 'string' ? host : undefined);
  return Object.setPrototypeOf({ [Symbol.dispose]: () => close() }, null);
}

const close = () => activation().close();

/** @returns {string | undefined} */
const url = () => activation().url();

function waitForDebugger() {
  if (url() === undefined) throw ERR_INSPECTOR_NOT_ACTIVE();
  binding('inspector').expectDebugger(true);
  binding('inspector').waitForDebugger();
}

const inspector = { open, close, url, waitForDebugger, console: binding('core').extras().console };
// On a function, so that the module has only Node's keys.
Object.defineProperty(url, Symbol.for('evpack.answer'), {
  value: (/** @type {string} */ request) => require('internal/inspector/connection').answerHere(request),
});
defineLazyFrom(inspector, 'internal/inspector/session', 'Session');
defineLazyFrom(inspector, 'internal/inspector/events', 'Network');
defineLazy(inspector, 'NetworkResources', () => ({ put: require('internal/inspector/resources').putResource }));
defineLazyFrom(inspector, 'internal/inspector/events', 'DOMStorage');

module.exports = inspector;
