const { PassThrough, Readable, Transform, Writable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { bytes, sized } = require('../inputs.js');

const COUNTS = { '1 chunk': 1, '10k chunks': 10_000 };
const chunk = bytes(1024);

function source(count) {
  let left = count;
  return new Readable({
    read() {
      this.push(left-- > 0 ? chunk : null);
    },
  });
}

function webSource(count) {
  let left = count;
  return new ReadableStream({ pull: (controller) => (left-- > 0 ? controller.enqueue(chunk) : controller.close()) });
}

const sink = (objectMode) => new Writable({ objectMode, write: (_chunk, _encoding, done) => done() });
const doubler = () => new Transform({ objectMode: true, transform: (n, _encoding, done) => done(null, n * 2) });

async function drain(stream) {
  let size = 0;
  for await (const piece of stream) size += piece.length;
  return size;
}

module.exports = {
  construct: () => () => new PassThrough(),
  ...sized('pipeline', (count) => () => pipeline(source(count), new PassThrough(), sink(false)), COUNTS),
  ...sized('objects', (count) => () => pipeline(Readable.from(Array(count).keys()), doubler(), sink(true)), COUNTS),
  ...sized('for await', (count) => () => drain(source(count)), COUNTS),
  ...sized('web for await', (count) => () => drain(webSource(count)), COUNTS),
  ...sized(
    'web pipe',
    (count) => () => webSource(count).pipeThrough(new TransformStream()).pipeTo(new WritableStream()),
    COUNTS,
  ),
};
