'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const promises = require('node:timers/promises');

const printed = (code) =>
  execFileSync(process.execPath, ['-e', `const say = (word) => () => console.log(word); ${code}`], { encoding: 'utf8' })
    .trim()
    .replaceAll('\n', ' ');

test('ticks run before promises, and both between two callbacks', () => {
  const order = printed(`setTimeout(() => {
    setTimeout(say('timer'));
    setImmediate(() => { Promise.resolve().then(say('promise')); process.nextTick(say('tick')); });
    setImmediate(say('immediate'));
  });`);
  assert.equal(order, 'tick promise immediate timer');
});

test('a tick queued by a promise waits for the other promises', () => {
  const order = printed("queueMicrotask(() => { process.nextTick(say('tick')); queueMicrotask(say('promise')); });");
  assert.equal(order, 'promise tick');
});

test('the immediates after one that throws still run, the first before its ticks', () => {
  const order = printed(`process.on('uncaughtException', say('caught'));
    setImmediate(() => { process.nextTick(say('tick')); throw 1; });
    setImmediate(say('next'));`);
  assert.equal(order, 'caught next tick');
});

test('an unreferenced timer does not keep the process alive', () => {
  assert.equal(printed("setTimeout(say('late'), 1e6).unref(); setTimeout(say('soon'));"), 'soon');
});

test('timers of one duration fire in the order in which they were started or refreshed', async () => {
  const fired = [];
  const timers = [0, 1, 2, 3].map((index) => setTimeout(() => fired.push(index), 2));
  timers[0].refresh();
  clearTimeout(+timers[2]);
  await promises.setTimeout(2);
  assert.deepEqual(fired, [1, 3, 0]);
});

test('an interval can clear itself', async () => {
  let calls = 0;
  await new Promise((resolve) => {
    setInterval(function () {
      if (++calls === 3) resolve(clearInterval(this));
    });
  });
  await promises.setTimeout(5);
  assert.equal(calls, 3);
});

test('a promise timer ends with the reason of its signal', async () => {
  const controller = new AbortController();
  const waiting = promises.setTimeout(1e6, null, { signal: controller.signal });
  controller.abort('why');
  await assert.rejects(waiting, { name: 'AbortError', cause: 'why' });
});
