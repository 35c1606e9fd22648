// Each classic program is tested twice: with `evpack run`, and packed.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const path = require('node:path');
const { test } = require('node:test');
const { evpack, makeTree, pack } = require('../helpers');

// `check` gets a function that launches the program, in an empty folder, and gives what exec() does.
function testBothWays(name, files, check, { args = [] } = {}) {
  test(`${name} (run)`, (t) => {
    const main = path.join(makeTree(files), Object.keys(files)[0]);
    return check((options) => evpack(['run', ...args, main], { cwd: makeTree(), ...options }), t);
  });
  test(`${name} (packed)`, async (t) => check((await pack(files, { args })).run, t));
}

// For a program that only has to print these lines and end.
const prints =
  (...lines) =>
  async (launch) => {
    const { stdout, stderr, code } = await launch();
    assert.deepEqual({ lines: stdout.split('\n').slice(0, -1), stderr, code }, { lines, stderr: '', code: 0 });
  };

// For a server whose first output has its port.
async function portOf(running, t) {
  t.after(() => running.child.kill());
  const ended = running.then(({ stderr }) => [stderr]);
  const [line] = await Promise.race([once(running.child.stdout, 'data'), ended]);
  return Number(/(\d+)\/?\n$/.exec(line)?.[1] ?? assert.fail(line));
}

module.exports = { portOf, prints, testBothWays };
