'use strict';
// compose(): a pipeline as one Duplex.

const { ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS } = require('internal/errors');
const { validateAbortSignal, validateObject } = require('internal/validators');
const { addAbortSignal, destroyAny } = require('internal/streams/abort');
const { Bridge } = require('internal/streams/bridge');
const { Duplex } = require('internal/streams/duplex');
const { toDuplex } = require('internal/streams/duplex_from');
const { runPipeline } = require('internal/streams/pipeline');
const probes = require('internal/streams/probes');
const { Readable } = require('internal/streams/readable');
const { Writable } = require('internal/streams/writable');

/** @type {(stage: any) => boolean} */
const canRead = (stage) => probes.isReadable(stage) || probes.isWebReadable(stage) || probes.isWebPair(stage);
/** @type {(stage: any) => boolean} */
const canWrite = (stage) => probes.isWritable(stage) || probes.isWebWritable(stage) || probes.isWebPair(stage);

/** @type {(stage: any, index: number) => any} The bridge works on Node streams, so the two ends become those. */
function asEnd(stage, index) {
  if (typeof stage === 'function') return toDuplex(stage, `streams[${index}]`);
  if (probes.isWebPair(stage)) return Duplex.fromWeb(stage, { objectMode: true });
  if (probes.isWebReadable(stage)) return Readable.fromWeb(stage, { objectMode: true });
  return probes.isWebWritable(stage) ? Writable.fromWeb(stage, { objectMode: true }) : stage;
}

/** @type {(...stages: any[]) => any} */
function compose(...given) {
  if (given.length === 0) throw ERR_MISSING_ARGS('streams');
  if (given.length === 1) return toDuplex(given[0], 'body');
  const lastIndex = given.length - 1;
  const stages = given.map((stage, index) => (index === 0 || index === lastIndex ? asEnd(stage, index) : stage));
  for (const [index, stage] of stages.entries()) {
    if (!probes.isNodeStream(stage) && !probes.isWebStream(stage)) continue;
    const lacking =
      (index < lastIndex && !canRead(stage) && 'readable') || (index > 0 && !canWrite(stage) && 'writable');
    if (lacking) throw ERR_INVALID_ARG_VALUE(`streams[${index}]`, given[index], `must be ${lacking}`);
  }

  const head = stages[0];
  const tail = runPipeline(stages, (error) => {
    bridge.close(error);
    if (!readable && !writable) bridge.duplex.destroy();
  });
  const writable = Boolean(canWrite(head));
  const readable = Boolean(canRead(tail));
  // Seen from outside, a web stream at an end carries bytes.
  const writableObjectMode = head.writableObjectMode && !probes.isWebStream(given[0]);
  const readableObjectMode = tail.readableObjectMode && !probes.isWebStream(given[lastIndex]);
  const bridge = new Bridge({ writableObjectMode, readableObjectMode, writable, readable }, (error) => {
    destroyAny(tail, error);
    return true;
  });
  if (writable) bridge.writeTo(head, tail);
  if (readable) bridge.listenTo(tail);
  return bridge.duplex;
}

/** @type {(source: any, next: any, options?: { signal?: any }) => any} */
function composeWith(source, next, options) {
  if (options !== undefined && options !== null) validateObject(options, 'options');
  validateAbortSignal(options?.signal ?? undefined, 'options.signal');
  const composed = compose(source, next);
  return options?.signal ? addAbortSignal(options.signal, composed) : composed;
}

module.exports = { compose, composeWith };
