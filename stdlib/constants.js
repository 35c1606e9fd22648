'use strict';
// The old flat list of the constants of os, fs and crypto.

const { dlopen, errno, priority, signals } = require('internal/os/constants');

module.exports = Object.freeze({
  ...dlopen,
  ...errno,
  ...priority,
  ...signals,
  ...require('internal/fs/constants'),
  ...require('internal/crypto/constants').constants,
});
