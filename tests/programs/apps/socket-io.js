const server = require('node:http').createServer();
const io = new (require('socket.io').Server)(server);

io.on('connection', (socket) => socket.on('twice', (n, reply) => reply(n * 2)));
server.listen(0, '127.0.0.1', async () => {
  const address = `http://127.0.0.1:${server.address().port}`;
  const client = require('socket.io-client').io(address);
  const browserScript = await (await fetch(`${address}/socket.io/socket.io.min.js`)).text();
  console.log(await client.emitWithAck('twice', 21), browserScript.length);
  client.close();
  io.close();
});
