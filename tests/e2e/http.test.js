const assert = require('node:assert/strict');
const { test } = require('node:test');
const { pack } = require('./helpers');

const MAIN = `
  require('./early');
  const http = require('http');
  const server = http.createServer((req, res) => res.end(req.url)).listen(Number(process.env.PORT), '127.0.0.1', async () => {
    const response = await fetch('http://127.0.0.1:' + server.address().port + '/a');
    const age = Date.now() - Date.parse(response.headers.get('date'));
    console.log(await response.text(), http.maxHeaderSize, age >= 0 && age < 60000);
    server.close();
  });`;

test('a packed server and fetch follow the clock and the environment of their launch', async () => {
  const app = await pack({ 'main.js': MAIN, 'early.js': "module.exports = [require('http').globalAgent, Request];" });
  const quiet = await app.run({ env: { PORT: '0' } });
  assert.deepEqual([quiet.stdout, quiet.stderr], ['/a 16384 true\n', '']);
  const logged = await app.run({ env: { PORT: '0', NODE_DEBUG: 'fetch' } });
  assert.match(logged.stderr, /sending request to GET/);
});

test('a packed fetch names itself node, whether or not it takes every step of the standard', async () => {
  const app = await pack({
    'main.js': `
      const server = require('http').createServer((req, res) => res.end(req.headers['user-agent']));
      server.listen(0, '127.0.0.1', async () => {
        const url = 'http://127.0.0.1:' + server.address().port;
        for (const init of [{ cache: 'no-store' }, {}]) console.log(await (await fetch(url, init)).text());
        server.close();
      });`,
  });
  assert.equal((await app.run()).stdout, 'node\nnode\n');
});
