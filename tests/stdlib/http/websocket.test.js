const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const { once } = require('node:events');
const { websocketMask, websocketUnmask } = require('node:http');
const { test } = require('node:test');
const { serve } = require('./helpers');

const KEY = Buffer.from([16, 32, 64, 128]);
const counting = (size) => Buffer.from(Array.from({ length: size }, (_, i) => i + 1));
const masked = (bytes, key) => Buffer.from(bytes.map((byte, i) => byte ^ key[i % 4]));

/** A WebSocket and the server's end of it. `first` comes with the handshake. */
async function connected(t, first = '') {
  const server = await serve(t);
  const client = new WebSocket(server.url.replace('http', 'ws'));
  const [req, socket] = await once(server, 'upgrade');
  t.after(() => socket.destroy());
  const key = `${req.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  const accept = createHash('sha1').update(key).digest('base64');
  const head = `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`;
  socket.write(head + first, 'latin1');
  return { client, socket };
}

/** Checks the next frame, whose header up to the key is given in hex. Returns the key. */
async function expectFrame(socket, header, payload) {
  const start = header.length / 2 + 4;
  let frame;
  while ((frame = socket.read(start + payload.length)) === null) await new Promise(setImmediate);
  const key = frame.subarray(start - 4, start);
  assert.equal(frame.toString('hex', 0, start - 4), header);
  assert.ok(masked(frame.subarray(start), key).equals(payload));
  return key.toString('hex');
}

test('a WebSocket gets a message that came with the handshake', async (t) => {
  const { client, socket } = await connected(t, '\x81\x02hi\x88\x02\x03\xe8');
  socket.resume().end();
  const [[message], [close]] = await Promise.all([once(client, 'message'), once(client, 'close')]);
  assert.deepEqual([message.data, close.code], ['hi', 1000]);
});

test('each frame has the shortest length and a key of its own, and what was sent is left as it was', async (t) => {
  const { client, socket } = await connected(t);
  await once(client, 'open');
  const lengths = { 0: '80', 125: 'fd', 126: 'fe007e', 65535: 'feffff', 65536: 'ff0000000000010000' };
  const keys = new Set();
  for (const [size, length] of Object.entries(lengths)) {
    const bytes = counting(Number(size) + 1).subarray(1);
    const text = 'é'.repeat(size / 2) + 'x'.repeat(size % 2);
    client.send(bytes);
    client.send(text);
    keys.add(await expectFrame(socket, `82${length}`, counting(Number(size) + 1).subarray(1)));
    keys.add(await expectFrame(socket, `81${length}`, Buffer.from(text)));
    assert.ok(bytes.equals(counting(Number(size) + 1).subarray(1)));
  }
  assert.ok(keys.size >= 9);
  socket.write('\x89\x02ab', 'latin1');
  await expectFrame(socket, '8a82', Buffer.from('ab'));
  client.close(3000, 'bye');
  await expectFrame(socket, '8885', Buffer.from('\x0b\xb8bye', 'latin1'));
});

test('masking is right for every length and alignment, and touches nothing beside it', () => {
  for (let size = 0; size < 600; size += size < 70 ? 1 : 53) {
    const [source, offset] = [counting(size + 3).subarray(size % 3), size % 5];
    const output = Buffer.alloc(offset + size + 2);
    websocketMask(source, KEY, output, offset, size);
    assert.deepEqual(
      output,
      Buffer.concat([Buffer.alloc(offset), masked(source.subarray(0, size), KEY), Buffer.alloc(2)]),
    );
    websocketUnmask(output.subarray(offset, offset + size), KEY);
    assert.deepEqual(output.subarray(offset, offset + size), source.subarray(0, size));
  }
});

test('the buffers of a masking may overlap', () => {
  const [shifted, keyed] = [counting(12), counting(12)];
  websocketMask(shifted, KEY, shifted, 2, 9);
  websocketUnmask(keyed, keyed.subarray(0, 4));
  assert.equal(shifted.toString('hex'), '01021122438415264788190c');
  assert.equal(keyed.toString('hex'), '000000000404040c08080808');
});

test('masking refuses what does not fit', () => {
  const [source, output] = [counting(5), Buffer.alloc(8)];
  assert.throws(() => websocketUnmask(source, counting(3)), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => websocketUnmask('text', KEY), { code: 'ERR_INVALID_ARG_TYPE' });
  for (const range of [
    [9, 0],
    [-1, 1],
    [0, 6],
    [4, 5],
  ]) {
    assert.throws(() => websocketMask(source, KEY, output, ...range), { code: 'ERR_OUT_OF_RANGE' });
  }
  const boastful = Object.defineProperty(counting(5), 'byteLength', { value: 1e6 });
  assert.throws(() => websocketUnmask(boastful, KEY), TypeError);
});
