'use strict';

const { defineLazyFrom } = require('internal/launch');

/** The file in internal/webstreams that has each class. */
const CLASSES = {
  readable: 'ReadableStream',
  readers: 'ReadableStreamDefaultReader ReadableStreamBYOBReader',
  byte_controller: 'ReadableStreamBYOBRequest ReadableByteStreamController',
  default_controller: 'ReadableStreamDefaultController',
  transform: 'TransformStream TransformStreamDefaultController',
  writable: 'WritableStream WritableStreamDefaultWriter WritableStreamDefaultController',
  strategies: 'ByteLengthQueuingStrategy CountQueuingStrategy',
  codecs: 'TextEncoderStream TextDecoderStream CompressionStream DecompressionStream',
};

for (const [file, names] of Object.entries(CLASSES)) defineLazyFrom(exports, `internal/webstreams/${file}`, names);

/** @type {(stream: unknown, cloneForBranch2?: boolean) => unknown[]} */
exports.ReadableStreamTee = function ReadableStreamTee(stream, cloneForBranch2 = false) {
  const { coreOf, isReadableStream } = require('internal/webstreams/readable');
  if (!isReadableStream(stream))
    throw require('internal/errors').ERR_INVALID_ARG_TYPE('stream', 'ReadableStream', stream);
  return require('internal/webstreams/tee').tee(coreOf(stream), cloneForBranch2);
};
