// What a snapshot must hold, what must differ between launches, and the options that steer it.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { assertSameAsNode } = require('./compare');
const { ROOT, build, evpack, makeTree, pack } = require('./helpers');

// Each case makes `it` as the program loads, and then uses it. Uses may be promises.
const HELD = {
  'views of one buffer': [
    '((buffer) => [new DataView(buffer, 2), new Uint16Array(buffer).fill(258), Buffer.from(buffer)])(new ArrayBuffer(8))',
    'it[0].setUint8(0, 9), it',
  ],
  'a detached buffer': ['((buffer) => [buffer, buffer.transfer()])(new ArrayBuffer(4))', 'it[0].detached, it[1]'],
  'pooled Buffers': ["[Buffer.from('one'), Buffer.alloc(1e5, 1)]", "Buffer.from('two'), it"],
  'a Date': ['new Date(1e12)', 'it.getHours(), it.toString()'],
  errors: ["new AggregateError([new RangeError('a')], 'b', { cause: 1 })", "it.stack.split('\\n', 2).join(), it.cause"],
  'call sites': [
    '((usual, e) => ((Error.prepareStackTrace = (_, all) => all), e.stack, (Error.prepareStackTrace = usual), e.stack))(Error.prepareStackTrace, new Error())',
    'it[0].getLineNumber(), it[0].getColumnNumber()',
  ],
  'keyed collections': [
    "((key) => [key, new Map([[key, 1], ['a', 2], [3n, 3]]), new WeakSet([key]), new Set(['a', 0.5])])({})",
    "it[1].get(it[0]), it[1].get('a'), it[1].get(3n), it[2].has(it[0]), it[3].has('a')",
  ],
  'a large object': ['Object.fromEntries(Array.from({ length: 3000 }, (_, i) => [`k${i}`, i]))', "it['k' + 2999]"],
  'a Map that is being walked, after a deletion': [
    "((map, walk = map.keys()) => (walk.next(), map.delete('b'), [map, walk]))(new Map([...'abcd'].map((k) => [k, k])))",
    "it[0].set('e', 1).has('b'), it[0].get('d'), ...it[1]",
  ],
  'objects larger than a page': [
    "[Array.from({ length: 2e5 }, (_, i) => ({ i })), { ['k'.repeat(3e5)]: 1 }, new Array(1e5).fill(0.5)]",
    "it[0][199999], it[1]['k'.repeat(3e5)], it[2].at(-1)",
  ],
  'many kinds of key': [
    "[Object.assign([], { 4000000: 1 }), { ő: 2, 12345678901: 3 }, new Set(['7', 'ő'.repeat(20) + 'x'])]",
    "it[0][4e6], it[1]['ő'], it[1][12345678901], it[2].has(String(7)), it[2].has('ő'.repeat(20) + 'x')",
  ],
  'strings that V8 keeps elsewhere': [
    "((key, empty, large) => [{ [key]: 1, [empty]: 2 }, key, empty, large])(['a', 'key'].join(''), ['len', 'gth'].join(''), Buffer.alloc(9e5, 'é').toString('latin1'))",
    'it[0][it[1]], it[0][it[2]], it[2], it[3].length, it[3].slice(-4)',
  ],
  'a small typed array': ['Uint8Array.of(1, 2)', 'it[1], new Uint8Array(it.buffer).fill(3), it'],
  'every function that V8 defines': ['1', "Function('return 2')(), eval('3'), Object.keys(Function.prototype)"],
  'a WeakRef': ['[new WeakRef(module), new WeakRef({ a: 1 })]', 'it[0].deref() === module, it[1].deref()'],
  'a FinalizationRegistry': ['new FinalizationRegistry(() => {})', 'it.register({}, 1, module), it.unregister(module)'],
  'a FinalizationRegistry whose target is gone': [
    '((registry) => (registry.register({}, 1), registry))(new FinalizationRegistry(() => {}))',
    'it.unregister(module)',
  ],
  symbols: ["[Symbol.for('a'), { [Symbol.for('a')]: 1 }]", "it[0] === Symbol.for('a'), it[1][Symbol.for('a')]"],
  'a used pattern': ["((pattern) => (pattern.exec('a1b2'), pattern))(/(?<n>\\d)/g)", "it.exec('a1b2').groups"],
  'a started generator': ['((g) => (g.next(), g))((function* (n) { yield n++; yield n; })(1))', '...it'],
  'a started async generator': ['((g) => (g.next(), g))((async function* () { yield 1; yield 2; })())', 'it.next()'],
  'an iterator helper': ['[1, 2, 3].values().map((n) => n * 2).drop(1)', '...it'],
  'a pending promise': ['Promise.withResolvers()', 'it.resolve(1), it.promise'],
  'a proxy': ['new Proxy({}, { get: (_, name) => name })', 'it.name'],
  'a function made from text': ["new Function('a', 'return () => a')(1)", 'it(), String(it)'],
  'an EventEmitter': ["new (require('events'))().once('a', console.log)", "it.emit('a', 1), it.emit('a', 2)"],
  streams: ["require('stream').Readable.from(['a']).pipe(new (require('stream').PassThrough)())", 'it.toArray()'],
  'a URL': ["new URL('https://é.example/a?b=1')", "it.searchParams.set('c', 2), it.href"],
  'an AbortController': ['new AbortController()', 'it.abort(1), it.signal.reason'],
  'an AsyncLocalStorage': ["new (require('async_hooks').AsyncLocalStorage)()", 'it.run(1, () => it.getStore())'],
  'a diagnostics channel': [
    "require('diagnostics_channel').channel('a')",
    "it === require('diagnostics_channel').channel('a')",
  ],
};

