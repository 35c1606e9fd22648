'use strict';
// What is written when the heap is nearly full.

const { diagnosticDirectory } = require('internal/v8/files');
const { validateUint32 } = require('internal/validators');
const { thread } = require('internal/worker/thread');

/** @type {(snapshots: number, profiles: number) => (limit: number) => void} Only its first call counts. */
function limitSetter(snapshots, profiles) {
  let isSet = false;
  return (limit) => {
    validateUint32(limit, 'limit', true);
    if (!isSet)
      binding('heap_limit').watch(snapshots * limit, profiles * limit, diagnosticDirectory(), thread.threadId);
    isSet = true;
  };
}

module.exports = { setHeapProfileNearHeapLimit: limitSetter(0, 1), setHeapSnapshotNearHeapLimit: limitSetter(1, 0) };
