// /wait is held until somebody calls /join?player=NAME.
const http = require('http');
const sys = require('sys');

const waiting = new Set();

function answer(res, status, body) {
  res.sendHeader(status, { 'Content-Type': 'application/json' });
  res.sendBody(JSON.stringify(body));
  res.finish();
}

function wait(res) {
  waiting.add(res);
  res.addListener('close', () => waiting.delete(res));
}

function join(res, player) {
  if (!player) return answer(res, 400, { error: 'Name a player: /join?player=ada' });
  const woken = waiting.size;
  for (const held of waiting) answer(held, 200, { joined: player });
  waiting.clear();
  answer(res, 200, { woken });
}

const server = http.createServer((req, res) => {
  if (req.uri.path === '/wait') wait(res);
  else if (req.uri.path === '/join') join(res, req.uri.params.player);
  else if (req.uri.path === '/') answer(res, 200, { waiting: waiting.size });
  else answer(res, 404, { error: 'Try /wait or /join?player=ada' });
});
server.listen(Number(process.env.PORT ?? 8000));

sys.puts(`Listening on http://localhost:${server.address().port}/`);
