// Reads of launch state that evaluation goes past, and that the launch does again.
const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { assertSameAsNode } = require('./compare');
const { pack } = require('./helpers');

const LAUNCHES = [
  { env: { MODE: '12', HOME: '/home/a', TERM: 'xterm', LANG: 'sv_SE.UTF-8' } },
  { env: { MODE: '', TERM: 'dumb' } },
  { env: {} },
];

// Each makes `it` in a package, and gives what to print of it once evaluation has stopped.
const FOLLOWED = {
  'a variable': ['const it = process.env.TERM;'],
  'a default': ["const it = (process.env.TERM || 'none') + (process.env.LANG ?? 1);"],
  'a default in a pattern': ["const { LANG: it = 'none' } = process.env;"],
  'a comparison with a rare value': ["const it = process.env.TERM === 'dumb' ? ['plain'] : ['fancy'];"],
  'a test of a variable that is nearly always set': ["const it = process.env.HOME ? ['home'] : [];"],
  'an object literal': ['const it = { a: 1, term: process.env.TERM, z: 2 }; it.b = it.term;'],
  'a frozen object': ['const it = Object.freeze({ term: process.env.TERM });', 'it, Object.isFrozen(it)'],
  'a property that is overwritten': ['const it = { a: process.env.TERM, b: process.env.LANG }; it.a = 1; delete it.b;'],
  'a path': [
    "const path = require('path'), it = { a: path.resolve('views'), b: path.join(process.cwd(), '..', 'b'), c: path.resolve(process.cwd(), 'c') };",
  ],
  'a path that the stdlib has looked at before': [
    "const path = require('path'), d = process.cwd(); path.relative(d, d); const it = path.join(d, 'a');",
  ],
  'a setting': [
    `const it = Object.create(null);
     function set(name, value) { 'use strict'; if (arguments.length === 1) return it[name]; log(name, value); it[name] = value; }
     const log = (() => { 'use strict'; return (...items) => items.length; })(); set('home', process.cwd()); set('other');`,
  ],
  'arguments that are kept': [
    "function keep(a) { 'use strict'; const all = arguments; a += '!'; return () => [a, all, all[0] === module]; } const it = keep(process.cwd(), module);",
    'it().slice(0, 1), it()[1].length, it()[1][0], it()[1][1] === module',
  ],
  "a sloppy function's arguments": [
    'function keep() { const all = arguments; return () => all; } const it = keep(1, process.cwd());',
    'it(), it().callee === keep',
  ],
  'a rest parameter': [
    "const it = (() => { 'use strict'; return ((a, ...rest) => ({ first: rest[0], rest }))(1, process.cwd(), 2); })();",
  ],
  'a field': ['class A { home = process.cwd(); } const it = [new A(), new A()];'],
  "a function's property": ['function it() {} it.home = process.cwd();', 'it.home'],
  'a cache behind a patch': [
    'const real = process.cwd; let cwd; process.cwd = () => (cwd ||= real.call(process)); process.cwd(); process.cwd();',
    'process.cwd()',
  ],
  'a variable that eval() does not name': ["const it = process.cwd(); (() => it)(); eval('1');"],
  'a suspended generator': [
    'const it = (function* () { const d = process.cwd(); yield; yield d; })(); it.next();',
    '...it',
  ],
  'a waiting async function': [
    'const it = []; (async () => { const d = process.cwd(); await null; console.log(d); })();',
  ],
  'a random marker and its pattern': [
    "const mark = `<${Math.random().toFixed(16).slice(2)}>`, it = new RegExp(mark, 'g'); (() => mark);",
    'it.test(mark), mark.length, it.flags',
  ],
  'a random pick from a table': [
    `const table = ['a', 'b'];
     let text = '';
     for (let i = 0; i < 64; i++) text += table[(Math.random() * 2) | 0] + 'cd'[Math.floor(Math.random() * 2)];
     const it = text ? text.slice(2) : 'none'; table.fill('x');`,
    '/^([ab][cd]){63}$/.test(it), new Set(it).size',
  ],
  'a pick that only the build finds in range': ["const it = ['none'][require('os').cpus().length];"],
  'a function of an Intl object': ["const it = new Intl.Collator('sv').compare;", "['ö', 'z'].sort(it), typeof it"],
  'changes to the environment': [
    `const before = process.env.TERM;
     process.env.MODE = 1; process.env.GONE = 'a'; delete process.env.GONE;
     const it = [process.env.MODE, 'GONE' in process.env];`,
    "it, before, process.env.GONE, require('child_process').execSync('echo $MODE$GONE').toString()",
  ],
  'a title': ["process.title = 'first'; const it = (process.title = { toString: () => 'second' });", 'process.title'],
  'listeners for signals': [
    `const it = (name) => (console.log(name), process.kill(process.pid, 'SIGUSR2'));
     process.on('SIGUSR2', it).off('SIGUSR2', it).once('SIGHUP', it);`,
    "process.kill(process.pid, 'SIGHUP'), void setTimeout(() => {}, 9000)",
  ],
  'a start time': [
    'const it = BigInt(Date.now()) * 1000n, since = process.hrtime.bigint(), at = Math.round(Date.now() / 1e3 - process.uptime());',
    'Date.now() - Number(it / 1000n) < 1e5, process.hrtime.bigint() > since, Date.now() / 1e3 - at < 100',
  ],
  'a Date': ['const it = new Date(), time = it.getTime();', 'Date.now() - it < 1e5, time === +it'],
  'the time origin': ['const it = performance.timeOrigin;', 'it === performance.timeOrigin'],
  'the process id': [
    "const it = typeof process.pid === 'number' && `p${process.pid}`;",
    "it === `p${process.pid}`, { ...Object.getOwnPropertyDescriptor(process, 'pid'), value: 0 }",
  ],
  'the machine': ["const os = require('os'), it = os.cpus().length + os.hostname() + os.release() + os.homedir();"],
  'an Intl object': [
    'const options = { maximumFractionDigits: 1 }, it = new Intl.NumberFormat(undefined, options); options.maximumFractionDigits = 3;',
    'it.format(1234.567)',
  ],
  'a shared buffer': ['const it = new Int32Array(new SharedArrayBuffer(8));', 'Atomics.add(it, 0, 1), it'],
  'a WebAssembly module': [
    `const bytes = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);
     const it = new WebAssembly.Instance(new WebAssembly.Module(bytes), {}).exports; bytes.fill(0);`,
  ],
  'an error that only the launch throws': [
    "let it; try { it = BigInt(process.env.TERM ?? 1); } catch { it = 'caught'; }",
  ],
  'a function that is patched later': [
    "const it = process.cwd().slice(1); String.prototype.slice = ((real) => function (...a) { return this.startsWith('/') && a[0] === 1 && !a[1] ? 'patched' : real.apply(this, a); })(String.prototype.slice);",
  ],
  'a function with wide operands': [
    `${Array.from({ length: 300 }, (_, i) => `var v${i} = 'c${i}'; (() => v${i});`).join('')}
     var d = process.cwd() || 'none'; const it = { d: (() => d)() + v299, t: process.env.TERM ?? 'none' };`,
  ],
};

