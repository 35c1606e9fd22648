// A busy service and its clients in one process: templates, GraphQL, logs and events, until the optimisers have settled.
const http = require('node:http');
const { once } = require('node:events');
const { createRequire } = require('node:module');
const { Writable } = require('node:stream');

const load = createRequire(`${__dirname}/../../programs/`);
const { buildSchema, graphql } = load('graphql');

const CLIENTS = 32;
const REQUESTS_EACH = 400;

const log = load('pino')(new Writable({ write: (_line, _encoding, done) => done() }));
const page = load('handlebars').compile('<ul>{{#each this}}<li id="{{id}}">{{name}}: {{price}}</li>{{/each}}</ul>');
const schema = buildSchema('type Item { id: ID, name: String, price: Float } type Query { items(n: Int): [Item] }');
const sessions = new Map();

const items = (count) =>
  Array.from({ length: count }, (_, id) => ({ id, name: `Item <${id}> é`, price: id * 1.25, added: new Date() }));

async function answer(request, body) {
  const url = new URL(request.url, 'http://localhost');
  const count = Number(url.searchParams.get('count'));
  sessions.set(request.headers.cookie, { seen: Date.now(), ...Object.fromEntries(url.searchParams) });
  log.info({ path: url.pathname, headers: request.headers }, 'request');
  if (url.pathname === '/page') return page(items(count));
  if (url.pathname === '/list') return JSON.stringify(items(count));
  return JSON.stringify(
    await graphql({ schema, source: JSON.parse(body).query, rootValue: { items: ({ n }) => items(n) } }),
  );
}

const server = http.createServer(async (request, response) => {
  const text = await answer(request, Buffer.concat(await request.toArray()).toString());
  response.writeHead(200, { 'content-type': 'text/plain', 'x-request-id': crypto.randomUUID() }).end(text);
});

async function client(number) {
  for (let sent = 0; sent < REQUESTS_EACH; sent++) {
    const path = ['page', 'list', 'list', 'query'][sent % 4];
    const response = await fetch(`http://127.0.0.1:${server.address().port}/${path}?count=${sent % 20}`, {
      method: 'POST',
      headers: { cookie: `session=${number}-${sent}` },
      body: JSON.stringify({ query: `{ items(n: ${sent % 5}) { id name price } }` }),
    });
    await (path === 'page' ? response.text() : response.json());
  }
}

once(server.listen(0, '127.0.0.1'), 'listening')
  .then(() => Promise.all(Array.from({ length: CLIENTS }, (_, number) => client(number))))
  .then(() => server.close());
