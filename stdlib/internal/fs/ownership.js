'use strict';
// Which descriptors close with this thread. A worker's start fills it in; the main thread owns none.

const ownership = {
  /** @type {{ own: (fd: number) => boolean, disown: (fd: number) => boolean } | undefined} Each says whether it changed anything. */
  descriptors: undefined,
  /** Those of fs.open() as well as those of a FileHandle: the worker's `trackUnmanagedFds`. */
  coversBareDescriptors: false,
};

module.exports = { ownership };
