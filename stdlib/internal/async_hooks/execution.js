'use strict';
// Async ids, and which resource's callback is running.

/** @typedef {{ id: number, triggerId: number, resource: object, isDestroyed: boolean, isLate?: boolean }} Token */

/** @type {Token} */
const TOP_LEVEL = { id: 1, triggerId: 0, resource: {}, isDestroyed: false };

/** The callbacks that are running, innermost last. @type {Token[]} */
const stack = [];
let lastId = TOP_LEVEL.id;

const current = () => (stack.length === 0 ? TOP_LEVEL : stack[stack.length - 1]);

/** @type {(resource: object, triggerId?: number) => Token} */
const makeToken = (resource, triggerId = current().id) => ({ id: ++lastId, triggerId, resource, isDestroyed: false });

/** @type {(resource?: object) => Token} For a callback that nothing observed when it was scheduled. */
const makeLateToken = (resource = {}) => ({ ...makeToken(resource, TOP_LEVEL.id), isLate: true });

const lateToken = () => stack.findLast((token) => token.isLate);

/** @param {Token} token  Also drops any callbacks above it, which an exception ended. */
function leave(token) {
  if (current() === token) stack.pop();
  else if (stack.includes(token)) stack.length = stack.lastIndexOf(token);
}

module.exports = { current, lateToken, leave, makeLateToken, makeToken, stack };