// The build may stop at these, but they must work.
const MADE_AT_LOAD = {
  'a buffer that can grow': ['new Uint8Array(new ArrayBuffer(4, { maxByteLength: 64 }))', 'it.buffer.resize(9), it'],
  'a shared buffer': ['new Int32Array(new SharedArrayBuffer(8))', 'Atomics.add(it, 0, 1), it'],
  'a WebAssembly memory': ['new WebAssembly.Memory({ initial: 1 })', 'it.grow(1)'],
  'Intl objects': [
    "[new Intl.DateTimeFormat('en'), new Intl.Segmenter('en')]",
    "it[0].format(0), [...it[1].segment('ab')].length",
  ],
  'a Temporal date': ["Temporal.PlainDate.from('2020-01-31')", 'String(it.add({ months: 1 }))'],
  'a TextDecoder within a character': [
    '((d) => (d.decode(Uint8Array.of(0xc3), { stream: true }), d))(new TextDecoder())',
    'it.decode(Uint8Array.of(0xa9))',
  ],
  'a StringDecoder within a character': [
    "((d) => (d.write(Buffer.of(0xc3)), d))(new (require('string_decoder').StringDecoder)())",
    'it.end(Buffer.of(0xa9))',
  ],
  'a Blob': ["new Blob(['a'])", 'it.text()'],
  'a web stream': ["ReadableStream.from(['a']).pipeThrough(new TextEncoderStream())", 'it.getReader().read()'],
  'a Response': ["Response.json({ a: 1 }, { headers: { b: '2' } })", "it.headers.get('b'), it.json()"],
  'a hash': ["require('crypto').createHash('sha1').update('a')", "it.digest('hex')"],
  'a key': ["require('crypto').createSecretKey('a')", 'it.export()'],
  'a zlib stream': ["require('zlib').createGzip()", "it.end('a').toArray().then(Buffer.concat)"],
  'an HTTP server and agent': [
    "[require('http').createServer(), new (require('http').Agent)()]",
    "require('events').once(it[0].listen(0, '127.0.0.1'), 'listening').then(() => !it[0].close())",
  ],
  'an HTTP/2 server': ["require('http2').createServer()", 'it.listening'],
  'a TLS context': ["require('tls').createSecureContext()", 'typeof it.context'],
  'a block list': [
    "((list) => (list.addAddress('127.0.0.2'), list))(new (require('net').BlockList)())",
    "it.check('127.0.0.2')",
  ],
  'a UDP socket': ["require('dgram').createSocket('udp4')", 'new Promise((done) => it.close(done))'],
  'a resolver': ["((r) => (r.setServers(['127.0.0.1:5353']), r))(new (require('dns').Resolver)())", 'it.getServers()'],
  'a message channel': [
    'new MessageChannel()',
    "it.port1.postMessage(1), require('worker_threads').receiveMessageOnPort(it.port2)",
  ],
  'a vm context and script': [
    "[require('vm').createContext({ a: 1 }), new (require('vm').Script)('++a')]",
    'it[1].runInContext(it[0])',
  ],
  'a serializer': ["new (require('v8').Serializer)()", 'it.writeValue(1), it.releaseBuffer()'],
  'a database': ["new (require('node:sqlite').DatabaseSync)(':memory:')", "it.prepare('select 1 as a').get()"],
  'a histogram': ["require('perf_hooks').createHistogram()", 'it.record(5), it.max'],
  'a line reader': [
    "require('readline').createInterface({ input: require('stream').Readable.from(['a\\n']) })",
    "require('events').once(it, 'line')",
  ],
  'a Console': ['new console.Console(process.stdout)', "it.count(), it.group('a'), it.log([1])"],
  'a timer': ["require('timers/promises').setTimeout(1, 'a')", 'it'],
  "a file's statistics": ["require('fs').statSync(__filename)", 'it.size, it.mtime > 1e12'],
  'a file stream': ["require('fs').createReadStream(__filename, { end: 4 })", 'it.toArray()'],
};

