'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const inspector = require('node:inspector');
const { Session } = require('node:inspector/promises');
const { test } = require('node:test');
const vm = require('node:vm');
const { Worker } = require('node:worker_threads');
const { project } = require('./project');

function connected(t, Class = Session) {
  const session = new Class();
  session.connect();
  t.after(() => session.disconnect());
  return session;
}

test('a session refuses what its state does not allow', async (t) => {
  assert.throws(() => new inspector.Session().post('Runtime.enable'), { code: 'ERR_INSPECTOR_NOT_CONNECTED' });
  assert.throws(() => new Session().connectToMainThread(), { code: 'ERR_INSPECTOR_NOT_WORKER' });
  const session = connected(t);
  assert.throws(() => session.connect(), { code: 'ERR_INSPECTOR_ALREADY_CONNECTED' });
  await assert.rejects(session.post('No.such'), { message: "Inspector error -32601: 'No.such' wasn't found" });
});

test('an expression is evaluated, with text beyond ASCII and the command line API', async (t) => {
  const expression = "require('path').join('é', '😀')";
  const { result } = await connected(t).post('Runtime.evaluate', { expression, includeCommandLineAPI: true });
  assert.equal(result.value, 'é/😀');
});

test('a request that waits is failed by disconnect()', async (t) => {
  const session = connected(t);
  const pending = session.post('Runtime.evaluate', { expression: 'new Promise(() => {})', awaitPromise: true });
  session.disconnect();
  await assert.rejects(pending, { code: 'ERR_INSPECTOR_CLOSED' });
});

test('a pause on an exception shows the variables, and the listener may disconnect', (t) => {
  const session = connected(t, inspector.Session);
  let variables;
  session.post('Debugger.enable');
  session.post('Debugger.setPauseOnExceptions', { state: 'all' });
  session.once('Debugger.paused', ({ params }) => {
    session.post('Runtime.getProperties', params.callFrames[0].scopeChain[0].object, (_, { result }) => {
      variables = result.map(({ name, value }) => [name, value.value]);
    });
    session.disconnect();
  });
  const weigh = (sacks) => {
    throw new RangeError(`${sacks} is too many`);
  };
  assert.throws(() => weigh(12), RangeError);
  assert.deepEqual(variables, [['sacks', 12]]);
});

test('the profilers give a CPU profile, a heap snapshot and counts', async (t) => {
  const session = connected(t);
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  assert.equal((await session.post('Profiler.stop')).profile.nodes[0].callFrame.functionName, '(root)');

  let text = '';
  session.on('HeapProfiler.addHeapSnapshotChunk', ({ params }) => (text += params.chunk));
  await session.post('HeapProfiler.takeHeapSnapshot');
  assert.ok(JSON.parse(text).snapshot.node_count > 0);

  await session.post('Profiler.startPreciseCoverage', { callCount: true });
  vm.runInThisContext('function twice() {} twice(); twice();', '/a b.js');
  const { result } = await session.post('Profiler.takePreciseCoverage');
  assert.equal(result.find(({ url }) => url === 'file:///a%20b.js').functions[1].ranges[0].count, 2);
});

test('the console and new contexts are reported', async (t) => {
  const session = connected(t);
  await session.post('Runtime.enable');
  const [counted, created] = [
    once(session, 'Runtime.consoleAPICalled'),
    once(session, 'Runtime.executionContextCreated'),
  ];
  console.group();
  console.groupEnd();
  vm.createContext({}, { name: 'sandpit' });
  assert.match((await counted)[0].params.stackTrace.callFrames[0].url, /inspector\.test\.js$/);
  assert.equal((await created)[0].params.context.name, 'sandpit');
});

test('a worker pauses the busy main thread and changes a variable', async () => {
  const worker = new Worker(
    `const session = new (require('inspector').Session)();
    const alive = setInterval(() => {}, 1000);
    session.connectToMainThread();
    session.post('Debugger.enable');
    session.post('Debugger.pause');
    session.once('Debugger.paused', () => session.post('Runtime.evaluate', { expression: 'globalThis.isFreed = true' },
      () => session.post('Debugger.resume', () => clearInterval(alive))));`,
    { eval: true },
  );
  while (!globalThis.isFreed);
  assert.deepEqual(await once(worker, 'exit'), [0]);
});