// The build must stop at these, or get them right.
const USED = {
  'in an array': 'const it = [process.cwd()].join();',
  'as an argument': 'const it = ((d) => d.length)(process.cwd());',
  'as a receiver': "const it = { f() { 'use strict'; return [this]; } }.f.call(process.cwd());",
  'in a rest parameter that changes':
    "const it = (() => { 'use strict'; return ((...a) => (a.unshift(1), a[0] + a.length + a[1]))(process.cwd()); })();",
  'in arguments that are passed on':
    "function f() { 'use strict'; return String.prototype.concat.apply('', arguments); } const it = [f(process.cwd())];",
  'in a pattern of parameters':
    "const it = (() => { 'use strict'; return (([a, b], { length }) => [a, b, length])(process.cwd(), process.cwd()); })();",
  'by a generator':
    "function* g(a) { 'use strict'; yield 1; yield a; } const i = g(process.cwd()), it = { get all() { return [...i]; } }.all;",
  'by a constructor': 'class A { constructor(d) { this.d = [d]; } } const it = new A(process.cwd());',
  'by eval() in a strict function':
    "function f(d) { 'use strict'; return eval('[d, arguments[0]]'); } const it = f(process.cwd());",
  'by a tick': 'const it = 1; process.nextTick(console.log, process.cwd());',
  'by an event': "const it = []; new (require('events'))().on('a', (d) => it.push(d)).emit('a', process.cwd());",
  'by the stdlib':
    "const it = [Buffer.from(process.cwd()), require('url').pathToFileURL(process.cwd()).href, require('path').relative(process.cwd(), '/')];",
  'a character at a time':
    "const d = process.cwd(); let it = ''; for (let i = 0; i < d.length; i++) it += d[i] === '/' ? '|' : '.';",
  'to pick an object': 'const it = [[{ a: 1 }][Math.floor(Math.random())], [, 1][Math.floor(Math.random())]];',
  'to pick from a getter':
    'let n = 0; const it = [Object.defineProperty([0], 0, { get: () => ++n })[Math.floor(Math.random())], n];',
  'after a change to the locale': "process.env.LANG = 'de_DE.UTF-8'; const it = [process.env.LANG];",
  'in the names, after one was added':
    "process.env.DEBUG_A = 1; const it = Object.keys(process.env).filter((name) => name.startsWith('DEBUG_'));",
  'as a key': 'const it = { [process.env.TERM]: 1 };',
  'in a switch': "let it; switch (process.env.TERM) { case 'xterm': it = 1; break; case 'dumb': it = 2; }",
  'by JSON': 'const it = JSON.stringify({ d: process.cwd() });',
  'by a spread': 'const it = { ...{ d: process.cwd() } }.d.length;',
  'by Object.assign': 'const it = Object.assign({}, { d: process.cwd() });',
  'by Object.entries': 'const it = Object.entries({ d: process.cwd() });',
  'by structuredClone': 'const it = structuredClone({ d: process.cwd() });',
  'by a descriptor': "const it = Object.getOwnPropertyDescriptor({ d: process.cwd() }, 'd');",
  'by util.inspect': "const it = require('util').inspect({ d: process.cwd() });",
  'by a computed key': "const key = 'd', it = [{ d: process.cwd() }[key]];",
  'by for-in': 'const o = { d: process.cwd() }, it = []; for (const key in o) it.push(o[key]);',
  'through a prototype': 'const it = [Object.create({ d: process.cwd() }).d];',
  'through a proxy': 'const it = [new Proxy({ d: process.cwd() }, {}).d, new Proxy(process.env, {}).TERM];',
  'by a setter': 'const it = []; ({ set d(value) { it.push(value); } }).d = process.cwd();',
  'by an inherited setter': 'const it = []; new (class { set d(v) { it.push(v); } })().d = process.cwd();',
  'in a sealed object': 'const o = Object.seal({ d: process.cwd() }), it = [Object.isFrozen(o), o];',
  'in a read-only property': 'const it = Object.freeze({ d: 1 }); it.d = process.cwd();',
  'in a global': 'globalThis.d = process.cwd(); const it = [d];',
  "as an error's message": 'const e = new Error(); e.message = process.cwd(); const it = String(e);',
  'by a conversion': 'const it = [`${{ toString: () => process.cwd() }}`, 1 + { valueOf: () => process.cwd() }];',
  'by a sort': "const it = [1, 2].sort(() => (process.env.TERM ?? '').length - 5);",
  'by a getter': 'const o = { get d() { return process.cwd(); } }, it = [Object.values(o), o.d.length];',
  'when thrown': 'let it; try { throw process.cwd(); } catch (d) { it = [d]; }',
  'when yielded': 'const it = [...(function* () { yield process.cwd(); })()];',
  'by a promise': 'const it = []; (async () => process.cwd())().then(console.log);',
  'as a callee beside eval':
    "const f = process.env.LANG; (() => f); const it = (() => { eval(''); try { return f?.(); } catch { return 1; } })();",
  "through a function's arguments":
    'function f(d) { d = process.cwd(); return g(); } const g = () => [...f.arguments], it = f(1);',
  "past a setter on arrays' prototype": `Object.defineProperty(Array.prototype, 1, { set() {}, configurable: true });
    const it = process.cwd() + 1; delete Array.prototype[1];`,
  "through a caller's arguments":
    'function f(d) { return g(); } function g() { return [...g.caller.arguments]; } const it = f(process.cwd());',
  'through arguments that follow a parameter':
    'function f(a) { a = 2; return () => [...arguments]; } const it = f(1, process.cwd())();',
  'beside a callee that changes':
    'function f() { return arguments.callee.n; } f.n = 1; const it = f(process.cwd()); f.n = 2;',
  'by a subclass': 'class A extends Intl.Segmenter {} const it = new A() instanceof A;',
  'by instanceof': 'const it = [new Date() instanceof Date, new Intl.Collator() instanceof Object];',
  'by a change to it':
    'const d = new Date(); d.setTime(5); const r = new RegExp(process.cwd()); r.lastIndex = 2; const it = [d, r.lastIndex];',
  'by a match': 'new RegExp(process.cwd()).test(process.cwd()); const it = RegExp.lastMatch;',
  'as options with a getter': "const it = []; new Intl.Segmenter('en', { get granularity() { it.push(1); } });",
  'as options that are wrong':
    "let it; try { new Intl.Segmenter('en', { granularity: 1 }); } catch (e) { it = e.name; }",
};

