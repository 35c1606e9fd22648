const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { buffer, text } = require('node:stream/consumers');
const { test } = require('node:test');

async function serve(t, onConnection, options = {}) {
  const server = net.createServer(options, onConnection).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  return server.address().port;
}

const echo = (socket) => socket.on('error', () => {}).pipe(socket);

test('writes larger than the kernel takes arrive whole and in order', async (t) => {
  const socket = net.connect(await serve(t, echo), '127.0.0.1');
  const large = Buffer.alloc(8e6, 'abc');
  socket.cork();
  socket.write('é');
  socket.write(large);
  socket.write('ff00', 'hex');
  socket.end('x'.repeat(3e6));
  const expected = Buffer.concat([Buffer.from('é'), large, Buffer.from([255, 0]), Buffer.alloc(3e6, 'x')]);
  assert.ok((await buffer(socket)).equals(expected));
  assert.deepEqual([socket.bytesRead, socket.bytesWritten], [expected.length, expected.length]);
});

test('a half-open server answers after the client has ended', async (t) => {
  const answer = (socket) => socket.resume().on('end', () => socket.end('late'));
  const port = await serve(t, answer, { allowHalfOpen: true });
  assert.equal(await text(net.connect(port, '127.0.0.1').end()), 'late');
});

test('a reset is an error of one socket only', async (t) => {
  const failure = Promise.withResolvers();
  const port = await serve(t, (socket) => socket.on('error', failure.resolve).write('hi'));
  const socket = net.connect(port, '127.0.0.1').once('data', () => socket.resetAndDestroy());
  assert.equal((await failure.promise).code, 'ECONNRESET');
  assert.equal(await text(net.connect(port, '127.0.0.1').end()), 'hi');
});

test('a server outlives running out of descriptors', async (t) => {
  const program = `require('net').createServer((s) => s.on('error', () => {}).resume().write('hi'))
    .listen(0, '127.0.0.1', function () { console.log(this.address().port); });`;
  const child = spawn('sh', ['-c', 'ulimit -n 40 && exec "$0" -e "$1"', process.execPath, program]);
  t.after(() => child.kill());
  const port = Number.parseInt((await once(child.stdout, 'data'))[0], 10);
  const sockets = Array.from({ length: 60 }, () => net.connect(port, '127.0.0.1').on('error', () => {}));
  const closed = sockets.map((socket) => new Promise((resolve) => socket.resume().on('close', resolve)));
  await Promise.race(closed);
  for (const socket of sockets) socket.end();
  await Promise.all(closed);
  assert.equal(await text(net.connect(port, '127.0.0.1').end()), 'hi');
});

test('connecting moves on to the next address when one refuses', async (t) => {
  const port = await serve(t, echo);
  const addresses = ['127.0.0.2', '127.0.0.1'].map((address) => ({ address, family: 4 }));
  const socket = net.connect({
    port,
    host: 'app.test',
    lookup: (_host, _options, done) => setImmediate(done, null, addresses),
  });
  await once(socket, 'connect');
  assert.equal(await text(socket.end('hello')), 'hello');
  assert.deepEqual(socket.autoSelectFamilyAttemptedAddresses, [`127.0.0.2:${port}`, `127.0.0.1:${port}`]);
});

test('a BoundSocket reserves a port for a server', async (t) => {
  const bound = new net.BoundSocket({ host: '127.0.0.1' });
  const { port } = bound.address();
  const server = net.createServer(echo).listen(bound);
  t.after(() => server.close());
  assert.throws(() => bound.fd(), { code: 'ERR_SOCKET_HANDLE_ADOPTED' });
  assert.equal(await text(net.connect(port, '127.0.0.1').end('mine')), 'mine');
});

test('a BlockList matches IPv4 rules against mapped addresses', () => {
  const list = new net.BlockList();
  list.addCIDR('10.1.0.0/16');
  list.addRange('::5', '::9', 'ipv6');
  const checks = [['10.1.2.3'], ['10.2.0.0'], ['::ffff:10.1.0.1', 'ipv6'], ['::9', 'ipv6'], ['::a', 'ipv6'], ['junk']];
  assert.deepEqual(
    checks.map((check) => list.check(...check)),
    [true, false, true, true, false, false],
  );
});

test('isIP takes zones and refuses leading zeros', () => {
  const inputs = ['1.2.3.4', '01.2.3.4', '1.2.3.4%a', 'fe80::1%eth0', 'fe80::1%', '::1\0', ''];
  assert.deepEqual(inputs.map(net.isIP), [4, 0, 0, 6, 0, 0, 0]);
});