test('NodeWorker holds a new worker and carries a session with it', async (t) => {
  const session = connected(t);
  await session.post('NodeWorker.enable', { waitForDebuggerOnStart: true });
  const worker = new Worker("require('worker_threads').parentPort.postMessage(globalThis.gift)", { eval: true });
  const [{ params }] = await once(session, 'NodeWorker.attachedToWorker');
  assert.equal(params.waitingForDebugger, true);
  const send = (request) =>
    session.post('NodeWorker.sendMessageToWorker', { sessionId: params.sessionId, message: JSON.stringify(request) });
  send({ id: 1, method: 'Runtime.evaluate', params: { expression: 'globalThis.gift = 7' } });
  send({ id: 2, method: 'Runtime.runIfWaitingForDebugger' });
  assert.deepEqual(await once(worker, 'message'), [7]);
});

test('network events reach only a session that has enabled them', async (t) => {
  const [listening, deaf] = [connected(t), connected(t)];
  const seen = [];
  for (const session of [listening, deaf]) session.on('Network.requestWillBeSent', () => seen.push(session));
  await listening.post('Network.enable');
  const request = { url: 'http://localhost/', method: 'GET', headers: {} };
  inspector.Network.requestWillBeSent({ requestId: '1', timestamp: 1, wallTime: 1, request });
  assert.ok(seen.length === 1 && seen[0] === listening);
});

const launch = (...args) => `${require('node:child_process').execFileSync(process.execPath, args)}`;

test('a heap snapshot is delivered when nothing else keeps the process alive', () => {
  const source = `const session = new inspector.Session(); session.connect();
    session.post('HeapProfiler.takeHeapSnapshot', () => console.log('taken'));`;
  assert.equal(launch('-e', source), 'taken\n');
});

test('a listener for a pause runs in the async context of the paused code', (t) => {
  const storage = new (require('node:async_hooks').AsyncLocalStorage)();
  const session = connected(t, inspector.Session);
  let seen;
  session.post('Debugger.enable');
  session.once('Debugger.paused', () => (seen = storage.getStore()));
  storage.run('request', () => vm.runInThisContext('debugger'));
  assert.equal(seen, 'request');
});

test('requests of http and fetch are reported, with their bodies', () => {
  const source = `const session = new inspector.Session(); session.connect(); session.post('Network.enable');
    session.on('Network.requestWillBeSent', ({ params }) => console.log(new URL(params.request.url).pathname));
    session.on('Network.loadingFinished', ({ params: { requestId } }) =>
      session.post('Network.getResponseBody', { requestId }, (_, { body }) => console.log(body)));
    const server = http.createServer((_, res) => res.setHeader('content-type', 'text/plain; charset=utf-8').end('é'));
    server.listen(0, '127.0.0.1', async () => {
      const origin = 'http://127.0.0.1:' + server.address().port;
      await (await fetch(origin + '/a')).text();
      http.get(origin + '/b', (response) => response.resume().on('end', () => server.close()));
    });`;
  assert.equal(launch('--experimental-network-inspection', '-e', source), '/a\né\n/b\né\n');
});

