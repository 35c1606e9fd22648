'use strict';
// Node's cache of compiled code on the disk. An executable carries its own, so this one reports that it is disabled.

const compileCacheStatus = Object.freeze({ __proto__: null, FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 });

module.exports = {
  constants: Object.freeze({ __proto__: null, compileCacheStatus }),
  enableCompileCache: () => ({
    status: compileCacheStatus.DISABLED,
    message: 'evpack keeps compiled code in the executable, not on the disk',
  }),
  flushCompileCache: () => {},
  getCompileCacheDir: () => undefined,
};