for (const [title, cases] of Object.entries({ 'a snapshot holds': HELD, 'a launch can use': MADE_AT_LOAD })) {
  describe(title, { concurrency: 2 }, () => {
    for (const [name, [make, use]] of Object.entries(cases)) {
      test(name, async () => {
        const source = `const it = ${make};\nprocess.ppid;\nPromise.all([${use}]).then(console.log);`;
        const { explanation, outputs } = await assertSameAsNode({ 'main.js': source }, [{ env: { TZ: 'Asia/Tokyo' } }]);
        assert.match(outputs[0], /\]\n$/);
        if (cases === HELD) assert.match(explanation, /Evaluated ahead[\s\S]*stopped at: main.js:2\n/);
      });
    }
  });
}

test('what a snapshot holds outlives collections, and a new context can be made after them', () =>
  assertSameAsNode(
    {
      'main.js': `const held = Array.from({ length: 5e4 }, (_, i) => new Map([['k' + i, [Buffer.from('b' + i)]]]));
        process.ppid;
        for (let round = 0; round < 3; round++) held.forEach((map, i) => i % 2 && (held[i] = [round])), gc();
        console.log(held[100].get('k100'), held[101], require('vm').runInNewContext('[1, 2].map(String).join()'));`,
    },
    [{ env: { NODE_OPTIONS: '--expose-gc' } }, { env: { NODE_OPTIONS: '--expose-gc --max-old-space-size=100' } }],
  ));

test('a start whose stack traces lead through the stdlib has a snapshot', async () => {
  const main =
    "const depth = 1;\nconsole.log(depth);\nprocess.nextTick(() => console.log(new Error().stack.includes('node:')));";
  const { explanation } = await assertSameAsNode({ 'main.js': main }, [{}]);
  assert.match(explanation, /^Evaluated ahead/m);
});

