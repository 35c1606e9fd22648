'use strict';
// There is no debugger to attach. Programs load this to ask whether one is, which works.

const EventEmitter = require('events');
const { defineError } = require('internal/errors');
const { unavailable } = require('internal/util/unavailable');

const ERR_INSPECTOR_NOT_ACTIVE = defineError('ERR_INSPECTOR_NOT_ACTIVE', Error, 'Inspector is not active');

class Session extends EventEmitter {
  /** A session is never connected, so there is nothing to end. */
  disconnect() {}
}
Object.assign(Session.prototype, unavailable('inspector.Session.', 'connect connectToMainThread post'));

module.exports = {
  ...unavailable('inspector.', 'open'),
  /** Nothing is ever open. */
  close() {},
  url: () => undefined,
  waitForDebugger() {
    throw ERR_INSPECTOR_NOT_ACTIVE();
  },
  console: binding('core').extras().console,
  Session,
  Network: unavailable(
    'inspector.Network.',
    'dataReceived dataSent loadingFailed loadingFinished requestWillBeSent responseReceived webSocketClosed ' +
      'webSocketCreated webSocketHandshakeResponseReceived',
  ),
  NetworkResources: unavailable('inspector.NetworkResources.', 'put'),
  DOMStorage: unavailable(
    'inspector.DOMStorage.',
    'domStorageItemAdded domStorageItemRemoved domStorageItemUpdated domStorageItemsCleared registerStorage',
  ),
};
