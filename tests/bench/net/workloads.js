// Times sockets, UDP and HTTP/2 with both ends in one process, in CPU time. Run it on each runtime and compare.
//   evpack run workloads.js [NAME...]
const dgram = require('node:dgram');
const { once } = require('node:events');
const http2 = require('node:http2');
const net = require('node:net');

const HOST = '127.0.0.1';
const LARGE = Buffer.alloc(1 << 20, 'x');

async function listening(server) {
  await once(server.listen(0, HOST, 4096), 'listening');
  return server.unref().address().port;
}

/** Runs `step(done)` `count` times, `width` at a time. */
function repeat(count, width, step) {
  return new Promise((resolve) => {
    let [started, finished] = [0, 0];
    const next = () => started++ < count && step(() => (++finished === count ? resolve() : next()));
    for (let i = 0; i < width; i++) next();
  });
}

async function requests(server, count, width) {
  const client = http2.connect(`http://${HOST}:${await listening(server)}`);
  await repeat(count, width, (done) => client.request({ ':path': '/' }).on('end', done).resume());
  client.close();
}

const workloads = {
  async connections() {
    const port = await listening(net.createServer((socket) => socket.resume().end('hello')));
    await repeat(10_000, 32, (done) => net.connect(port, HOST).resume().on('close', done));
  },

  async 'small-messages'() {
    const socket = net.connect(await listening(net.createServer((peer) => peer.pipe(peer))), HOST);
    await repeat(50_000, 1, (done) => socket.once('data', done).write('ping'));
    socket.end();
  },

  async 'large-transfer'() {
    const socket = net.connect(await listening(net.createServer((peer) => peer.resume())), HOST);
    await repeat(1000, 1, (done) => socket.write(LARGE, done));
    socket.end();
  },

  async datagrams() {
    const socket = dgram.createSocket('udp4');
    await once(socket.bind(0, HOST), 'listening');
    const { port } = socket.address();
    await repeat(100_000, 1, (done) => socket.once('message', done).send('ping', port, HOST));
    socket.close();
  },

  'http2-streams'() {
    const server = http2.createServer().on('stream', (stream) => {
      stream.respond({ 'content-type': 'text/plain' });
      stream.end('hello');
    });
    return requests(server, 40_000, 50);
  },

  'http2-compat': () =>
    requests(
      http2.createServer((_, response) => response.end('hello')),
      40_000,
      50,
    ),
  'http2-large': () =>
    requests(
      http2.createServer((_, response) => response.end(LARGE)),
      400,
      4,
    ),
};

async function main() {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(workloads);
  for (const name of names) {
    const before = process.cpuUsage();
    await workloads[name]();
    const { user, system } = process.cpuUsage(before);
    console.log(`${name.padEnd(16)} ${Math.round((user + system) / 1000)} ms`);
  }
}

main();