test('an asset of node:sea is there while the app is evaluated ahead', async () => {
  const main = "let text;\ntry { text = require('node:sea').getAsset('a.txt', 'utf8'); } catch {}\nconsole.log(text);";
  const app = await pack({ 'main.js': main, 'a.txt': 'kept' }, { args: ['--asset', 'a.txt'] });
  assert.equal(await app.stdout(), 'kept\n');
});

test('no builtin module stops the evaluation by being required', async () => {
  const { stdout } = await evpack(['run', '-p', "require('module').builtinModules.join()"]);
  // Loading these gives a warning.
  const names = stdout
    .trim()
    .split(',')
    .filter((name) => !/^(sys|punycode|_)/.test(name));
  const lines = [...names.map((name) => `require('${name}');`), 'process.ppid;'];
  const built = await build({ 'main.js': lines.join('\n') }, { args: ['--explain'] });
  const explanation = built.stdout + built.stderr;
  const stoppedAt = lines[/stopped at: main.js:(\d+)/.exec(explanation)?.[1] - 1];
  assert.equal(stoppedAt, 'process.ppid;', `${stoppedAt}\n${explanation}`);
  assert.match(explanation, /Evaluated ahead/);
});

const READS_MODE = { 'main.js': 'const ready = true;\nconst mode = [process.env.MODE];\nconsole.log(...mode);' };
const TRACE = { EVPACK_TRACE: 'startup' };

test('--explain gives the place and cause of the stop, and what would help', async () => {
  const { stdout, stderr } = await build(READS_MODE, { args: ['--explain'] });
  assert.match(stdout + stderr, /stopped at: main.js:2\n +code: .*MODE.*\n.*process.env.MODE\n.*--expect-env MODE=/);
});

test('--env gives a default that evaluation uses and a launch can override', async () => {
  const app = await pack(READS_MODE, { args: ['--explain', '--env', 'MODE=first', '--env', 'MODE=a=b\nc'] });
  assert.match(app.build.stdout + app.build.stderr, /stopped at: main.js:3/);
  const unset = await app.run({ env: TRACE });
  assert.equal(unset.stdout, 'a=b\nc\n');
  assert.doesNotMatch(unset.stderr, /skipped/);
  assert.equal((await app.run({ env: { MODE: 'other' } })).stdout, 'other\n');
  assert.equal((await build(READS_MODE, { args: ['--env', '=1'] })).code, 2);
});

test('--expect-env evaluates further, and the trace names the guard that another value fails', async () => {
  const app = await pack(READS_MODE, { args: ['--explain', '--expect-env', 'MODE=fast'] });
  assert.match(app.build.stdout + app.build.stderr, /stopped at: main.js:3/);
  const expected = await app.run({ env: { ...TRACE, MODE: 'fast' } });
  assert.equal(expected.stdout, 'fast\n');
  assert.match(expected.stderr, /ms +context restored/);
  assert.doesNotMatch(expected.stderr, /skipped/);
  const other = await app.run({ env: { ...TRACE, MODE: 'slow' } });
  assert.equal(other.stdout, 'slow\n');
  assert.match(other.stderr, /skipped.*MODE/);
  assert.deepEqual(await app.run(), { stdout: 'undefined\n', stderr: '', code: 0, signal: null });
});

test('--warmup adds compiled code, and leaves no trace in what the app does', async () => {
  const report = Array.from({ length: 300 }, (_, i) => `(() => words.push(${i} * words.length))();`).join('\n');
  const files = {
    'main.js': `const words = []; function report() { ${report} }
      if (process.argv[2] === 'report') report(); console.log(words.length, process.argv.slice(2));`,
  };
  const [cold, warm] = await Promise.all([pack(files), pack(files, { args: ['--warmup', 'report --all'] })]);
  assert.ok(fs.statSync(warm.path).size > fs.statSync(cold.path).size);
  assert.equal(await warm.stdout(), '0 []\n');
  assert.equal(await warm.stdout({ args: ['report'] }), "300 [ 'report' ]\n");
});

