'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { AsyncLocalStorage, AsyncResource, createHook, executionAsyncResource } = require('node:async_hooks');
const { tracingChannel } = require('node:diagnostics_channel');
const domain = require('node:domain');
const { stat } = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');

test('each store follows its own timers, promises and file callbacks', async () => {
  const storage = new AsyncLocalStorage({ defaultValue: 'none' });
  const read = async () => {
    await sleep(1);
    return new Promise((resolve) => stat(__filename, () => resolve(storage.getStore())));
  };
  assert.deepEqual(await Promise.all([storage.run('a', read), storage.run('b', read), read()]), ['a', 'b', 'none']);
});

test('a bound function runs in the context of its binding', () => {
  const storage = new AsyncLocalStorage();
  const bound = storage.run('a', () => AsyncResource.bind(() => storage.getStore()));
  assert.equal(storage.run('b', bound), 'a');
});

test('a hook can pass a value from resource to resource', async () => {
  const hook = createHook({
    init(_id, _type, _trigger, resource) {
      resource.carried = executionAsyncResource().carried;
    },
  }).enable();
  const carried = await new AsyncResource('start').runInAsyncScope(async () => {
    executionAsyncResource().carried = 'value';
    await sleep(1);
    return executionAsyncResource().carried;
  });
  hook.disable();
  assert.equal(carried, 'value');
});

test('a traced promise reports its stages in order', async () => {
  const channel = tracingChannel('stages');
  const seen = [];
  const stages = ['start', 'end', 'error', 'asyncStart', 'asyncEnd'];
  channel.subscribe(Object.fromEntries(stages.map((stage) => [stage, () => seen.push(stage)])));
  await assert.rejects(channel.tracePromise(() => Promise.reject(new Error('no'))));
  assert.deepEqual(seen, stages);
});

test('a domain gets what its timers throw', async () => {
  const error = await new Promise((resolve) => {
    domain
      .create()
      .on('error', resolve)
      .run(() => setTimeout(() => assert.fail('thrown')));
  });
  assert.equal(error.message, 'thrown');
});

test('hooks know a crypto job by its kind', () => {
  const types = [];
  const hook = createHook({ init: (_id, type) => types.push(type) }).enable();
  require('node:crypto').pbkdf2('a', 'b', 1, 1, 'md5', () => {});
  hook.disable();
  assert.deepEqual(types, ['PBKDF2REQUEST']);
});

test("a zlib stream's listeners get the store of its maker, not of a writer", async () => {
  const storage = new (require('node:async_hooks').AsyncLocalStorage)();
  for (const size of [1, 1 << 20]) {
    const gzip = storage.run('maker', () => require('node:zlib').createGzip());
    const seen = new Set();
    gzip.on('data', () => seen.add(storage.getStore()));
    storage.run('writer', () => gzip.end(Buffer.alloc(size)));
    await require('node:events').once(gzip, 'end');
    assert.deepEqual([...seen], ['maker']);
  }
});

test('destroy hooks run ahead of the immediates that were waiting', async () => {
  const destroyed = [];
  const hook = createHook({ destroy: (id) => destroyed.push(id) }).enable();
  const resource = new AsyncResource('job');
  const seen = new Promise((resolve) => setImmediate(() => resolve([...destroyed])));
  resource.emitDestroy();
  assert.ok((await seen).includes(resource.asyncId()));
  hook.disable();
});

test('an AsyncResource knows the domain that it was made in', () => {
  const code = `const own = domain.create(), make = () => new async_hooks.AsyncResource('job');
    [own.run(make).domain === own, make().domain].join()`;
  assert.equal(`${require('node:child_process').execFileSync(process.execPath, ['-p', code])}`, 'true,\n');
});