const program = (make, use = 'it') => ({
  'main.js': "require('a');",
  'node_modules/a/index.js': `${make.replaceAll('\n', ' ')}\nprocess.ppid;\nconsole.log(${use});`,
});

describe('evaluation goes past', { concurrency: 2 }, () => {
  for (const [name, [make, use]] of Object.entries(FOLLOWED)) {
    test(name, async () => {
      const { explanation, outputs } = await assertSameAsNode(program(make, use), LAUNCHES);
      assert.notEqual(outputs[0], '');
      assert.match(explanation, /^Evaluated ahead[\s\S]*stopped at: node_modules\/a\/index.js:2\n/);
    });
  }
});

describe('the real value is seen', { concurrency: 2 }, () => {
  for (const [name, make] of Object.entries(USED)) {
    test(name, async () => {
      const { outputs } = await assertSameAsNode(program(make), LAUNCHES);
      assert.notEqual(outputs[0], '');
    });
  }
});

test('a launch that a guess does not suit takes the next snapshot', async () => {
  const app = await pack(program(FOLLOWED['a comparison with a rare value'][0]));
  const launch = (TERM) => app.run({ env: { TERM, EVPACK_TRACE: 'startup' } });
  assert.match((await launch('dumb')).stderr, /snapshot dropped/);
  assert.doesNotMatch((await launch('xterm')).stderr, /snapshot dropped/);
});

test('a branch on chance or on a date is left to the launch', async () => {
  for (const coin of ['Math.random() < 0.5', 'Date.now() % 2', '!(process.pid & 1)', 'Date.now() > 1.9e12']) {
    const { explanation } = await assertSameAsNode(program(`let it = 1; if (${coin}) it *= 1;`), [{}]);
    assert.match(explanation, /stopped at: node_modules\/a\/index.js:1\n/);
  }
});
