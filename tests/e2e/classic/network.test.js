const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { setTimeout: sleep } = require('node:timers/promises');
const { portOf, prints, testBothWays } = require('./helpers');

const serving = (handler) => ({
  'main.js': `const server = new node.http.Server(${handler}, { backlog: 16 }); server.listen(0); puts(server.address().port);`,
});

async function exchange(port, ...parts) {
  const socket = net.connect({ port, host: '127.0.0.1', noDelay: true });
  for (const part of parts) {
    socket.write(part, 'latin1');
    await sleep(10);
  }
  return Buffer.concat(await socket.toArray()).toString();
}

testBothWays(
  'a message has the request, and its body without the transfer encoding or a split character',
  serving(`(message) => {
    let body = '';
    message.method = message.uri = 'changed';
    message.onBody = (chunk) => (body += chunk);
    message.onBodyComplete = () => {
      const { method, uri, headers, http_version, connection } = message;
      const text = JSON.stringify([method, uri, headers[1], http_version, connection instanceof node.tcp.Connection, body]);
      message.sendHeader(201, [['Content-Length', Buffer.byteLength(text)]]);
      message.sendBody(text);
      message.finish();
    };
  }`),
  async (launch, t) => {
    const head = 'PUT /a?b HTTP/1.1\r\nHost: x\r\nX-One: 1\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n';
    const answer = await exchange(await portOf(launch(), t), head, '2\r\na\xe2\r\n', '2\r\n\x82\xac\r\n0\r\n\r\n');
    assert.match(answer, /^HTTP\/1.1 201 /);
    assert.deepEqual(JSON.parse(answer.split('\r\n\r\n')[1]), ['PUT', '/a?b', ['X-One', '1'], '1.1', true, 'a€']);
  },
);

testBothWays(
  'calls out of order throw, and chunking and keep-alive are automatic',
  serving(`(message) => {
    const code = (call) => { try { call(); } catch (error) { return error.code; } };
    const early = [code(() => message.sendBody('a')), code(() => message.finish())];
    message.sendHeader(200, []);
    message.sendBody(7);
    message.sendBody([...early, code(() => message.sendHeader(200, [])), globalThis.late].join());
    message.finish();
    globalThis.late = [code(() => message.sendBody('a')), code(() => message.finish())];
  }`),
  async (launch, t) => {
    const requests = 'GET / HTTP/1.1\r\nHost: x\r\n\r\nGET / HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n';
    const [, , second] = (await exchange(await portOf(launch(), t), requests)).split('HTTP/1.1 200');
    assert.match(second, /chunked\r\n.*\r\n1\r\n7\r\n/s);
    assert.equal(second.match(/ERR_INVALID_STATE/g).length, 5);
  },
);

testBothWays(
  'close() lets a running request finish, and the program then ends',
  serving(`(message) => {
    server.close();
    setTimeout(() => { message.sendHeader(200, []); message.sendBody('late'); message.finish(); }, 30);
    setTimeout(() => process.exit(1), 3000).unref();
  }`),
  async (launch, t) => {
    const running = launch();
    assert.match(await exchange(await portOf(running, t), 'GET / HTTP/1.1\r\nHost: x\r\n\r\n'), /late\r\n0\r\n\r\n$/);
    assert.equal((await running).code, 0);
  },
);

testBothWays(
  'a client talks to createServer(), which decodes the query',
  {
    'main.js': `const server = require('http').createServer((req, res) => {
      res.sendHeader(200, { 'X-Count': 2 });
      res.write(req.method + req.uri.path + JSON.stringify(req.uri.params));
      req.onBody = (chunk) => res.sendBody(chunk);
      req.onBodyComplete = () => res.close();
    });
    server.listen(0);
    const client = new node.http.Client(server.address().port, 'localhost');
    const show = (last) => (response) => {
      let body = '';
      response.onBody = (chunk) => (body += chunk);
      response.onBodyComplete = () => { puts([response.status_code, response.headers[0], body].join(' ')); if (last) server.close(); };
    };
    client.get('/a?name=%C3%A9+b').finish(show(false));
    const request = client.del('/b', [['X-Try', 1]]);
    request.sendBody('body');
    request.finish(show(true));`,
  },
  prints('200 X-Count,2 GET/a{"name":"é b"}', '200 X-Count,2 DELETE/b{}body'),
);

testBothWays(
  'TCP goes both ways, with a half-close, and a refusal is reported',
  {
    'main.js': `const server = new node.tcp.Server((connection) => {
      connection.onReceive = (data) => connection.send(data);
      connection.onEOF = () => { connection.send(' from ' + connection.remoteAddress); connection.close(); server.close(); };
    });
    const { port } = server.listen(0).address();
    const client = new node.tcp.Connection();
    let text = '';
    client.setEncoding('utf8');
    client.onConnect = () => { client.send([104, 105]); client.close(); puts(client.readyState); };
    client.onReceive = (data) => (text += data);
    client.onError = (error) => puts(error.code);
    client.onDisconnect = (hadError) => { puts(text + ' ' + hadError); if (!hadError) client.connect(port); };
    client.connect(port, '127.0.0.1');`,
  },
  prints('readOnly', 'hi from 127.0.0.1 false', 'ECONNREFUSED', 'hi from 127.0.0.1 true'),
);

testBothWays(
  'a program reads its input as it comes, and can handle SIGINT',
  {
    'main.js': `process.addListener('SIGINT', () => process.exit(3));
      process.stdin.addListener('data', (data) => puts(data));
      setInterval(() => {}, 1000);`,
  },
  async (launch) => {
    const running = launch({ input: 'ready' });
    await once(running.child.stdout, 'data');
    running.child.kill('SIGINT');
    const { stdout, code } = await running;
    assert.deepEqual([stdout, code], ['ready\n', 3]);
  },
);
