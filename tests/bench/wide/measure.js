// Runs one area's rows in this runtime, and reports each on standard error: ["name", nanoseconds a call].
//
// A row is a function that prepares its input and returns the work to time, which may return a promise.
// It is given `defer`, to register its clean-up. The figure is that of the quickest batch, which noise affects least.
const { writeSync } = require('node:fs');

const [area, only, seconds] = process.argv.slice(2);
/** Long enough to hold a row's share of garbage collection. */
const BATCH_MS = 10;
const FEWEST_BATCHES = 3;

/** Keeps results alive, so that the compiler cannot drop the work. */
const kept = [undefined];

/** Each row gets its own compiled loop, which then sees only one callee. */
function makeLoop(isAsync, name) {
  const body = `for (let i = 0; i < count; i++) kept[0] = ${isAsync ? 'await ' : ''}work(i);`;
  return new Function(`return ${isAsync ? 'async ' : ''}(work, count, kept) => { ${body} } // ${name}`)();
}

async function time(work, name) {
  const first = work(0);
  const loop = makeLoop(typeof first?.then === 'function', name);
  await first;
  const deadline = performance.now() + Number(seconds) * 1000;
  let best = Infinity;
  for (let count = 1, batches = 0; batches < FEWEST_BATCHES || performance.now() < deadline; ) {
    const start = performance.now();
    await loop(work, count, kept);
    const elapsed = performance.now() - start;
    if (elapsed < BATCH_MS) {
      count *= 2;
    } else {
      best = Math.min(best, (elapsed * 1e6) / count);
      batches++;
    }
  }
  return best;
}

async function main() {
  for (const [title, prepare] of Object.entries(require(`./rows/${area}.js`))) {
    const name = `${area}: ${title}`;
    if (!new RegExp(only).test(name)) continue;
    const cleanUps = [];
    let result;
    try {
      result = await time(await prepare((cleanUp) => cleanUps.push(cleanUp)), name);
    } catch (error) {
      result = String(error?.message);
    }
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
    writeSync(2, `${JSON.stringify([name, result])}\n`);
  }
}

main();
