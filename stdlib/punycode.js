'use strict';

if (
  !require('internal/util/caller').isCalledFromPackage() ||
  require('internal/options').getOption('--pending-deprecation')
) {
  const message = 'The `punycode` module is deprecated. Please use a userland alternative instead.';
  require('internal/util/deprecate').warnDeprecated(message, 'DEP0040');
}

module.exports = require('vendor/punycode/punycode.js');
