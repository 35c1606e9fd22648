'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { after, test } = require('node:test');
const { ZipBuffer, ZipEntry, ZipFile, createZipArchive, createZipArchiveSync, zipFiles } = require('node:zlib');

process.removeAllListeners('warning');
const folder = fs.mkdtempSync(`${tmpdir()}/zip-`);
after(() => fs.rmSync(folder, { recursive: true }));

const TEXT = Buffer.from('to and fro '.repeat(500));
const archiveOf = (entries, options) => Buffer.concat([...createZipArchiveSync(entries, options)]);
const collect = async (stream) => Buffer.concat(await Array.fromAsync(stream));

test('each method gives back the content, the name, the mode and the time', async () => {
  const modified = new Date(1700000001000);
  for (const method of ['store', 'deflate', 'zstd']) {
    const options = { method, modified, mode: 0o600 };
    const entries = [ZipEntry.createSync('é.txt', TEXT, options), ZipEntry.createStream('s', [TEXT], options)];
    const zip = new ZipBuffer(await collect(createZipArchive(entries, 'note')));
    assert.deepEqual([...zip.keys(), zip.comment], ['é.txt', 's', 'note']);
    for (const entry of zip.values()) {
      assert.deepEqual([entry.mode, entry.modified, entry.compressed], [0o600, modified, method !== 'store']);
      assert.deepEqual(entry.contentSync(), TEXT);
      assert.deepEqual(await collect(entry.contentIterator()), TEXT);
    }
  }
});

test('an archive is read behind a prefix, and is written with 64-bit offsets', () => {
  const entries = () => [ZipEntry.createSync('a', TEXT)];
  const prefixed = Buffer.concat([Buffer.from('#!/bin/sh\n'), archiveOf(entries())]);
  assert.deepEqual(new ZipBuffer(prefixed).get('a').contentSync(), TEXT);
  assert.ok(archiveOf(entries(), { baseOffset: 2 ** 32 }).includes('0100080000000000010000', 'hex'));
});

test('a damaged archive gives a ZIP error or the right content', async () => {
  const good = archiveOf([ZipEntry.createSync('a', TEXT), ZipEntry.createSync('b', TEXT, { method: 'zstd' })]);
  for (let i = 0; i < good.length; i++) {
    for (const damaged of [good.subarray(0, i), Buffer.from(good).fill(good[i] ^ 0x81, i, i + 1)]) {
      try {
        for (const entry of ZipEntry.read(damaged)) assert.deepEqual(await entry.content(), TEXT);
      } catch (error) {
        assert.match(error.code, /^ERR_ZIP_/, `byte ${i}: ${error.stack}`);
      }
    }
  }
});

test('content above the limit is refused', () => {
  assert.throws(() => ZipEntry.createSync('a', TEXT).contentSync({ maxSize: 9 }), { code: 'ERR_ZIP_ENTRY_TOO_LARGE' });
});

test('a file is edited in place, and stays whole when a source fails', async () => {
  const path = `${folder}/edit.zip`;
  fs.writeFileSync(path, archiveOf([ZipEntry.createSync('old', TEXT), ZipEntry.createSync('kept', TEXT)]));
  const zip = await ZipFile.open(path, { writable: true });
  const streamed = ZipEntry.createStream('streamed', [TEXT]);
  await Promise.all([zip.add('new', TEXT), zip.delete('old'), zip.addEntry(streamed)]);
  assert.deepEqual(await streamed.content(), TEXT);
  async function* failing() {
    yield TEXT;
    throw new Error('gone');
  }
  await assert.rejects(zip.addEntry(ZipEntry.createStream('bad', failing())), /gone/);
  assert.ok(zip.compactSync().length < fs.statSync(path).size);
  await zip.close();
  const entries = [...ZipEntry.read(fs.readFileSync(path))];
  assert.deepEqual(entries.map((entry) => entry.name).sort(), ['kept', 'new', 'streamed']);
  for (const entry of entries) assert.deepEqual(entry.contentSync(), TEXT);
});

test('zipFiles keeps files, folders and links', async () => {
  fs.writeFileSync(`${folder}/file`, TEXT);
  fs.symlinkSync('file', `${folder}/link`);
  const files = Object.entries({ [folder]: 'top', [`${folder}/file`]: 'file', [`${folder}/link`]: 'link' });
  const [top, file, link] = ZipEntry.read(await collect(zipFiles(files, { followSymlinks: false })));
  assert.deepEqual([top.name, link.isSymlink, `${link.contentSync()}`], ['top/', true, 'file']);
  assert.deepEqual(file.contentSync(), TEXT);
});
