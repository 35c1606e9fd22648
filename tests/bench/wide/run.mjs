// Times every module beside Node and Bun:
//
//   node tests/bench/wide/run.mjs [--only REGEX] [--node PATH] [--bun PATH] [--evpack PATH] [--seconds 0.2]
//                                 [--rounds 1] [--typescript FOLDER]  (a TypeScript 5 package, for one more row)
//
// Each file in rows/ runs in a fresh process of each runtime. A ratio above 1 means that evpack is faster.
// With more rounds the runtimes take turns, and each row's best time counts.
// An empty path leaves a peer out. The exit code is 1 if one of evpack's rows fails.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { values: options } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    node: { type: 'string', default: 'node' },
    bun: { type: 'string', default: 'bun' },
    evpack: { type: 'string', default: here('../../../build/bin/evpack') },
    typescript: { type: 'string', default: '' },
    seconds: { type: 'string', default: '0.2' },
    rounds: { type: 'string', default: '1' },
  },
});
const peers = ['node', 'bun'].filter((name) => options[name] !== '');
const BEHIND = 0.9;

/** The nanoseconds that one call of each row takes, by name. A row that failed has its error's message. */
function measure(runtime, area) {
  const script = [here('measure.js'), area, options.only, options.seconds, options.typescript];
  const args = runtime === 'evpack' ? ['run', ...script] : script;
  const { stderr, status, error } = spawnSync(options[runtime], args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    timeout: 300_000,
  });
  if (error?.code === 'ENOENT') throw new Error(`Cannot start ${options[runtime]}. Give its path with --${runtime}.`);
  const results = new Map(stderr.match(/^\[".*\]$/gm)?.map((line) => JSON.parse(line)));
  if (status !== 0) results.set(`${area}: (process)`, `ended early: ${error?.message ?? stderr.slice(-200)}`);
  return results;
}

/** The results of each runtime, in the order given. A failure in any round counts. */
function measureInTurns(runtimes, area) {
  const best = runtimes.map(() => new Map());
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const [index, runtime] of runtimes.entries()) {
      for (const [name, time] of measure(runtime, area)) {
        const earlier = best[index].get(name) ?? Infinity;
        if (typeof time !== 'number' || time < earlier) best[index].set(name, time);
      }
      if (best[0].size === 0) return best;
    }
  }
  return best;
}

function formatTime(nanoseconds) {
  if (typeof nanoseconds !== 'number') return '-';
  const [unit, size] = nanoseconds >= 1e6 ? ['ms', 1e6] : nanoseconds >= 1e3 ? ['us', 1e3] : ['ns', 1];
  return `${(nanoseconds / size).toPrecision(3)} ${unit}`;
}

const printLine = (name, cells) => console.log(name.padEnd(44) + cells.map((cell) => cell.padStart(10)).join(''));
const formatRatio = (ratio) => (Number.isFinite(ratio) ? `${ratio.toFixed(2)}x` : '-');
const geometricMean = (numbers) => Math.exp(numbers.reduce((sum, n) => sum + Math.log(n), 0) / numbers.length);

const rows = [];
printLine('', ['evpack', ...peers, ...peers.map((peer) => `vs ${peer}`)]);
for (const file of readdirSync(here('rows'))) {
  const area = file.replace(/\.js$/, '');
  const [ours, ...theirs] = measureInTurns(['evpack', ...peers], area);
  for (const [name, time] of ours) {
    if (typeof time !== 'number') {
      console.log(`${name} FAILED: ${time}`);
      process.exitCode = 1;
      continue;
    }
    const times = theirs.map((results) => results.get(name));
    const ratios = times.map((other) => other / time);
    rows.push({ name, ratios });
    printLine(name, [...[time, ...times].map(formatTime), ...ratios.map(formatRatio)]);
  }
}

for (const [index, peer] of peers.entries()) {
  const compared = rows.filter(({ ratios }) => Number.isFinite(ratios[index]));
  const mean = geometricMean(compared.map(({ ratios }) => ratios[index]));
  const behind = compared.filter(({ ratios }) => ratios[index] < BEHIND);
  console.log(`\nAgainst ${peer}: ${formatRatio(mean)} on the geometric mean of ${compared.length} rows.`);
  if (peer === 'node')
    for (const { name, ratios } of behind) console.log(`  behind: ${name} ${formatRatio(ratios[index])}`);
}