test('--no-evaluate evaluates nothing', async () => {
  const app = await pack(READS_MODE, { args: ['--no-evaluate', '--explain'] });
  assert.match(app.build.stdout + app.build.stderr, /No modules were evaluated ahead/);
  assert.equal(await app.stdout({ env: { MODE: 'a' } }), 'a\n');
});

test('--snapshot-entry runs the entry in the build, and its callbacks in order', async () => {
  const source = `const { startupSnapshot: api } = require('v8');
    const seen = [api.isBuildingSnapshot() ? 'building' : 'launching'], drawn = Math.random();
    api.setDeserializeMainFunction((last) => console.log(...seen, last, api.isBuildingSnapshot() ? 1 : 0, process.argv.at(-1), drawn), 'main');
    api.addDeserializeCallback((data) => seen.push(data), 'deserialize');
    api.addSerializeCallback((data) => seen.push(data), 'serialize');`;
  const app = await pack({ 'main.js': source }, { args: ['--snapshot-entry'] });
  const output = await app.stdout({ args: ['word'] });
  assert.match(output, /^building serialize deserialize main 0 word 0\.\d+\n$/);
  assert.equal(await app.stdout({ args: ['word'] }), output);
});

test('--snapshot-entry refuses an entry that throws or has an effect', async () => {
  for (const [source, cause] of [
    ["throw new Error('at load');", /at load/],
    ["require('fs').writeFileSync('made', '');", /main.js:1: .*setDeserializeMainFunction/],
  ]) {
    const built = await build({ 'main.js': source }, { args: ['--snapshot-entry'] });
    assert.equal(built.code, 1);
    assert.match(built.stderr, cause);
    assert.deepEqual(fs.readdirSync(built.source), ['main.js']);
  }
});

const MODULES = {
  'main.mjs': `import * as a from './a.mjs'; import b from './b.cjs'; import { randomUUID } from 'node:crypto';
    console.log(JSON.stringify([a.table.get(b) + a.count, Math.random(), randomUUID()]));`,
  'a.mjs': "import b from './b.cjs'; export const table = new Map([[b, 1], ['c', 2]]), count = table.size;",
  'b.cjs':
    'module.exports = { mode: process.env.NODE_ENV, seen: new WeakSet([module]), view: new DataView(new ArrayBuffer(1)) };',
};

test('builds in different folders and environments are the same byte for byte', async () => {
  for (const entry of ['main.mjs', 'b.cjs']) {
    const apps = [
      await pack(MODULES, { entry }),
      await pack(MODULES, { entry, env: { TZ: 'Asia/Tokyo', NODE_ENV: 'a' } }),
    ];
    assert.ok(fs.readFileSync(apps[0].path).equals(fs.readFileSync(apps[1].path)), entry);
  }
});

test('each launch of evaluated ES modules has its own random numbers', async () => {
  const app = await pack(MODULES, { args: ['--explain'] });
  assert.match(app.build.stdout + app.build.stderr, /Evaluated ahead: [1-9]/);
  const [first, second] = [JSON.parse(await app.stdout()), JSON.parse(await app.stdout())];
  assert.deepEqual([first[0], second[0]], [3, 3]);
  assert.notEqual(first[1], second[1]);
  assert.notEqual(first[2], second[2]);
});

// A stalled build is ended by the helpers' time limit.
describe('an app still builds if, as it loads, it', { concurrency: 2 }, () => {
  const cases = {
    loops: 'for (;;);',
    'loops in microtasks': '(function again() { queueMicrotask(again); })();',
    'loops in ticks': '(function again() { process.nextTick(again); })();',
    'waits for ever': 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);',
    'allocates objects without end': 'for (const all = []; ; ) all.push(new Array(1e5).fill(0));',
    'allocates buffers without end': 'for (const all = []; ; ) all.push(Buffer.alloc(1e7));',
    'overflows the stack': '(function again() { again(); })();',
    throws: "throw new Error('at load');",
    aborts: 'process.abort();',
  };
  for (const [name, fault] of Object.entries(cases)) {
    test(name, async () => {
      const app = await pack({
        'main.js': `if (process.argv.includes('--help')) { console.log('help'); return; }\n${fault}`,
      });
      assert.equal(await app.stdout({ args: ['--help'] }), 'help\n');
    });
  }
});

