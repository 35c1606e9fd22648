'use strict';
// The keys by which sockets, servers, their handles and their subclasses call each other.

// A handle calls these on its owner.
const kOnRead = Symbol('onRead');
const kOnEnd = Symbol('onEnd');
const kOnDrain = Symbol('onDrain');
const kOnShutdown = Symbol('onShutdown');

/** A server's latest listen(), while its result is wanted. */
const kAttempt = Symbol('attempt');
const kBlockList = Symbol('blockList');
const kConnectionClosed = Symbol('connectionClosed');
const kCreateHandle = Symbol('createHandle');
const kHandle = Symbol('handle');
/** Set while a socket rests in a pool: any input then ends it. */
const kIsIdle = Symbol('isIdle');
const kOnConnected = Symbol('onConnected');
const kRelease = Symbol('release');
const kReopen = Symbol('reopen');

module.exports = /** @type {const} */ ({
  kOnRead,
  kOnEnd,
  kOnDrain,
  kOnShutdown,
  kAttempt,
  kBlockList,
  kConnectionClosed,
  kCreateHandle,
  kHandle,
  kIsIdle,
  kOnConnected,
  kRelease,
  kReopen,
});
