'use strict';

const { Channel, channel, hasSubscribers } = require('internal/diagnostics/channel');
const { defineLazy } = require('internal/launch');

const tracing = () => require('internal/diagnostics/tracing');

module.exports = {
  Channel,
  channel,
  hasSubscribers,
  /** @type {(name: string | symbol, subscriber: Function) => void} */
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  /** @type {(name: string | symbol, subscriber: Function) => boolean} */
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
  boundedChannel: (/** @type {unknown} */ source) => new (tracing().BoundedChannel)(source),
  tracingChannel: (/** @type {unknown} */ source) => new (tracing().TracingChannel)(source),
};
defineLazy(module.exports, 'BoundedChannel', () => tracing().BoundedChannel);