test('blocks are still counted after v8.takeCoverage()', (t) => {
  const fs = require('node:fs');
  const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/coverage-`);
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const source =
    "const sign = vm.runInThisContext('(n) => n ? 1 : 0', '/sign.js'); sign(1); v8.takeCoverage(); sign(0)";
  require('node:child_process').execFileSync(process.execPath, ['-e', `${source}; setTimeout(() => {}, 5)`], {
    env: { NODE_V8_COVERAGE: folder },
  });
  const { result } = JSON.parse(fs.readFileSync(`${folder}/${fs.readdirSync(folder).sort().at(-1)}`));
  assert.equal(result.find(({ url }) => url.endsWith('/sign.js')).functions.at(-1).isBlockCoverage, true);
});

function printedWith(flag, body) {
  const code = `const session = new (require('inspector/promises').Session)(); session.connect(); (async () => { ${body} })()`;
  return `${require('node:child_process').execFileSync(process.execPath, [flag, '-e', code])}`;
}

test('a debugger reads the resources that the program has put', () => {
  const body = `inspector.NetworkResources.put('http://app.test/a.map', 'abc');
    await session.post('Network.enable');
    const load = async (url) => (await session.post('Network.loadNetworkResource', { url })).resource;
    const handle = (await load('http://app.test/a.map')).stream;
    const read = async () => (await session.post('IO.read', { handle, size: 2 })).data;
    console.log(await read(), await read(), (await load('http://app.test/b.map')).success);`;
  assert.equal(printedWith('--experimental-inspector-network-resource', body), 'ab c false\n');
});

test('a debugger lists a storage', () => {
  const body = `sessionStorage.setItem('a', 1);
    await session.post('DOMStorage.enable');
    inspector.DOMStorage.registerStorage({ isLocalStorage: true, storageMap: { b: '2' } });
    for (const isLocalStorage of [false, true])
      console.log(String((await session.post('DOMStorage.getDOMStorageItems', { storageId: { isLocalStorage } })).entries));`;
  assert.equal(printedWith('--experimental-storage-inspection', body), 'a,1\nb,2\n');
});

test('a debugger sees the requests of http2, with their bodies', () => {
  const body = `await session.post('Network.enable');
    const server = http2.createServer((request, response) => request.pipe(response)).listen(0, '127.0.0.1');
    await events.once(server, 'listening');
    const client = http2.connect('http://127.0.0.1:' + server.address().port);
    client.request({ ':method': 'POST' }).end('echo').resume();
    const [{ params: { requestId } }] = await events.once(session, 'Network.loadingFinished');
    console.log(atob((await session.post('Network.getResponseBody', { requestId })).body));
    client.close(); server.close();`;
  assert.equal(printedWith('--experimental-network-inspection', body), 'echo\n');
});

test('an event that lacks a field is refused once a session listens', () => {
  const code = `const session = new inspector.Session(); session.connect(); session.post('Network.enable');
    try { inspector.Network.loadingFinished({ requestId: '1' }); } catch (error) { error.message }`;
  const { stdout } = project({}).run(['--experimental-network-inspection', '-p', code]);
  assert.equal(stdout, 'Missing timestamp in event\n');
});

test('changes to a storage reach a session', () => {
  const code = `const session = new inspector.Session(); session.connect(); session.post('DOMStorage.enable');
    session.on('inspectorNotification', ({ method, params }) => console.log(method, params.oldValue, params.newValue));
    sessionStorage.setItem('a', 1); sessionStorage.setItem('a', 2);`;
  const options = ['--experimental-storage-inspection', '--localstorage-file=db'];
  assert.equal(
    project({}).run([...options, '-e', code]).stdout,
    'DOMStorage.domStorageItemAdded undefined 1\nDOMStorage.domStorageItemUpdated 1 2\n',
  );
});

test('a worker that has waited for a debugger pauses at its start', async (t) => {
  const session = connected(t);
  await session.post('NodeWorker.enable', { waitForDebuggerOnStart: true });
  const attached = once(session, 'NodeWorker.attachedToWorker');
  const exited = once(new Worker(`${project({ 'a.js': 'Date.now()' }).directory}/a.js`), 'exit');
  const [
    {
      params: { sessionId },
    },
  ] = await attached;
  const send = (method) =>
    session.post('NodeWorker.sendMessageToWorker', { sessionId, message: JSON.stringify({ id: 1, method }) });
  const reasons = [];
  session.on('NodeWorker.receivedMessageFromWorker', ({ params: { message } }) => {
    const { method, params } = JSON.parse(message);
    if (method === 'Debugger.paused' && reasons.push(params.reason)) send('Debugger.resume');
  });
  await send('Debugger.enable');
  await send('Runtime.runIfWaitingForDebugger');
  await exited;
  assert.deepEqual(reasons, ['Break on start']);
});
