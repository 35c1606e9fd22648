'use strict';

const { defineError } = require('internal/errors');

class SystemError extends Error {}
Object.defineProperty(SystemError.prototype, 'name', { value: 'SystemError', writable: true, configurable: true });

/** Rewords a binding's error as ERR_SYSTEM_ERROR, which has the details under `info`. */
const systemError = defineError('ERR_SYSTEM_ERROR', SystemError, function ({ errno, code, syscall }) {
  const message = binding('core').errorMessage(errno);
  Object.assign(this, { info: { errno, code, message, syscall }, errno, syscall });
  return `A system error occurred: ${syscall} returned ${code} (${message})`;
});

module.exports = { systemError };
