'use strict';
const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const { duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { connect, exchange, get, lastGet, received, serve } = require('./helpers.js');

const bodyOf = (response) => response.slice(response.indexOf('\r\n\r\n') + 4);

test('a whole body gets a length, and the connection is kept', async (t) => {
  const server = await serve(t, (_req, res) => res.end('é'));
  assert.equal(
    await exchange(server, get() + lastGet()),
    'HTTP/1.1 200 OK\r\nConnection: keep-alive\r\nKeep-Alive: timeout=5\r\nContent-Length: 2\r\n\r\n\xc3\xa9' +
      'HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\n\xc3\xa9',
  );
});

test('the writes of one tick make one chunk, whatever their encodings', async (t) => {
  const server = await serve(t, async (_req, res) => {
    res.write('a\ud83d');
    res.write('\ude00');
    res.write('62', 'hex');
    await nextTurn();
    res.addTrailers({ T: '1' });
    res.end(Buffer.from('c'));
  });
  const replacement = '\xef\xbf\xbd';
  assert.equal(
    bodyOf(await exchange(server, lastGet())),
    `8\r\na${replacement}${replacement}b\r\n1\r\nc\r\n0\r\nT: 1\r\n\r\n`,
  );
});

test('repeated headers are dropped, joined or listed by their names', async (t) => {
  const server = await serve(t, (req, res) => res.end(JSON.stringify([req.headers, req.rawHeaders.slice(0, 4)])));
  const extra = 'HOST: b\r\nCookie: a\r\ncookie: b\r\nSet-Cookie: c\r\nX-Y: 1\r\nx-y: 2\r\nconstructor: z\r\n';
  assert.deepEqual(JSON.parse(bodyOf(await exchange(server, lastGet('/', extra)))), [
    { host: 'a', cookie: 'a; b', 'set-cookie': ['c'], 'x-y': '1, 2', constructor: 'z', connection: 'close' },
    ['Host', 'a', 'HOST', 'b'],
  ]);
});

test('pipelined responses leave in the order of their requests', async (t) => {
  const server = await serve(t, (req, res) => setTimeout(() => res.end(`<${req.url}>`), Number(req.url.slice(1))));
  const answer = await exchange(server, get('/20') + get('/0') + get('/30') + get('/1') + lastGet('/2'));
  assert.deepEqual(answer.match(/<.*?>/g), ['</20>', '</0>', '</30>', '</1>', '</2>']);
});

test('a response does not finish before a slow client has taken it', async (t) => {
  const body = 'x'.repeat(60_000);
  let finished = 0;
  const server = await serve(t, (_req, res) => res.end(body, () => finished++));
  const socket = connect(server).pause();
  let sent = 0;
  for (; finished === sent && sent < 2000; sent++) {
    socket.write(get());
    await once(server, 'request');
    await nextTurn();
  }
  assert.equal(finished, sent - 1);
  socket.write(lastGet());
  assert.equal((await received(socket.resume())).replace(/[^x]+/g, '').length, (sent + 1) * body.length);
});

test('a request that nobody read has ended and closed after its response', async (t) => {
  const server = await serve(t, (_req, res) => res.end());
  const [[req]] = await Promise.all([once(server, 'request'), exchange(server, lastGet())]);
  assert.deepEqual(
    [req.complete, req.readable, req.readableEnded, req.destroyed, req.aborted],
    [true, false, true, true, false],
  );
});

test('a request that nobody read still tells its listeners', async (t) => {
  const events = [];
  const server = await serve(t, (req, res) => {
    res.end().on('finish', () => req.on('end', () => events.push('end')).on('close', () => events.push('close')));
  });
  await exchange(server, lastGet());
  assert.deepEqual(events, ['end', 'close']);
});

test('a request has ended by the time its response closes, and closes after it', async (t) => {
  const events = [];
  const server = await serve(t, (req, res) => {
    res.end().on('close', () => {
      events.push(req.readableEnded);
      req.on('close', () => events.push(req.aborted));
    });
  });
  await exchange(server, lastGet());
  assert.deepEqual(events, [true, false]);
});

test('a body can be read by a listener that comes just after the response', async (t) => {
  let body = '';
  const server = await serve(t, (req, res) => {
    res.end();
    req.on('data', (chunk) => {
      body += chunk;
    });
  });
  await exchange(server, `${lastGet('/', 'Content-Length: 2\r\n')}hi`);
  assert.equal(body, 'hi');
});

test('messages work under a framework’s prototypes and wrappers', async (t) => {
  const response = Object.create(http.ServerResponse.prototype);
  response.writeHead = function (...args) {
    return http.ServerResponse.prototype.writeHead.apply(this.setHeader('Late', 'yes'), args);
  };
  const server = await serve(t, async (req, res) => {
    Object.setPrototypeOf(req, Object.create(http.IncomingMessage.prototype));
    Object.setPrototypeOf(res, response).end(await text(req));
  });
  assert.match(await exchange(server, `${lastGet('/', 'Content-Length: 2\r\n')}hi`), /Late: yes.*hi$/s);
});

test('any Duplex can be a connection', async () => {
  const [client, socket] = duplexPair();
  http.createServer((req, res) => req.pipe(res)).emit('connection', socket);
  client.write(`${lastGet('/', 'Content-Length: 2\r\n')}hi`);
  assert.equal(bodyOf(await text(client)), '2\r\nhi\r\n0\r\n\r\n');
});

test('a store entered by one request is not seen by the next', async (t) => {
  const storage = new AsyncLocalStorage();
  const server = await serve(t, (req, res) => {
    res.end(`<${storage.getStore()}>`);
    storage.enterWith(req.url);
  });
  const socket = connect(server);
  const answer = received(socket);
  socket.write(get());
  await once(socket, 'data');
  socket.write(lastGet());
  assert.deepEqual((await answer).match(/<.*?>/g), ['<undefined>', '<undefined>']);
});

test('an upgrade gets the request’s body apart from what follows it', async (t) => {
  const server = await serve(t);
  const socket = connect(server);
  socket.write(`${get('/', 'Connection: upgrade\r\nUpgrade: x\r\nContent-Length: 4\r\n')}bo`);
  const [req, stream] = await once(server, 'upgrade');
  const [body, rest] = [req.toArray(), once(stream, 'data')];
  socket.write('dyrest');
  assert.deepEqual([(await body).join(''), `${await rest}`], ['body', 'rest']);
  stream.destroy();
});

test('close() ends idle connections and lets a running request finish', async (t) => {
  const server = await serve(t, (req, res) => req.url === '/idle' && res.end());
  const idle = connect(server);
  idle.write(get('/idle'));
  await once(idle, 'data');
  const answer = exchange(server, lastGet());
  const [, res] = await once(server, 'request');
  server.close();
  await once(idle, 'close');
  res.end('late');
  assert.match(await answer, /late$/);
});

test('a write in an unknown encoding throws at once', async (t) => {
  const server = await serve(t, (_req, res) => {
    assert.throws(() => res.write('a', 'unknown'), { code: 'ERR_UNKNOWN_ENCODING' });
    res.end();
  });
  assert.equal(bodyOf(await exchange(server, lastGet())), '0\r\n\r\n');
});

test('socket.timeout shows the keep-alive timeout between requests only', async (t) => {
  const server = await serve(t, (req, res) => res.end(`[${req.socket.timeout}]`));
  const socket = connect(server);
  const text = received(socket);
  socket.write(get());
  const [[accepted]] = await Promise.all([once(server, 'connection'), once(socket, 'data')]);
  assert.equal(accepted.timeout, 6000);
  socket.write(lastGet());
  assert.match(await text, /\[0\]$/);
});

test('a response whose emit() holds back its finish is not closed before that', async (t) => {
  const { promise: closed, resolve } = Promise.withResolvers();
  const server = await serve(t, (_req, res) => {
    const { emit } = res;
    const seen = [];
    res.emit = (name) => (name === 'finish' ? setImmediate(() => emit.call(res, name)) : emit.call(res, name));
    res.on('finish', () => seen.push('finish')).on('close', () => resolve([...seen, 'close']));
    res.end();
  });
  await exchange(server, lastGet());
  assert.deepEqual(await closed, ['finish', 'close']);
});

test('a body that comes whole after the head is one chunk, with any trailers after it', async (t) => {
  const bodies = { '/text': ['é\ud800'], '/hex': ['ff00', 'hex'], '/bytes': [Buffer.alloc(17, 'x')] };
  const server = await serve(t, (req, res) => {
    res.writeHead(200);
    if (req.url === '/hex') res.addTrailers({ Sum: 1 });
    res.end(...bodies[req.url]);
  });
  const bodyOf = async (path) => (await exchange(server, lastGet(path))).replace(/.*?\r\n\r\n/s, '');
  assert.equal(await bodyOf('/text'), '5\r\n\xc3\xa9\xef\xbf\xbd\r\n0\r\n\r\n');
  assert.equal(await bodyOf('/hex'), '2\r\n\xff\0\r\n0\r\nSum: 1\r\n\r\n');
  assert.equal(await bodyOf('/bytes'), `11\r\n${'x'.repeat(17)}\r\n0\r\n\r\n`);
});

test('a header has the value of its own response, whatever the ones before had', async (t) => {
  const values = ['a', 'a', 'b', '', 'a', 7, '7', 7, 'x'.repeat(300), 'a'];
  const server = await serve(t, (req, res) => res.setHeader('X-Value', values[req.url.slice(1)]).end());
  const answers = await exchange(
    server,
    values.map((_, i) => (i < values.length - 1 ? get : lastGet)(`/${i}`)).join(''),
  );
  assert.deepEqual(answers.match(/(?<=X-Value: ).*(?=\r)/g), values.map(String));
});
