'use strict';

const { ERR_WORKER_UNSUPPORTED_OPERATION } = require('internal/errors');

const native = binding('sigint_trace');

/** @type {object | undefined} */
let trace;

/** @param {boolean} isOn  Whether Ctrl-C prints the stack before it ends the process. */
function setTraceSigInt(isOn) {
  if (!binding('core').isMainThread()) throw ERR_WORKER_UNSUPPORTED_OPERATION('Calling util.setTraceSigInt');
  if (isOn) {
    trace ??= native.start();
  } else if (trace !== undefined) {
    native.stop(trace);
    trace = undefined;
  }
}

module.exports = { setTraceSigInt };
