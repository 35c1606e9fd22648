'use strict';
// A static executable cannot load a shared library.

const { unavailable } = require('internal/util/unavailable');

const TYPES = 'Int8 Uint8 Int16 Uint16 Int32 Uint32 Int64 Uint64 Float32 Float64'.split(' ');

module.exports = {
  suffix: 'so',
  ...unavailable(
    'ffi.',
    'DynamicLibrary dlopen dlclose dlsym toString toBuffer toArrayBuffer exportString exportBuffer exportArrayBuffer ' +
      `exportArrayBufferView getRawPointer getCurrentEventLoop ${TYPES.map((type) => `get${type} set${type}`).join(' ')}`,
  ),
};
