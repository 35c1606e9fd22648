// The inputs that rows share. They are the same in every run.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const SIZES = { small: 100, large: 1 << 20 };
const WORDS = 'the quick brown fox jumps over a lazy dog while seven servers answer 4096 requests'.split(' ');

/** Lines of words, `size` characters in all. */
function text(size, words = WORDS) {
  const parts = [];
  for (let length = 0, seed = 1; length < size; length += parts.at(-1).length) {
    seed = (seed * 48271) % 0x7fffffff;
    parts.push(words[seed % words.length] + (seed % 11 === 0 ? '\n' : ' '));
  }
  return Buffer.from(parts.join('').slice(0, size)).toString();
}

const wideText = (size) => text(size, [...WORDS, 'größe', '日本語', 'привет']);
const bytes = (size) => Buffer.from(text(size));
const record = (id) => ({ id, name: `user ${id}`, active: id % 2 === 0, tags: ['a', 'b'], home: { x: id / 3, y: 2 } });
const records = (count) => Array.from({ length: count }, (_, id) => record(id));

/** A row for each size: `prepare` gets the size, then `defer`. */
const sized = (title, prepare, sizes = SIZES) =>
  Object.fromEntries(
    Object.entries(sizes).map(([name, size]) => [`${title}, ${name}`, (defer) => prepare(size, defer)]),
  );

/** Rows that time `work(input)` on the input that `make(size)` gives. */
const over = (title, make, work, sizes) =>
  sized(
    title,
    (size) => {
      const input = make(size);
      return () => work(input);
    },
    sizes,
  );

function temporaryFolder(defer) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'evpack-wide-'));
  defer(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

function temporaryFile(contents, defer) {
  const file = path.join(temporaryFolder(defer), 'file');
  fs.writeFileSync(file, contents);
  return file;
}

module.exports = { bytes, over, record, records, sized, temporaryFile, temporaryFolder, text, wideText };