// No program can read the seed, but V8's read-only heap holds the hash of each of its strings.
test('each launch of evaluated ES modules has its own hash seed', async () => {
  const main = `import './a.mjs'; import fs from 'node:fs';
    const heapStart = fs.readFileSync('/proc/self/maps', 'utf8').match(/^([0-9a-f]+00000000)-\\S+ r--p/m)[1];
    const heap = Buffer.alloc(1 << 16);
    fs.readSync(fs.openSync('/proc/self/mem'), heap, 0, heap.length, BigInt('0x' + heapStart));
    console.log(heap.toString('hex'));`;
  const app = await pack({ ...MODULES, 'main.mjs': main }, { args: ['--explain'] });
  assert.match(app.build.stdout + app.build.stderr, /Evaluated ahead: [1-9]/);
  const [first, second] = [(await app.stdout()).match(/.{8}/g), (await app.stdout()).match(/.{8}/g)];
  assert.ok(first.filter((word, i) => word !== second[i]).length > 500);
});

test("a server's start is rehearsed to its end, with a tick pending at the stop", async () => {
  const app = await pack({
    'main.mjs': `import { createServer } from 'node:http';
      const server = createServer().listen(0, 'localhost', () => {
        console.log(server.address().address.length > 0);
        process.exit();
      });`,
  });
  const { stdout, stderr } = await app.run({ env: TRACE });
  assert.equal(stdout, 'true\n');
  assert.doesNotMatch(stderr, /not in the snapshot|source read: main/);
});

// A source that is read at launch holds a function that the snapshot lacks.
async function assertCompiledAhead(files, launch, expected) {
  const app = await pack(files);
  const { stdout, stderr } = await app.run({ ...launch, env: { ...TRACE, ...launch.env } });
  assert.equal(stdout, expected, stderr);
  assert.doesNotMatch(stderr, /source read: late|not in the snapshot: node:(fs|events|path)\n/);
}