test('console and process.stdout keep their order on a pipe', () => {
  const program = "console.log('a'); process.stdout.write('620a', 'hex'); console.log('c')";
  assert.equal(execFileSync(process.execPath, ['-e', program], { encoding: 'utf8' }), 'a\nb\nc\n');
});

test('an empty onread buffer fails the read', async (t) => {
  const port = await serve(t, (peer) => peer.on('error', () => {}).end('hello'));
  const sizes = [2, 0];
  const cases = [
    [Buffer.alloc(0), []],
    [() => Buffer.alloc(0), []],
    [() => Buffer.alloc(sizes.shift()), [2]],
  ];
  for (const [buffer, expected] of cases) {
    const reads = [];
    const socket = net.connect({ port, host: '127.0.0.1', onread: { buffer, callback: (size) => reads.push(size) } });
    await assert.rejects(once(socket, 'end'), { code: 'ENOBUFS', syscall: 'read' });
    assert.deepEqual(reads, expected);
  }
});

test('input is still read if the onread function gives no buffer', async (t) => {
  const port = await serve(t, (peer) => peer.end('hello'));
  let received = 0;
  const onread = { buffer: () => null, callback: (size) => (received += size) };
  await once(net.connect({ port, host: '127.0.0.1', onread }), 'end');
  assert.equal(received, 5);
});

test('a socket that is already bound refuses another local address', async (t) => {
  const port = await serve(t, echo);
  for (const local of [{ localPort: 0 }, { localAddress: '127.0.0.1' }]) {
    const socket = new net.Socket({ handle: new net.BoundSocket({ host: '127.0.0.1' }) });
    assert.throws(() => socket.connect({ host: '127.0.0.1', port, ...local }), { code: 'ERR_INVALID_ARG_VALUE' });
    socket.destroy();
  }
});

test('a socket that is bound to a path has it as its local address, and can connect', async (t) => {
  const path = `\0evpack-bound-${process.pid}`;
  const socket = new net.Socket({ handle: new net.BoundSocket({ path }) });
  assert.equal(socket.localAddress, path);
  const server = net.createServer(echo).listen(`${path}-server`);
  t.after(() => server.close());
  assert.equal(await text(socket.connect(`${path}-server`).end('ping')), 'ping');
});

test('pieces that leave together arrive in order, on either side of the size up to which they are joined', async (t) => {
  const port = await serve(t, echo);
  for (const size of [0, 1, 4093, 4094, 4095, 70_000]) {
    const socket = net.connect(port, '127.0.0.1');
    await once(socket, 'connect');
    socket.cork();
    for (const piece of ['<', Buffer.alloc(size, 'ab'), '', '>']) socket.write(piece);
    socket.end();
    assert.equal(await text(socket), `<${Buffer.alloc(size, 'ab')}>`);
  }
});

test('all input comes before the end, though the peer closed long before it was read', async (t) => {
  const sent = Buffer.alloc(600_000, 'abc');
  const arrived = Promise.withResolvers();
  const port = await serve(t, arrived.resolve, { pauseOnConnect: true });
  const client = net.connect(port, '127.0.0.1').end(sent);
  const socket = await arrived.promise;
  socket.end();
  await once(client.resume(), 'end');
  assert.ok((await buffer(socket)).equals(sent));
});

test('a socket that pauses in its listener gets no more until it resumes', async (t) => {
  const socket = net.connect(await serve(t, echo), '127.0.0.1');
  const seen = [];
  socket.on('data', (chunk) => seen.push(`${chunk}`) && socket.pause()).write('a');
  await once(socket, 'pause');
  socket.end('b');
  while (socket.readableLength === 0) await new Promise(setImmediate);
  assert.deepEqual(seen, ['a']);
  await once(socket.resume(), 'pause');
  await once(socket.resume(), 'end');
  assert.deepEqual(seen, ['a', 'b']);
});

test('a socket stops reading a flood as soon as its listener pauses or destroys it', async (t) => {
  const flood = Buffer.alloc(64 << 20);
  const port = await serve(t, (peer) => peer.on('error', () => {}).end(flood));
  for (const stop of ['pause', 'destroy']) {
    const socket = net.connect(port, '127.0.0.1');
    let seen = 0;
    // By then the kernel's buffer has grown past the size of a read.
    await new Promise((resolve) =>
      socket.on('data', (chunk) => (seen += chunk.length) > 32 << 20 && resolve(socket[stop]())),
    );
    for (let turn = 0; turn < 5; turn++) await new Promise(setImmediate);
    assert.ok(seen <= (32 << 20) + (256 << 10));
    assert.ok(socket.readableLength <= socket.readableHighWaterMark + (256 << 10));
    assert.equal(socket.errored, null);
    socket.destroy();
  }
});
