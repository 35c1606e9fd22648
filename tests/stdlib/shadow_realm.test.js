'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { project } = require('./project');

const app = project({
  'count.mjs': 'let count = 0; export const next = () => ++count;',
  'lib/outer.mjs': `export { next } from '../count.mjs';
    export const late = (await import('./late.mjs')).default;
    export const seesProcess = typeof process;`,
  'lib/late.mjs': 'export default 7',
});

/** Runs the function in a process that has the option. */
function check(body) {
  const { status, stderr } = app.run(['--experimental-shadow-realm', '-e', `(${body})(new ShadowRealm())`]);
  assert.equal(status, 0, stderr);
}

test('there is no ShadowRealm without the option', () => assert.equal(typeof ShadowRealm, 'undefined'));

test('only primitives and wrapped functions cross', () =>
  check((realm) => {
    assert.strictEqual(realm.evaluate('var own = 2n; own'), 2n);
    assert.strictEqual(typeof own, 'undefined');
    assert.throws(() => realm.evaluate('[]'), TypeError);
    const twice = realm.evaluate('(function twice(f, x) { return f instanceof Function && f(f(x)); })');
    assert.deepStrictEqual([twice.name, twice.length, twice instanceof Function], ['twice', 2, true]);
    assert.strictEqual(
      twice((x) => x + 1, 1),
      3,
    );
    assert.throws(() => twice({}), TypeError);
    assert.throws(() => new twice(), TypeError);
    assert.strictEqual(realm.evaluate('new ShadowRealm().evaluate("typeof own")'), 'undefined');
  }));

test('an error becomes one of the realm that catches it', () =>
  check((realm) => {
    assert.throws(() => realm.evaluate('('), SyntaxError);
    assert.throws(() => realm.evaluate('throw new RangeError("deep")'), TypeError);
    const catches = realm.evaluate('(f) => { try { f(); } catch (error) { return error instanceof TypeError; } }');
    assert.strictEqual(
      catches(() => JSON.parse('')),
      true,
    );
  }));

test('each realm has its own instance of a module, and no built-in ones', () =>
  check(async (realm) => {
    const next = await realm.importValue('./lib/outer.mjs', 'next');
    const same = await realm.importValue('./count.mjs', 'next');
    const other = await new ShadowRealm().importValue('./count.mjs', 'next');
    assert.deepStrictEqual([next(), same(), other()], [1, 2, 1]);
    assert.strictEqual(await realm.importValue('./lib/outer.mjs', 'late'), 7);
    assert.strictEqual(await realm.importValue('./lib/outer.mjs', 'seesProcess'), 'undefined');
    await assert.rejects(realm.importValue('./count.mjs', 'absent'), TypeError);
    await assert.rejects(realm.importValue('node:os', 'EOL'), TypeError);
  }));
