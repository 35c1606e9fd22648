// What is measured. Each takes the contenders for one app, and gives a figure for each, or undefined.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { ENV, run } from './packagers.mjs';

const PORT = '18080';
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const isExecutable = ({ command }) => command.length === 1;

function millisecondsOf(work) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

// The contenders take turns, so that a slow spell of the machine falls on all alike.
export async function inTurns(contenders, rounds, sample) {
  const samples = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) samples[index].push(await sample(contender));
  }
  return samples.map(median);
}

function launchTime({ command }) {
  const report = `${ENV.HOME}/hyperfine.json`;
  run('hyperfine', '-N', '-w1', '-r5', '--export-json', report, command.join(' '));
  return 1000 * JSON.parse(fs.readFileSync(report, 'utf8')).results[0].median;
}

function peakMegabytes({ command }) {
  const { stderr } = spawnSync('/usr/bin/time', ['--format=%M', ...command], { env: ENV, encoding: 'utf8' });
  return Number(stderr.trim().split('\n').at(-1)) / 1000;
}

async function requestRate({ command }) {
  const server = spawn('taskset', ['-c', '0', ...command, PORT], { env: ENV, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'exit');
  const load = (time) =>
    run('taskset', '-c', '1', 'wrk', '-t1', '-c64', `-d${time}`, `http://127.0.0.1:${PORT}/?name=Ada`);
  try {
    await Promise.race([once(server.stdout, 'data'), ended]);
    load('1s');
    const report = load('2s');
    if (/Non-2xx|Socket errors/.test(report)) throw new Error(`${command[0]} failed some requests:\n${report}`);
    return Number(/Requests\/sec:\s+(\S+)/.exec(report)[1]);
  } finally {
    server.kill('SIGKILL');
    await ended;
  }
}

export const MEASURES = {
  startup: { title: 'Start-up, ms', take: (all) => inTurns(all, 5, launchTime) },
  memory: { title: 'Peak memory, MB', take: (all) => inTurns(all, 3, peakMegabytes) },
  size: {
    title: 'Size, MB',
    take: (all) => all.map((one) => (isExecutable(one) ? fs.statSync(one.command[0]).size / 1e6 : undefined)),
  },
  build: {
    title: 'Build time, ms',
    take: (all) => inTurns(all, 3, (one) => (isExecutable(one) ? millisecondsOf(one.build) : undefined)),
  },
  http: { title: 'HTTP, requests a second', isRate: true, take: (all) => inTurns(all, 1, requestRate) },
};
