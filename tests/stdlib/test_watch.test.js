'use strict';
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { on, once } = require('node:events');
const fs = require('node:fs');
const { createInterface } = require('node:readline');
const { run, test } = require('node:test');
const { project } = require('./project');

const declaring = (name, first = '') => `${first}; require('node:test')('${name}', () => {});`;

/** Returns a function that waits for the end of the next round, and gives the names of its results. */
function watch(t, { directory }, options) {
  const stop = new AbortController();
  const stream = run({ cwd: directory, watch: true, signal: stop.signal, ...options });
  const events = on(stream, 'data');
  t.after(() => stop.abort() ?? once(stream, 'end'));
  return async () => {
    const names = [];
    for (;;) {
      const [{ type, data }] = (await events.next()).value;
      if (type === 'test:watch:drained') return names.sort();
      if (type === 'test:pass' || type === 'test:fail') names.push(`${type.slice(5)} ${data.name}`);
    }
  };
}

const save = ({ directory }, name, text) => fs.writeFileSync(`${directory}/${name}`, text);

test('a change runs the files that loaded it, and a new file runs by itself', async (t) => {
  const app = project({
    'a.test.js': declaring('a', 'require("./required.js")'),
    'b.test.js': declaring('b', 'import("./lib/imported.mjs")'),
    'required.js': '',
    'lib/imported.mjs': '',
  });
  const round = watch(t, app);
  assert.deepEqual(await round(), ['pass a', 'pass b']);
  save(app, 'required.js', '1');
  assert.deepEqual(await round(), ['pass a']);
  save(app, 'lib/imported.mjs', '1');
  assert.deepEqual(await round(), ['pass b']);
  save(app, 'c.test.js', declaring('c'));
  assert.deepEqual(await round(), ['pass c']);
});

test('a file that could not load runs again when its dependency is mended', async (t) => {
  const app = project({ 'a.test.js': declaring('a', 'require("./broken.js")'), 'broken.js': '(' });
  const round = watch(t, app);
  assert.deepEqual(await round(), ['fail a.test.js']);
  save(app, 'broken.js', '');
  assert.deepEqual(await round(), ['pass a']);
});

test('without isolation, all the files run again in one new process', async (t) => {
  const app = project({
    'a.test.js': declaring('a', 'globalThis.shared = 1'),
    'b.test.js': declaring('b', 'shared++'),
  });
  const round = watch(t, app, { isolation: 'none' });
  assert.deepEqual(await round(), ['pass a', 'pass b']);
  save(app, 'b.test.js', declaring('new', 'shared++'));
  assert.deepEqual(await round(), ['pass a', 'pass new']);
});

test('--test --watch reports each round', async (t) => {
  const app = project({ 'a.test.js': declaring('first') });
  const child = spawn(process.execPath, ['--test', '--watch'], { cwd: app.directory });
  t.after(() => child.kill() && once(child, 'exit'));
  let [text, rounds] = ['', 0];
  for await (const line of createInterface({ input: child.stdout })) {
    text += `${line}\n`;
    if (!line.includes('duration_ms')) continue;
    if (++rounds === 2) break;
    save(app, 'a.test.js', declaring('second'));
  }
  assert.match(text, /✔ first.*Restarted at .*✔ second/s);
});

test('options that contradict a watch are refused', () => {
  for (const options of [{ forceExit: true }, { randomSeed: 0 }, { shard: { index: 1, total: 2 } }]) {
    assert.throws(() => run({ watch: true, ...options }), { code: 'ERR_INVALID_ARG_VALUE' });
  }
});
