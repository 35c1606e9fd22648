const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

const HOST = '127.0.0.1';

/** A worker that calls `handle` with each message, and posts back the result. */
function startWorker(t, handle) {
  const code = `const { parentPort } = require('node:worker_threads');
    parentPort.on('message', (message) => parentPort.postMessage((${handle})(message)));`;
  const worker = new Worker(code, { eval: true });
  t.after(() => worker.terminate());
  return worker;
}

async function listening(t) {
  const server = net.createServer().listen(0, HOST);
  t.after(() => server.close());
  await once(server, 'listening');
  return server;
}

test('an accepted socket goes on in the thread that it is transferred to', async (t) => {
  const worker = startWorker(t, (socket) => void socket.pipe(socket));
  const server = await listening(t);
  server.on('connection', (socket) => worker.postMessage(socket, [socket]));
  assert.equal(await text(net.connect(server.address().port, HOST).end('echo')), 'echo');
});

test('a transferred server accepts in its new thread', async (t) => {
  const worker = startWorker(t, (server) => void server.on('connection', (socket) => socket.end('from a worker')));
  const server = await listening(t);
  const { port } = server.address();
  worker.postMessage(server, [server]);
  assert.equal(server.listening, false);
  assert.equal(await text(net.connect(port, HOST)), 'from a worker');
});

test('a socket that has read is not transferred, as its input would be lost', async (t) => {
  const server = await listening(t);
  net.connect(server.address().port, HOST).end('unread');
  const [socket] = await once(server, 'connection');
  await once(socket, 'readable');
  assert.throws(() => structuredClone(socket, { transfer: [socket] }), { code: 'ERR_WORKER_HANDLE_NOT_TRANSFERABLE' });
  assert.equal(await text(socket), 'unread');
});

test('a transferred BoundSocket keeps its port', () => {
  const bound = new net.BoundSocket({ host: HOST });
  const address = bound.address();
  using moved = structuredClone(bound, { transfer: [bound] });
  assert.deepEqual(moved.address(), address);
});

test('a BlockList and its clones share their rules', async (t) => {
  const worker = startWorker(t, (list) => {
    list.removeAddress('10.0.0.1');
    list.addCIDR('10.1.0.0/16');
  });
  const list = new net.BlockList();
  list.addAddresses(['10.0.0.1', '10.0.0.2']);
  worker.postMessage(list);
  await once(worker, 'message');
  assert.deepEqual(list.rules, ['Address: IPv4 10.0.0.2', 'Subnet: IPv4 10.1.0.0/16']);
  assert.deepEqual([list.check('10.0.0.1'), list.check('10.1.2.3')], [false, true]);
});
