'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');

const run = (code, ...options) =>
  spawnSync(process.execPath, [...options, '-e', code], { encoding: 'utf8', timeout: 30_000, killSignal: 'SIGKILL' });

test('each way of ending has its exit code', () => {
  const cases = [
    ['process.exitCode = 4', 4],
    ['process.exitCode = 4; process.exit()', 4],
    ['process.exitCode = 4; process.exit(undefined)', 0],
    ["process.exit('5')", 5],
    ["process.on('exit', () => { process.exitCode = 6; }); throw new Error()", 6],
    ['Promise.reject(1)', 1],
    ["process.on('uncaughtException', () => { throw 2; }); throw 1", 7],
    ["process.on('uncaughtException', () => {}); throw 1", 0],
  ];
  for (const [code, status] of cases) assert.equal(run(code).status, status, code);
  assert.equal(run('await new Promise(() => {})', '--input-type=module').status, 13);
});

test('beforeExit repeats while it finds more work, and exit comes last', () => {
  const { stdout } = run(`let turns = 0;
    process.on('beforeExit', () => { console.log('before'); if (turns++ < 1) setImmediate(() => {}); });
    process.on('exit', () => { console.log('exit'); setTimeout(() => console.log('late')); });`);
  assert.equal(stdout, 'before\nbefore\nexit\n');
});

test('an uncaught error shows its line, its stack and its properties', () => {
  const { stderr } = run("throw Object.assign(new Error('boom'), { code: 'E1' })");
  assert.match(stderr, /^\[eval\]:1\nthrow Object.*\n\^\n\nError: boom\n {4}at \[eval\]:1:\d+.*code: 'E1'/s);
});

test('a rejection that is handled late is reported twice', () => {
  const { stdout } = run(`process.on('unhandledRejection', (reason) => console.log('unhandled', reason));
    process.on('rejectionHandled', () => console.log('handled'));
    const promise = Promise.reject(3);
    setImmediate(() => promise.catch(() => {}));`);
  assert.equal(stdout, 'unhandled 3\nhandled\n');
});

test('a signal is caught while it has a listener, and kills afterwards', () => {
  const { stdout, signal } =
    run(`process.once('SIGTERM', (...args) => { console.log(args.join()); process.kill(process.pid); });
    process.kill(process.pid);
    setTimeout(() => {}, 20_000);`);
  assert.deepEqual([stdout, signal], ['SIGTERM,15\n', 'SIGTERM']);
});

test('SIGUSR1 does not end the process', () => {
  assert.equal(run("process.kill(process.pid, 'SIGUSR1'); setImmediate(() => process.exit(3))").status, 3);
});

test('options take effect, and a bad value ends the start', () => {
  assert.equal(run('console.log(Error.stackTraceLimit)', '--stack-trace-limit=3').stdout, '3\n');
  assert.match(run('({}).__proto__', '--disable-proto=throw').stderr, /ERR_PROTO_ACCESS/);
  assert.equal(run('', '--unhandled-rejections=sometimes').status, 9);
  assert.equal(run('', '--env-file=/no/such/file').status, 9);
});

test('execve replaces the program, or throws', () => {
  assert.equal(run("process.execve('/bin/sh', ['sh', '-c', 'echo $A'], { A: 'b' })").stdout, 'b\n');
  assert.throws(() => process.execve('/no/such/program'), { code: 'ENOENT', syscall: 'execve' });
});

test('the environment holds strings, and can be cloned', () => {
  process.env.EVPACK_TEST = 5;
  assert.equal(structuredClone(process.env).EVPACK_TEST, '5');
  delete process.env.EVPACK_TEST;
  assert.ok(!('EVPACK_TEST' in process.env));
});

test('facts about the runtime are read-only, but can be redefined', () => {
  for (const name of ['platform', 'pid', 'versions']) {
    assert.ok(!Reflect.set(process, name, 1), name);
    assert.ok(Object.getOwnPropertyDescriptor(process, name).configurable, name);
  }
});

test('a listening server counts as an active resource', async () => {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  assert.ok(process.getActiveResourcesInfo().includes('TCPServerWrap'));
  assert.ok(process._getActiveHandles().includes(server));
  server.unref();
  assert.ok(!process._getActiveHandles().includes(server));
  server.close();
});

