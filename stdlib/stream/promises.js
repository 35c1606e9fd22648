'use strict';

/** @type {(stream: any, options?: object) => Promise<void>} */
function finished(stream, options) {
  return require('internal/streams/finished').whenFinished(stream, options);
}

/** @type {(...stagesAndOptions: any[]) => Promise<unknown>} */
function pipeline(...stages) {
  const { isIterable, isNodeStream, isWebStream } = require('internal/streams/probes');
  const { runPipeline } = require('internal/streams/pipeline');
  return new Promise((resolve, reject) => {
    const last = stages.at(-1);
    const hasOptions =
      last && typeof last === 'object' && !isNodeStream(last) && !isIterable(last) && !isWebStream(last);
    const options = hasOptions ? stages.pop() : undefined;
    runPipeline(stages, (error, value) => (error ? reject(error) : resolve(value)), options);
  });
}

module.exports = { finished, pipeline };
