'use strict';

module.exports = { isMainThread: binding('core').isMainThread(), parentPort: null, threadId: 0, workerData: null };
