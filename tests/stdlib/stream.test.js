const assert = require('node:assert/strict');
const { once } = require('node:events');
const { Duplex, PassThrough, Readable, Transform, Writable, compose, duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { inherits } = require('node:util');

const upperCase = () => new Transform({ transform: (chunk, _encoding, done) => done(null, `${chunk}`.toUpperCase()) });

test('a Duplex emits its events in order', async () => {
  const stream = new PassThrough();
  const events = [];
  for (const name of ['data', 'prefinish', 'finish', 'end', 'close']) stream.on(name, () => events.push(name));
  await once(stream.end('a'), 'close');
  assert.deepEqual(events, ['data', 'prefinish', 'end', 'finish', 'close']);
});

test('a slow destination holds the source back', async () => {
  let made = 0;
  let written = 0;
  let lead = 0;
  const source = new Readable({
    objectMode: true,
    highWaterMark: 2,
    read: () => source.push(made < 100 ? made++ : null),
  });
  const write = (_chunk, _encoding, done) => {
    lead = Math.max(lead, made - written++);
    setImmediate(done);
  };
  await pipeline(source, new Writable({ objectMode: true, highWaterMark: 2, write }));
  assert.equal(written, 100);
  assert.ok(lead <= 6, `the source ran ${lead} ahead`);
});

test('corked writes leave together', async () => {
  const batches = [];
  const stream = new Writable({ writev: (writes, done) => done(void batches.push(writes.length)) });
  stream.cork();
  for (const chunk of 'abc') stream.write(chunk);
  await finished(stream.end());
  assert.deepEqual(batches, [3]);
});

test('read(size) joins and cuts chunks, and unshift() puts bytes back', () => {
  const stream = new Readable({ read() {} });
  for (const chunk of ['ab', 'cd', 'ef']) stream.push(chunk);
  assert.equal(`${stream.read(3)}`, 'abc');
  stream.unshift('C');
  assert.equal(stream.read(5), null);
  assert.equal(`${stream.read(4)}`, 'Cdef');
});

test('a failure destroys every stream of a pipeline', async () => {
  const broken = new Transform({ transform: (_chunk, _encoding, done) => done(new Error('broken')) });
  const streams = [Readable.from(['a', 'b']), broken, new PassThrough()];
  await assert.rejects(pipeline(streams), /broken/);
  assert.ok(streams.every((stream) => stream.destroyed));
});

test('queued writes hear that the stream was destroyed', async () => {
  const stream = new Writable({ write: (_chunk, _encoding, done) => setImmediate(done) });
  stream.write('a');
  const error = await new Promise((resolve) => {
    stream.write('b', resolve);
    stream.destroy();
  });
  assert.equal(error.code, 'ERR_STREAM_DESTROYED');
});

test('leaving a for-await loop destroys the stream', async () => {
  const stream = Readable.from([1, 2, 3]);
  for await (const _chunk of stream) break;
  assert.ok(stream.destroyed);
});

test('an old-style subclass works', async () => {
  function Letters() {
    Readable.call(this);
  }
  inherits(Letters, Readable);
  Letters.prototype._read = function () {
    this.push('abc');
    this.push(null);
  };
  assert.equal(await text(new Letters()), 'abc');
});

test('compose joins streams, functions and web streams', async () => {
  async function* twice(source) {
    for await (const chunk of source) yield `${chunk}${chunk}`;
  }
  assert.equal(await text(compose(upperCase(), twice, new TransformStream()).end('a')), 'AA');
});

test('map keeps the order of concurrent work', async () => {
  const slowly = (n) => new Promise((resolve) => setTimeout(resolve, 4 - n, n * 2));
  const results = Readable.from([1, 2, 3]).map(slowly, { concurrency: 3 });
  assert.deepEqual(await results.filter((n) => n > 2).toArray(), [4, 6]);
});

test('each side of a pair reads what the other writes', async () => {
  const [one, other] = duplexPair();
  one.end('ping');
  other.end('pong');
  assert.deepEqual(await Promise.all([text(one), text(other)]), ['pong', 'ping']);
});

test('a Duplex survives the trip to a web stream and back', async () => {
  assert.equal(await text(Duplex.fromWeb(Duplex.toWeb(upperCase())).end('a')), 'A');
});

test('a web pipe passes errors both ways', async () => {
  const seen = [];
  const failing = new ReadableStream({ pull: (controller) => controller.error('source') });
  await failing.pipeTo(new WritableStream({ abort: (reason) => void seen.push(reason) })).catch(() => {});
  const endless = new ReadableStream({
    pull: (controller) => controller.enqueue(1),
    cancel: (why) => void seen.push(why),
  });
  await endless.pipeTo(new WritableStream({ write: () => Promise.reject('sink') })).catch(() => {});
  assert.deepEqual(seen, ['source', 'sink']);
});

test('both branches of a byte stream get every byte, one into its own buffer', async () => {
  const [one, other] = new Blob(['ab', 'cde']).stream().tee();
  const { value } = await one.getReader({ mode: 'byob' }).read(new Uint16Array(2), { min: 2 });
  assert.equal(`${Buffer.from(value.buffer)}`, 'abcd');
  assert.equal(await text(other), 'abcde');
});

test('text survives the web encoding and compression streams, with a surrogate pair cut in two', async () => {
  const stages = [
    new TextEncoderStream(),
    new CompressionStream('gzip'),
    new DecompressionStream('gzip'),
    new TextDecoderStream(),
  ];
  const output = stages.reduce(
    (stream, stage) => stream.pipeThrough(stage),
    ReadableStream.from(['a\ud83d', '\ude00']),
  );
  assert.equal(await text(output), 'a😀');
});

test('a web stream keeps its order while its queue wraps and grows', async () => {
  let controller;
  const reader = new ReadableStream({ start: (given) => (controller = given) }).getReader();
  for (let sent = 0, read = 0; read < 200; read++) {
    for (let i = 0; i < 3; i++) controller.enqueue(sent++);
    assert.equal((await reader.read()).value, read);
  }
});

test('iterating a Duplex to its end destroys it, although it could still be written', async () => {
  const duplex = new Duplex({ read: () => duplex.push(null), write() {} });
  assert.deepEqual(await duplex.toArray(), []);
  assert.equal(duplex.errored.code, 'ABORT_ERR');
});

test('a pipeline reports the cause of a failure, not the early close that it brings about', async () => {
  const { PassThrough, Readable, promises } = require('node:stream');
  const [middle, sink] = [new PassThrough(), new PassThrough()];
  const done = promises.pipeline(new Readable({ read() {} }), middle, sink);
  middle.destroy(new Error('the cause'));
  await assert.rejects(done, /the cause/);
  assert.ok(sink.destroyed);
});

test('destroying Readable.from() runs the cleanup of its generator', async () => {
  const { Readable, promises } = require('node:stream');
  let isClean = false;
  function* numbers() {
    try {
      for (;;) yield 1;
    } finally {
      isClean = true;
    }
  }
  const stream = Readable.from(numbers());
  stream.read();
  await assert.rejects(promises.finished(stream.destroy()), { code: 'ERR_STREAM_PREMATURE_CLOSE' });
  assert.ok(isClean);
});

test('setEncoding() after the end keeps a character that is cut short', async () => {
  const stream = new (require('node:stream').Readable)({ read() {} });
  stream.push(Buffer.from([0x61, 0xf0, 0x9f]));
  stream.push(null);
  assert.equal((await stream.setEncoding('utf8').toArray()).join(''), 'a\ufffd');
});

test('each callback of a batch is called once, in order', async () => {
  const calls = [];
  const stream = new Writable({ writev: (_writes, done) => done() });
  const shared = () => calls.push('shared');
  for (const callbacks of [
    [undefined, shared],
    [undefined, shared],
    [() => calls.push('first'), undefined],
    [shared, () => calls.push('last')],
  ]) {
    stream.cork();
    for (const callback of callbacks) stream.write('x', callback);
    stream.uncork();
  }
  await new Promise((resolve) => stream.end(resolve));
  assert.deepEqual(calls, ['shared', 'shared', 'first', 'shared', 'last']);
});
