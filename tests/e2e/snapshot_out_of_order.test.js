// Modules that load after the stop, and that the build evaluates all the same.
const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { assertSameAsNode } = require('./compare');
const { pack } = require('./helpers');
const { SHARED_OBJECTS } = require('./shared_objects');

const STOP = 'globalThis.begun = true; process.ppid;';
const SHOW = "globalThis.show = (value) => console.log(require('util').inspect(value, { depth: 4 }));";

// The names of the subtrees that a launch has adopted.
async function adoptedBy(files, env = {}) {
  const app = await pack(files);
  const { stderr, code } = await app.run({ env: { ...env, EVPACK_TRACE: 'startup' } });
  assert.equal(code, 0, stderr);
  return [...stderr.matchAll(/ms {2}adopted: (the imports of )?.*\/([^/\n]+)$/gm)].map(([, link, name]) =>
    link ? `link ${name}` : name,
  );
}

const attempt = (code) => `try { ${code} } catch (error) { show(error.name); }`;

// The launch makes the change with the number CHANGE, and then loads the modules with the numbers LOAD, or all.
// Each module has an `it` of its own, so that none depends on another.
function programFor({ make, view = 'it', changes }, bodies, format) {
  const isModule = format === 'mjs';
  const head = isModule
    ? "import all from './all.cjs'; const require = process.getBuiltinModule, module = {};"
    : "const all = require('./all.cjs');";
  const load = (index) => (isModule ? `(await import('./m${index}.mjs')).default` : `require('./m${index}.cjs')`);
  const targets = make === '{}' ? '[{}]' : 'all';
  const main = [
    head,
    STOP,
    ...changes.map((code, index) => `if (process.env.CHANGE === '${index}') for (const it of ${targets}) { ${code} }`),
    ...bodies.map(
      (_, index) => `{ const it = all[${index}];
        if ((process.env.LOAD ?? '${index}') === '${index}') ${attempt(`show([${index}, ${load(index)}]);`)}
        show(${view}); }`,
    ),
  ];
  const exported = isModule ? 'export default' : 'exports.found =';
  const modules = bodies.map((body, i) => [`m${i}.${format}`, `${head} const it = all[${i}]; ${exported} ${body};`]);
  return {
    [`main.${format}`]: main.join('\n'),
    'all.cjs': `${SHOW} module.exports = Array.from({ length: ${bodies.length} }, () => (${make}));`,
    ...Object.fromEntries(modules),
  };
}

for (const format of ['cjs', 'mjs']) {
  describe(`what is shared with a .${format} module`, { concurrency: 2 }, () => {
    for (const [name, subject] of Object.entries(SHARED_OBJECTS)) {
      const changing = subject.changes.map((_, index) => ({ env: { CHANGE: String(index) } }));

      test(`${name}: each read sees each change of the launch's`, async () => {
        const files = programFor(subject, subject.reads, format);
        await assertSameAsNode(files, [{}, ...changing]);
        assert.ok((await adoptedBy(files)).some((subtree) => /^m\d/.test(subtree)));
      });

      test(`${name}: each change is made when its module loads, and only then`, async () => {
        const bodies = subject.changes.map((change) => `(() => { ${change} })()`);
        const files = programFor(subject, bodies, format);
        await assertSameAsNode(files, [{}, { env: { LOAD: 'none' } }, { env: { LOAD: '1' } }, ...changing.slice(0, 3)]);
        assert.ok((await adoptedBy(files)).some((subtree) => /^m\d/.test(subtree)));
      });
    }
  });
}

const SERVICE = {
  'main.js': `${STOP} if (process.env.HOOK) eval(process.env.HOOK);
    console.log(Object.keys(require.cache).length, require('lib'), require('user'), module.children.length);
    for (const it of Object.values(require.cache)) console.log(it.id, it.parent?.id, it.loaded, it.children.length);`,
  'node_modules/lib/index.js': "exports.part = require('./part'); exports.data = require('./data.json');",
  'node_modules/lib/part.js': "exports.cycle = typeof require('./index'); exports.home = process.cwd().length;",
  'node_modules/lib/data.json': '[1]',
  'node_modules/user/main.js': "module.exports = require('lib').data.length + require('./esm.mjs').default;",
  'node_modules/user/esm.mjs': "import { sep } from 'node:path'; export default sep;",
  'node_modules/user/package.json': '{ "main": "main.js" }',
};

