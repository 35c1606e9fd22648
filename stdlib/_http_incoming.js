'use strict';
// A deprecated name that packages still require.

const { IncomingMessage, resumeSocket } = require('internal/http/incoming');

module.exports = { IncomingMessage, readStart: resumeSocket, readStop: (/** @type {any} */ socket) => socket?.pause() };