describe('code is compiled ahead that runs', { concurrency: 2 }, () => {
  const late = {
    'late.js': "function word() { return 'late'; }\nmodule.exports = word();",
    'later.js': "console.log(require('./late'), ...require('./late.json'));",
    'late.json': '[]',
  };
  const print = "console.log(require('./late'))";
  const cases = {
    'after a file has been read': [`require('fs').promises.readFile(__filename).then(() => ${print});`],
    'after a short timer': [`setTimeout(() => ${print}, 5);`],
    'after a look at the machine': [
      `const fs = require('fs'), os = require('os'), folder = fs.mkdtempSync(os.tmpdir() + '/a');
      fs.writeFileSync(folder + '/a', os.release().toLowerCase() + os.cpus()[0].model);
      if (fs.statSync(folder + '/a').isFile() && !fs.existsSync(folder + '/b')) ${print};
      fs.rmSync(folder, { recursive: true });`,
    ],
    'only with a home folder': [`require('path').join(process.env.HOME, 'a') && ${print};`, { HOME: '/tmp' }],
    'only with a variable that the app sets': [`process.env.A = 'a'; process.env.A.length && ${print};`],
    'only with a setting': [`if (!process.env.KEY) throw new Error('no key');\n${print};`, { KEY: '1' }],
    'only with the address of a database': [
      `setImmediate(() => new URL(process.env.DATABASE_URL).protocol === 'postgres:' && require('./later'));`,
      { DATABASE_URL: 'postgres://localhost/a' },
    ],
    'in production': [`setImmediate(() => process.env.NODE_ENV && require('./later'));`, { NODE_ENV: 'production' }],
    'once another program has ended': ["require('child_process').execFile('/bin/true', () => require('./later'));"],
    'once a server has answered': [
      `const net = require('net');
      process.pid > 2 && net.createServer((it) => it.end('a')).listen('\\0' + process.pid).unref();
      const answer = require('events').once(net.connect('\\0' + process.pid), 'data');
      (async () => { await answer; require('./later'); })();`,
    ],
    'in a relaunch of the app': [
      `if (process.env.AGAIN) require('./later');
      else require('child_process').spawn(process.execPath, [__filename], { env: { ...process.env, AGAIN: 1 }, stdio: 'inherit' });`,
    ],
    'in a fork of another script': ["require('child_process').fork(__dirname + '/later.js');"],
    'for a route of a server': [
      `const http = require('http');
      const server = http.createServer(({ url }, response) => response.end(url === '/word' && require('./later') && ''));
      server.listen(0, () => http.get({ port: server.address().port, path: '/word' }, () => process.exit()));`,
    ],
    'under options that change no code': [`${print};`, { NODE_OPTIONS: '--trace-warnings --no-deprecation' }],
    "for a server's first request": [
      `const http = require('http');
      const server = http.createServer((_, response) => response.end(require('./late'))).listen(0, () => {
        http.get({ port: server.address().port }, (it) => it.on('data', (text) => (console.log(String(text)), process.exit())));
      });`,
    ],
  };
  for (const [name, [main, env]] of Object.entries(cases)) {
    test(name, () => assertCompiledAhead({ 'main.js': `process.ppid;\n${main}`, ...late }, { env }, 'late\n'));
  }
  test("for a command's --version", () => {
    const main = `#!/usr/bin/env node\nif (process.argv[2] === '--version') require('./later');`;
    return assertCompiledAhead({ 'main.js': main, ...late }, { args: ['--version'] }, 'late\n');
  });
  test('in an ES module that is imported late', () => {
    const files = { 'main.js': "setImmediate(() => import('./late.mjs'));", 'late.mjs': "console.log('late');" };
    return assertCompiledAhead(files, {}, 'late\n');
  });
});

test('a profile has compiled ahead what a real launch ran, and holds none of its data', async () => {
  const files = {
    'main.js': `const word = require('fs').readFileSync(0, 'utf8');
      if (word.length > 5) import('./late é.mjs').then((it) => import('./late é.mjs?' + word)).then(() => require('./late'));
      require('vm').runInThisContext('() => {}', { filename: __dirname + '/' + word });`,
    'late é.mjs': 'export default (function () { return 1; })();',
    'late.js': "console.log((function () { return require('zlib').crc32('late') > 0; })());",
  };
  const launch = { input: 'hunter2', env: TRACE };
  const folder = makeTree();
  const first = await pack(files);
  assert.match((await first.run(launch)).stderr, /source read: late.js/);
  for (const input of ['hunter2', '']) await first.run({ input, env: { EVPACK_RECORD_PROFILE: `${folder}/profile` } });
  const profile = fs.readFileSync(`${folder}/profile`, 'utf8');
  assert.doesNotMatch(profile, /hunter2|evpack-test/);

  // As an editor may save it, and with a script that has gone.
  const [heading, ...lines] = `${profile}${ROOT}/gone.js\t2`.split('\n');
  fs.writeFileSync(`${folder}/saved`, `\ufeff${[heading, ...lines.reverse()].join('\r\n')}`);
  const [second, third] = await Promise.all(
    ['profile', 'saved'].map((name) => pack(files, { args: ['--profile', `${folder}/${name}`] })),
  );
  const { stdout, stderr } = await second.run(launch);
  assert.equal(stdout, 'true\n');
  assert.doesNotMatch(stderr, /source read: late.js|not in the snapshot: node:zlib/);
  assert.ok(fs.readFileSync(second.build.output).equals(fs.readFileSync(third.build.output)));

  fs.writeFileSync(`${folder}/broken`, `${heading}\nnode:fs\t1 x\n`);
  const refused = await build(files, { args: ['--profile', `${folder}/broken`] });
  assert.match(refused.stderr, /broken: line 2 is not as EVPACK_RECORD_PROFILE writes it/);
  const unwritable = await first.run({ input: '', env: { EVPACK_RECORD_PROFILE: `${folder}/no/profile` } });
  assert.match(unwritable.stderr, /cannot open .*no\/profile, which EVPACK_RECORD_PROFILE names/);
});