describe('the loaders', { concurrency: 2 }, () => {
  test('adopt whole packages, one after another', async () => {
    assert.deepEqual(await adoptedBy(SERVICE), ['index.js', 'main.js']);
  });

  test('show each load to a hook', async () => {
    const wrap = (name) =>
      `const M = require('module'), old = ${name}; ${name} = function (...a) { console.log(typeof a[0] === 'string' && a[0].slice(-9)); return old.apply(this, a); }`;
    const hooks = [
      ...['M._load', 'M._resolveFilename', 'M.prototype.require', 'M.prototype._compile', "M._extensions['.json']"].map(
        wrap,
      ),
      "require('module').registerHooks({ load(url, context, next) { console.log(url); return next(url, context); } })",
      "require('diagnostics_channel').subscribe('tracing:module.require:start', ({ id }) => console.log(id))",
      "require.cache[require.resolve('lib/data.json')] = { exports: 'mock', children: [] }",
      "require('lib/part')",
    ];
    await assertSameAsNode(SERVICE, [{}, ...hooks.map((HOOK) => ({ env: { HOOK } }))]);
  });

  test('keep to the async context, and to a debugger', async () => {
    const files = {
      'main.js': `globalThis.store = new (require('async_hooks').AsyncLocalStorage)(); ${STOP}
        const load = () => console.log(require('./reads'), require('./enters'), store.getStore());
        if (process.env.HOW === 'debugged') {
          const session = new (require('inspector').Session)();
          session.connect();
          session.on('Debugger.paused', () => console.log('paused'));
          session.post('Debugger.enable');
        }
        if (process.env.HOW === 'inside') store.run('outer', load); else load();`,
      'reads.js': 'debugger; module.exports = store.getStore();',
      'enters.js': "store.enterWith('entered');",
    };
    await assertSameAsNode(
      files,
      ['', 'inside', 'debugged'].map((HOW) => ({ env: { HOW } })),
    );
  });

  test('adopt with the compile cache on', async () => {
    const files = {
      'main.js': `${STOP} require('module').enableCompileCache('cache'); require('./lib');`,
      'lib.js': '',
    };
    assert.deepEqual(await adoptedBy(files), ['lib.js']);
  });

  test('adopt the parts of a package that cannot be evaluated whole', async () => {
    const files = {
      'main.js': `${STOP} console.log(require('lib'));`,
      'node_modules/lib/index.js': "module.exports = [require('./before'), require('./effect'), require('./after')];",
      'node_modules/lib/before.js': 'globalThis.count = 1; module.exports = count;',
      'node_modules/lib/effect.js': "globalThis.other = 1; console.log('effect'); module.exports = typeof last;",
      'node_modules/lib/after.js': 'globalThis.last = 1; module.exports = ++count;',
    };
    const { explanation } = await assertSameAsNode(files, [{}]);
    assert.match(
      explanation,
      /out of order: 2 modules\n +but not node_modules\/lib\/effect.js .* the standard streams/,
    );
    assert.deepEqual(await adoptedBy(files), ['before.js', 'after.js']);
  });

  test('tell a module who has loaded it', async () => {
    const place = "(stack) => stack.includes('main.js')";
    const uses = [
      `module.exports = () => (${place})(error.stack); const error = new Error();`,
      `const seen = (${place})(new Error().stack); module.exports = () => seen;`,
      `let error; try { null.a; } catch (thrown) { error = thrown; } module.exports = () => (${place})(error.stack);`,
      'const { parent } = module; module.exports = () => parent.exports;',
      'const seen = module.parent.exports.early; module.exports = () => seen;',
      "let seen; try { require('absent'); } catch (error) { seen = error.requireStack; } module.exports = () => seen;",
    ];
    const files = { 'main.js': `${STOP} for (const it of require('./between')) console.log(it());` };
    files['between.js'] =
      `console.log(); exports.early = 1; module.exports = [${uses.map((_, i) => `require('./m${i}')`)}];`;
    for (const [index, use] of uses.entries()) files[`m${index}.js`] = use.replace('main.js', 'between.js');
    await assertSameAsNode(files, [{}]);
  });

  const GRAPH = {
    'main.mjs': `import 'node:path'; import './stop.mjs'; import { count, add } from './counter.mjs'; import './effect.mjs';
      import * as cycle from './a.mjs'; import legacy from './legacy.cjs';
      add(); console.log(count, { ...cycle }, legacy, { ...(await import('./late.mjs')) });`,
    'stop.mjs': `${STOP} globalThis.mode = process.env.MODE;`,
    'counter.mjs': 'export let count = 0; export function add() { count++; } add();',
    'effect.mjs': `import { add, count } from './counter.mjs'; console.log(count);
      if (mode === 'add') add(); if (mode === 'throw') throw new Error('no');
      if (mode === 'patch') process.getBuiltinModule('os').arch = () => 'patched';`,
    'a.mjs':
      "import { b } from './b.mjs'; export * from './counter.mjs'; export function a() {} export const seen = b;",
    'b.mjs': "import { a } from './a.mjs'; import { count } from './counter.mjs'; export const b = [a.name, count];",
    'legacy.cjs': 'module.exports = module.parent;',
    'late.mjs':
      "import { arch } from 'node:os'; export * as a from './a.mjs'; export default [arch(), import.meta.url];",
  };

  test('evaluate ES modules in their order, around those that are left', async () => {
    await assertSameAsNode(
      GRAPH,
      ['', 'add', 'throw', 'patch'].map((MODE) => ({ env: { MODE } })),
    );
    assert.deepEqual(await adoptedBy(GRAPH), ['counter.mjs', 'legacy.cjs', 'link late.mjs', 'late.mjs']);
  });

  test('adopt after a stop at the first statement, if there is much to adopt', async () => {
    const names = Array.from({ length: 60 }, (_, index) => `m${index}.js`);
    const files = { 'main.js': "if (process.argv[2] !== 'no') console.log(require('./all'));" };
    files['all.js'] = `module.exports = ${names.map((name) => `require('./${name}')`).join(' + ')};`;
    for (const name of names) files[name] = 'module.exports = require.main === module.parent.parent;';
    await assertSameAsNode(files, [{}, { args: ['no'] }, { env: { NODE_OPTIONS: '--enable-source-maps' } }]);
    assert.deepEqual(await adoptedBy(files), ['all.js']);
  });
});
