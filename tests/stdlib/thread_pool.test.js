const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs/promises');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

test('a job that blocks does not hold up the jobs behind it', async (t) => {
  const folder = await fs.mkdtemp(join(tmpdir(), 'evpack-pool-'));
  t.after(() => fs.rm(folder, { recursive: true }));
  const fifo = join(folder, 'fifo');
  execFileSync('mkfifo', [fifo]);
  for (let round = 0; round < 200; round++) {
    // Each side blocks until the other has opened the pipe.
    const handles = await Promise.all([fs.open(fifo, 'r'), fs.open(fifo, 'w')]);
    assert.notEqual(handles[0].fd, handles[1].fd);
    await Promise.all(handles.map((handle) => handle.close()));
  }
});

test('every job of a burst is called back, with its own outcome', async () => {
  const paths = Array.from({ length: 2000 }, (_, i) => (i % 2 === 0 ? __filename : `${__filename}.${i}`));
  const outcomes = await Promise.allSettled(paths.map((path) => fs.access(path)));
  assert.deepEqual(
    outcomes.map(({ reason }) => reason?.path ?? __filename),
    paths,
  );
});

test('a worker can be terminated while its jobs run', async () => {
  const code = `
    for (let i = 0; i < 20; i++) require('node:zlib').gzip(Buffer.alloc(1 << 20), () => {});
    require('node:worker_threads').parentPort.postMessage('started');
    setInterval(() => {}, 1000);`;
  const worker = new Worker(code, { eval: true });
  await once(worker, 'message');
  assert.equal(await worker.terminate(), 1);
});
