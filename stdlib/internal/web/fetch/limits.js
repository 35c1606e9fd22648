'use strict';
// undici's defaults for a connection, in milliseconds.

module.exports = {
  CONNECT_TIMEOUT: 10_000,
  SILENCE_TIMEOUT: 300_000,
  KEEP_ALIVE_TIMEOUT: 4000,
  MAX_KEEP_ALIVE_TIMEOUT: 600_000,
  KEEP_ALIVE_MARGIN: 2000,
};
