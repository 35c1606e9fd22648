'use strict';
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { stripVTControlCharacters } = require('node:util');
const { EVPACK, makeTree } = require('./helpers');

// util-linux's `script` gives the REPL a real terminal.
async function openRepl(t, home) {
  const env = { PATH: process.env.PATH, EVPACK, HOME: home, TERM: 'xterm' };
  const child = spawn('script', ['-qec', 'stty cols 80 rows 24; exec "$EVPACK" repl', '/dev/null'], { env });
  t.after(() => child.kill());
  const exited = once(child, 'close');
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
  });
  async function type(keys, expected) {
    screen = '';
    child.stdin.write(keys);
    while (!expected.test(stripVTControlCharacters(screen).replaceAll('\r', ''))) {
      await once(child.stdout, 'data', { signal: AbortSignal.timeout(20_000) }).catch(() =>
        assert.match(screen, expected),
      );
    }
  }
  await type('', /> $/);
  return { type, exited };
}

test('the REPL edits, completes, continues, awaits and requires', async (t) => {
  const { type } = await openRepl(t, makeTree());
  await type('2 * 1\x1b[D2\r', /\n42\n> $/);
  await type('Math.SQRT1\t', /SQRT1_2/);
  await type(' < 1\r', /\ntrue\n> $/);
  await type('const joined = [\r', /\| $/);
  await type('await "a", require("path").sep].join("")\r', /\nundefined\n> $/);
  await type('joined\r', /\n'a\/'\n> $/);
});

test('Ctrl-C interrupts a loop and an await, and twice in a row exits', async (t) => {
  const { type, exited } = await openRepl(t, makeTree());
  await type('console.log(6 * 7); for (;;);\r', /\n42\n/);
  await type('\x03', /interrupted by `SIGINT`.*> $/s);
  await type('await new Promise(() => setImmediate(console.log, 6 * 7))\r', /\n42\n/);
  await type('\x03', /interrupted by `SIGINT`.*> $/s);
  await type('\x03', /To exit/);
  await type('\x03', /\n/);
  assert.deepEqual(await exited, [0, null]);
});

test('history lasts from one session to the next', async (t) => {
  const home = makeTree();
  const first = await openRepl(t, home);
  await first.type('40 + 2\r', /\n42\n> $/);
  await first.type('\x04', /\n/);
  await first.exited;
  const second = await openRepl(t, home);
  await second.type('\x1b[A\r', /40 \+ 2.*\n42\n/s);
});