describe('where the build has found a module is not used', { concurrency: 2 }, () => {
  const files = {
    'node_modules/a/index.js': "module.exports = 'usual';",
    'node_modules/a/index.txt': '',
    'other/a/index.js': "module.exports = 'other';",
    'node_modules/b/package.json': '{ "exports": { "rare": "./rare.js", "default": "./usual.js" } }',
    'node_modules/b/rare.js': "module.exports = 'rare';",
    'node_modules/b/usual.js': "module.exports = 'usual';",
  };
  const changes = {
    'module.paths': "module.paths[0] = __dirname + '/other'",
    'Module._findPath': "Module._findPath = () => __dirname + '/other/a/index.js'",
    'Module._resolveLookupPaths': "Module._resolveLookupPaths = () => [__dirname + '/other']",
    'require.extensions': `const js = require.extensions['.js'];
      delete require.extensions['.js'];
      Object.assign(require.extensions, { '.txt': (it) => (it.exports = 'text'), '.js': js })`,
  };
  for (const [name, change] of Object.entries(changes)) {
    test(`after a launch has changed ${name}`, async () => {
      const main = `const Module = require('module');
        if (process.argv[2]) { ${change}; }
        console.log(require('a'), process.argv[3] && [require('./other/a'), require.resolve('a/index.txt')]);`;
      const { outputs } = await assertSameAsNode({ 'main.js': main, ...files }, [{}, { args: ['change'] }]);
      assert.notEqual(outputs[0], outputs[1]);
    });
  }
  test('under another condition', async () => {
    const main = `process.env.NODE_ENV, process.ppid;
      process.argv[2] && require('./node_modules/b/rare.js');
      import('b').then((it) => console.log(it.default, require('b')));`;
    const launches = [{}, { env: { NODE_OPTIONS: '--conditions=rare' } }];
    const { outputs } = await assertSameAsNode({ 'main.js': main, ...files }, launches);
    assert.deepEqual(outputs, ['usual usual\n', 'rare rare\n']);
  });
});

test('each load of a JSON module gives a new value', () =>
  assertSameAsNode(
    {
      'main.js': `process.ppid;
      require('./a.json').push(1);
      delete require.cache[require.resolve('./a.json')];
      console.log(require('./a.json'));`,
      'a.json': '[]',
    },
    [{}],
  ));

test('options in NODE_OPTIONS have their effect, whichever snapshot the launch takes', () => {
  const files = {
    'main.js': "console.log(typeof gc, Error.stackTraceLimit, process.env.NODE_ENV, process.title === 'a');",
  };
  const options = ['--expose-gc', '--stack-trace-limit=3', '--title=a', '--max-old-space-size=200'];
  return assertSameAsNode(
    files,
    options.map((NODE_OPTIONS) => ({ env: { NODE_OPTIONS } })),
  );
});

test('--explain says why a rehearsal has ended early', async () => {
  const { stdout } = await build({ 'main.js': "process.ppid;\nthrow new Error('no key');" }, { args: ['--explain'] });
  assert.match(stdout, /the rehearsal ended early: Error: no key at .*\(main.js:2:7\)/);
  const main = "process.ppid;\nconsole.error('\\x1b[31mno\\x07 key\\x1b[0m');\nprocess.exit(1);";
  assert.match((await build({ 'main.js': main }, { args: ['--explain'] })).stdout, /ended early: no key\n/);
});
