'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { createInterface } = require('node:readline/promises');
const { PassThrough, Readable } = require('node:stream');

function typeKeys(keys, options) {
  const input = new PassThrough();
  const lines = [];
  const reader = createInterface({ input, output: new PassThrough(), terminal: true, ...options });
  reader.on('line', (line) => lines.push(line));
  for (const key of keys) input.emit('data', key);
  reader.close();
  return lines;
}

test('the lines are the same wherever the chunks are cut', async () => {
  const bytes = Buffer.from('é\r\n\nb\rc\u2028漢');
  for (let cut = 1; cut < bytes.length; cut++) {
    const input = Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)]);
    assert.deepEqual(await Array.fromAsync(createInterface({ input, crlfDelay: Infinity })), ['é', '', 'b', 'c', '漢']);
  }
});

test('keys edit the line and recall history', { skip: process.env.TERM === 'dumb' }, () => {
  assert.deepEqual(typeKeys(['a😀c', '\x1b[D', '\x7f', 'b', '\r', '\x1b[A', '\x15', 'x', '\x19', '\r']), [
    'abc',
    'xabc',
  ]);
});

test('an aborted question rejects and gives the prompt back', async () => {
  const reader = createInterface({ input: new PassThrough(), prompt: '$ ' });
  const controller = new AbortController();
  const answer = reader.question('? ', { signal: controller.signal });
  controller.abort();
  await assert.rejects(answer, { name: 'AbortError' });
  assert.equal(reader.getPrompt(), '$ ');
});

test('up and down keep their column in an entry of several rows', { skip: process.env.TERM === 'dumb' }, () => {
  const history = ['ccc\rb\raaaaa'];
  assert.deepEqual(typeKeys(['\x1b[A', '\x1b[A', '\x1b[A', 'X', '\r'], { history }), ['aaaXaa\rb\rccc']);
  assert.equal(history[0], 'ccc\rb\raaaXaa');
});
