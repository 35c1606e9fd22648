#!/usr/bin/env node
// Times HTTP workloads on evpack and its peers. The server runs on core 0 and the load on core 1.
//   node run.mjs [--evpack PATH] [--node PATH] [--bun PATH] [--only a,b] [--seconds N] [--rounds N] [--soak SECONDS]
// Needs wrk, openssl and taskset, and a limit on open files above 10,000. "soak" runs only when it is named.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { inTurns } from '../peers/measures.mjs';

const here = dirname(fileURLToPath(import.meta.url));
const string = (fallback) => ({ type: 'string', default: fallback });
const { values: options } = parseArgs({
  options: {
    evpack: string(join(here, '../../../build/bin/evpack')),
    node: string(),
    bun: string(),
    only: string(),
    seconds: string('2'),
    rounds: string('1'),
    soak: string('300'),
  },
});
const runtimes = Object.entries({ node: [options.node], bun: [options.bun], evpack: [options.evpack, 'run'] }).filter(
  ([, [path]]) => path,
);

const BROWSER_HEADERS = [
  'User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36',
  'Accept: text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8',
  'Accept-Encoding: gzip, deflate, br, zstd',
  'Accept-Language: en-GB,en;q=0.9',
  'Cache-Control: max-age=0',
  'Connection: keep-alive',
  'Cookie: session=6f1c2b7e9d3a4c5b8e0f1a2b3c4d5e6f; theme=dark; consent=yes',
  'DNT: 1',
  'If-None-Match: W/"5e-1a2b3c"',
  'Priority: u=0, i',
  'Referer: https://example.com/articles/',
  'Sec-CH-UA: "Chromium";v="140", "Not=A?Brand";v="24"',
  'Sec-CH-UA-Mobile: ?0',
  'Sec-CH-UA-Platform: "Linux"',
  'Sec-Fetch-Dest: document',
  'Sec-Fetch-Mode: navigate',
  'Sec-Fetch-Site: same-origin',
  'Sec-GPC: 1',
  'Upgrade-Insecure-Requests: 1',
].flatMap((header) => ['-H', header]);

const onLoadCore = async (...command) => (await promisify(execFile)('taskset', ['-c', '1', ...command])).stdout;
const residentMegabytes = ({ pid }) => fs.readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmRSS:\s*(\d+)/)[1] / 1024;

async function wrk(args, seconds = options.seconds) {
  await onLoadCore('wrk', '-t1', '-c64', '-d1s', ...args);
  const report = await onLoadCore('wrk', '-t1', '-c64', `-d${seconds}s`, ...args);
  if (/Non-2xx/.test(report)) throw new Error('some requests failed');
  const [, amount, unit] = report.match(/Transfer\/sec:\s+([\d.]+)(\w+)/);
  return { rate: Number(report.match(/Requests\/sec:\s+(\S+)/)[1]), megabytes: amount * (unit === 'GB' ? 1024 : 1) };
}

const rate = async (...args) => (await wrk(args)).rate;
const post =
  (size) =>
  ({ url }) =>
    rate('-s', join(here, 'post.lua'), `${url}/post`, '--', `${size}`);
const client =
  (kind, runtime) =>
  async ({ command, port }) =>
    Number(await onLoadCore(...(runtime ?? command), join(here, 'client.js'), kind, port, options.seconds));
const framework = (name) => ['requests/s', ({ url }) => rate(`${url}/users/7`), `frameworks/${name}.js`];

async function holdRequests({ url, port, child }) {
  const answers = [];
  while (answers.length < 10_000) {
    const socket = net.connect(port, '127.0.0.1');
    socket.write('GET /wait HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n');
    answers.push(text(socket));
    if (answers.length % 500 === 0) while ((await (await fetch(`${url}/held`)).json()) < answers.length);
  }
  const megabytes = residentMegabytes(child);
  await fetch(`${url}/wake`);
  if (!(await Promise.all(answers)).every((answer) => answer.endsWith('awake')))
    throw new Error('some were not answered');
  return megabytes;
}

async function soak({ url, child }) {
  const load = async () => {
    for (const args of [
      [...BROWSER_HEADERS, `${url}/headers`],
      ['-H', 'Connection: close', `${url}/`],
      ['-s', join(here, 'post.lua'), `${url}/post`, '--', '1024'],
    ]) {
      await wrk(args, Math.ceil(options.soak / 6));
    }
    return residentMegabytes(child);
  };
  const before = await load();
  return (await load()) - before;
}

// Each has a unit, a way to take its figure, and perhaps a server of its own.
const workloads = {
  express: framework('express'),
  hapi: framework('hapi'),
  koa: framework('koa'),
  nest: framework('nest'),
  hello: ['requests/s', ({ url }) => rate(`${url}/`)],
  headers: ['requests/s', ({ url }) => rate(...BROWSER_HEADERS, `${url}/headers`)],
  'post-1k': ['requests/s', post(1024)],
  'post-1m': ['requests/s', post(1024 * 1024)],
  file: ['MB/s', async ({ url }) => (await wrk(['-c2', `${url}/file`])).megabytes],
  close: ['requests/s', ({ url }) => rate('-H', 'Connection: close', `${url}/`)],
  https: ['requests/s', ({ securePort }) => rate(`https://127.0.0.1:${securePort}/`)],
  websocket: ['echoes/s', client('websocket')],
  ws: ['echoes/s', client('frames', [options.evpack, 'run']), 'frameworks/ws.js'],
  'ws-64k': ['echoes/s', client('websocket-64k'), 'frameworks/ws.js'],
  get: ['requests/s', client('get')],
  fetch: ['requests/s', client('fetch')],
  held: ['MB resident', holdRequests],
  soak: ['MB of growth', soak],
};

async function measure(command, folder, take, server = 'server.js') {
  const child = spawn('taskset', ['-c', '0', ...command, join(here, server), folder], {
    env: { ...process.env, NODE_ENV: 'production' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  try {
    const [port, securePort] = JSON.parse((await Promise.race([once(child.stdout, 'data'), exited]))[0]);
    return await take({ child, command, port, securePort, url: `http://127.0.0.1:${port}` });
  } catch (error) {
    console.error(`${command[0]}: ${error.message}`);
    process.exitCode = 1;
    return Number.NaN;
  } finally {
    child.kill('SIGKILL');
    await exited;
  }
}

if (!fs.existsSync(join(here, '../node_modules')))
  execFileSync('npm', ['ci', '--ignore-scripts'], { cwd: dirname(here) });
const folder = fs.mkdtempSync(join(os.tmpdir(), 'evpack-bench-http-'));
try {
  const certify =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem';
  execFileSync('openssl', certify.split(' '), { cwd: folder, stdio: 'ignore' });
  fs.writeFileSync(join(folder, 'big.bin'), Buffer.alloc(100e6, 'x'));
  const print = (name, unit, cells) =>
    console.log(name.padEnd(11) + unit.padEnd(13) + cells.map((cell) => cell.padStart(9)).join(''));
  print(
    '',
    '',
    runtimes.map(([name]) => name),
  );
  for (const name of options.only?.split(',') ?? Object.keys(workloads).filter((each) => each !== 'soak')) {
    const [unit, take, server] = workloads[name];
    const figures = await inTurns(runtimes, options.rounds, ([, command]) => measure(command, folder, take, server));
    print(
      name,
      unit,
      figures.map((figure) => figure.toFixed(0)),
    );
  }
} finally {
  fs.rmSync(folder, { recursive: true });
}
