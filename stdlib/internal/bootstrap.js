'use strict';
// Makes a bare context into Node's. The top level runs at build time; start() runs at each launch.

const { forgetLaunchState, setHook } = require('internal/launch');

setHook('require', require);
setHook('beforeSnapshot', forgetLaunchState);
setHook('emptyBuffer', () => require('buffer').Buffer.alloc(0));

require('internal/errors/stack');
require('internal/globals');
require('process');

Object.defineProperties(globalThis, {
  console: { value: require('console'), writable: true, configurable: true },
  [Symbol.toStringTag]: { value: 'global', configurable: true },
});

require('internal/modules/main');
require('internal/process/start');
