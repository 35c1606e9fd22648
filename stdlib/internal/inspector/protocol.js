'use strict';
// The domains of the DevTools protocol, from which a client may build its methods.

/** Those that Node adds to V8's. */
const ADDED_DOMAINS = {
  DOMStorage: {
    commands: 'disable enable getDOMStorageItems',
    events: 'domStorageItemAdded domStorageItemRemoved domStorageItemUpdated domStorageItemsCleared',
  },
  IO: { commands: 'close read', events: '' },
  Network: {
    commands: 'disable enable getRequestPostData getResponseBody loadNetworkResource streamResourceContent',
    events:
      'dataReceived loadingFailed loadingFinished requestWillBeSent responseReceived webSocketClosed ' +
      'webSocketCreated webSocketHandshakeResponseReceived',
  },
  NodeRuntime: {
    commands: 'disable enable notifyWhenWaitingForDisconnect',
    events: 'waitingForDebugger waitingForDisconnect',
  },
  Storage: { commands: 'getStorageKey', events: '' },
  Target: { commands: 'getTargets setAutoAttach', events: 'attachedToTarget detachedFromTarget targetCreated' },
  NodeWorker: {
    commands: 'detach disable enable sendMessageToWorker',
    events: 'attachedToWorker detachedFromWorker receivedMessageFromWorker',
  },
};

/** @returns {{ version: object, domains: object[] }} */
function describeProtocol() {
  const protocol = JSON.parse(binding('inspector').engineProtocol());
  const listed = (/** @type {string} */ names) =>
    names
      .split(' ')
      .filter(Boolean)
      .map((name) => ({ name }));
  for (const [domain, { commands, events }] of Object.entries(ADDED_DOMAINS)) {
    protocol.domains.push({ domain, commands: listed(commands), events: listed(events) });
  }
  return protocol;
}

module.exports = { ADDED_DOMAINS, describeProtocol };
