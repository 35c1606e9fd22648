'use strict';
// Many programs read only isMainThread, so the rest loads on first use.

const { defineLazyFrom } = require('internal/launch');
const { SHARE_ENV, onIdentified, thread } = require('internal/worker/thread');

function identity() {
  const { environmentData, ...known } = thread;
  return { ...known, SHARE_ENV, isMainThread: binding('core').isMainThread() };
}

const threads = {
  ...identity(),
  getEnvironmentData: (/** @type {unknown} */ key) => thread.environmentData.get(key),

  /** @type {(key: unknown, value?: unknown) => void} */
  setEnvironmentData(key, value) {
    if (value === undefined) thread.environmentData.delete(key);
    else thread.environmentData.set(key, value);
  },
};
onIdentified.push(() => Object.assign(threads, identity()));
defineLazyFrom(threads, 'internal/worker/worker', 'Worker');
defineLazyFrom(threads, 'internal/worker/port', 'MessageChannel MessagePort receiveMessageOnPort');
defineLazyFrom(threads, 'internal/worker/broadcast_channel', 'BroadcastChannel');
defineLazyFrom(threads, 'internal/worker/clone', 'isMarkedAsUntransferable markAsUncloneable markAsUntransferable');
defineLazyFrom(threads, 'internal/worker/moved_port', 'moveMessagePortToContext');
defineLazyFrom(threads, 'internal/worker/mailbox', 'postMessageToThread');
defineLazyFrom(threads, 'internal/web/locks', 'locks');

module.exports = threads;
