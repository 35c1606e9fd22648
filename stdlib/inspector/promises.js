'use strict';
// No session can connect, so nothing here differs from the callback form.

module.exports = { ...require('inspector') };
