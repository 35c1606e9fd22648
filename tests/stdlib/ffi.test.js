'use strict';
const assert = require('node:assert/strict');
const ffi = require('node:ffi');
const { test } = require('node:test');

process.removeAllListeners('warning');

test('a C function takes and gives each kind of value', () => {
  const { pow, fabsf } = ffi.dlopen('libm.so.6', {
    pow: { return: 'f64', arguments: ['f64', 'f64'] },
    fabsf: { return: 'f32', arguments: ['f32'] },
  }).functions;
  const { abs, strchr, labs } = ffi.dlopen('libc.so.6', {
    abs: { return: 'char', arguments: ['i32'] },
    labs: { return: 'i64', arguments: ['i64'] },
    strchr: { return: 'pointer', arguments: ['buffer', 'i32'] },
  }).functions;
  assert.deepEqual([pow(2, 3), fabsf(-1.5), abs(-200), labs(-(2n ** 60n))], [8, 1.5, -56, 2n ** 60n]);
  const text = Buffer.from('a=é\0');
  assert.equal(ffi.toString(strchr(text, 61)), '=é');
  assert.throws(() => abs(1.5), { message: 'Argument 0 must be an int32' });
});

test('C calls back, until the library is closed', () => {
  const { lib, functions } = ffi.dlopen('libc.so.6', { qsort: { arguments: ['buffer', 'u64', 'u64', 'function'] } });
  const compare = lib.registerCallback(
    { return: 'i32', arguments: ['ptr', 'ptr'] },
    (a, b) => ffi.getInt32(a) - ffi.getInt32(b),
  );
  const numbers = Int32Array.of(3, -1, 2);
  functions.qsort(numbers, 3n, 4n, compare);
  assert.deepEqual([...numbers], [-1, 2, 3]);
  lib.close();
  assert.throws(() => functions.qsort(numbers, 3n, 4n, compare), { code: 'ERR_FFI_LIBRARY_CLOSED' });
});

test('memory is read and written by its address', () => {
  const bytes = Buffer.alloc(8);
  const pointer = ffi.getRawPointer(bytes);
  ffi.setInt16(pointer, 6, -2);
  ffi.exportString('hi', pointer, 3);
  assert.equal(ffi.toBuffer(pointer, 8).toString('hex'), '686900000000feff');
  assert.throws(() => ffi.exportString('hi', pointer, 2), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => ffi.getInt8(0n), { code: 'ERR_FFI_INVALID_POINTER' });
});
