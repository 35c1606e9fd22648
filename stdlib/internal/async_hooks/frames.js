'use strict';
// The async context is a short immutable list of frames, one for each key that has a value.

const { getAsyncContext, setAsyncContext } = require('internal/async_context');

/** @typedef {{ key: object, value: unknown, rest: Frame } | undefined} Frame */

/** @type {(frame: Frame, key: object) => Frame} */
function without(frame, key) {
  if (frame === undefined) return undefined;
  if (frame.key === key) return frame.rest;
  const rest = without(frame.rest, key);
  return rest === frame.rest ? frame : { key: frame.key, value: frame.value, rest };
}

/** @type {(frame: Frame, key: object) => Frame} */
function findFrameIn(frame, key) {
  while (frame !== undefined && frame.key !== key) frame = frame.rest;
  return frame;
}

/** @param {object} key */
const findFrame = (key) => findFrameIn(getAsyncContext(), key);

/** @type {(key: object, value: unknown) => void} */
function setFrame(key, value) {
  setAsyncContext({ key, value, rest: without(getAsyncContext(), key) });
}

/** @param {object} key */
function dropFrame(key) {
  setAsyncContext(without(getAsyncContext(), key));
}

module.exports = { dropFrame, findFrame, findFrameIn, setFrame };