test('pending requests are listed by kind, and work on the processor is not', () => {
  const { stdout } = run(`require('fs').stat('/', () => {});
    require('zlib').gzip('text', () => {});
    require('dns').lookup('localhost', () => {});
    const names = process._getActiveRequests().map((request) => request.constructor.name);
    console.log(names.join(), process.getActiveResourcesInfo().join());
    process.stdout, process.stderr;
    process.on('exit', () => console.log(process.getActiveResourcesInfo().join()));`);
  assert.equal(stdout, 'FSReqCallback,GetAddrInfoReqWrap FSReqCallback,GetAddrInfoReqWrap\nPipeWrap,PipeWrap\n');
});

test('after a handled error, the ticks that wait run when the next callback has returned', () => {
  const orderOf = (start) =>
    run(`const order = [], note = (name) => () => order.push(name);
      process.on('uncaughtException', note('caught')).on('exit', () => console.log(...order));
      const fail = () => { setImmediate(note('immediate')); process.nextTick(note('tick')); throw 1; };
      ${start}`).stdout;
  assert.equal(orderOf('process.nextTick(fail)'), 'caught immediate tick\n');
  assert.equal(orderOf("require('fs').stat('/', fail)"), 'caught immediate tick\n');
  assert.equal(orderOf('fail()'), 'caught tick immediate\n');
  assert.equal(orderOf("process.nextTick(() => { throw 1; }); process.nextTick(note('tick'))"), 'caught tick\n');
});

test('a report can be written for an uncaught error', () => {
  const { stdout } = run("throw new Error('boom')", '--report-uncaught-exception', '--report-filename=stdout');
  assert.equal(JSON.parse(stdout).header.trigger, 'Exception');
});

test("a coded error has Node's own properties", () => {
  assert.throws(
    () => process.chdir(1),
    (error) => Object.getOwnPropertyNames(error).join() === 'stack,code,message' && error.constructor === TypeError,
  );
});

test('an OpenSSL option that cannot take effect is named in a warning', () => {
  const { status, stderr } = run('0', '--openssl-config=/dev/null');
  assert.equal(status, 0);
  assert.equal(stderr.includes('--openssl-config is not available'), 'evpack' in process.versions);
});

test('a fatal "error" event says where it was emitted', () => {
  const { stderr } = run("class Job extends events {}; (function fail() { new Job().emit('error', new Error()); })()");
  assert.match(stderr, /\nEmitted 'error' event on Job instance at:\n {4}at fail /);
});

test('deprecated and experimental APIs say so', () => {
  for (const [code, warning] of [
    ["require('crypto').Hash('md5')", /DEP0179/],
    ["require('punycode')", /DEP0040/],
    ['process.finalization.unregister({})', /ExperimentalWarning/],
  ]) {
    assert.match(run(code).stderr, warning);
  }
});

test('a callback has an async id even if it is the first to ask for one', () => {
  assert.equal(run('setTimeout(() => console.log(async_hooks.executionAsyncId() > 1))').stdout, 'true\n');
});

test('idle channels do not pile up, and one with a subscriber stays', () => {
  const code = `
    const { channel, subscribe } = diagnostics_channel;
    for (let i = 0; i < 2000; i++) channel(String(i));
    const idle = new WeakRef(channel('idle'));
    subscribe('heard', console.log);
    setTimeout(() => {
      gc();
      channel('heard').publish(idle.deref());
    });`;
  assert.equal(run(code, '--expose-gc').stdout, 'undefined heard\n');
});

test('a report has the limits and the handles', async (t) => {
  const server = net.createServer().listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const { userLimits, libuv } = process.report.getReport();
  assert.ok(userLimits.open_files.soft > 0);
  assert.ok(libuv.some(({ type, is_active }) => type === 'tcp' && is_active));
});

test('process.binding() has what old packages write files and read terminals with', () => {
  const { stdout } = run(`
    const { FSReqCallback, writeBuffers } = process.binding('fs');
    const { TTY, isTTY } = process.binding('tty_wrap');
    const request = new FSReqCallback();
    request.oncomplete = (error, size) => console.log('', error, size, typeof TTY, isTTY(1));
    writeBuffers(1, [Buffer.from('a'), Buffer.from('bc')], null, request);`);
  assert.equal(stdout, 'abc null 3 function false\n');
});

test('fake timers do not hold back small jobs', async (t) => {
  const { promisify } = require('node:util');
  t.mock.timers.enable();
  const bytes = await promisify(require('node:crypto').randomBytes)(4);
  const packed = await promisify(require('node:zlib').gzip)(bytes);
  assert.equal((await crypto.subtle.digest('SHA-256', packed)).byteLength, 32);
});
