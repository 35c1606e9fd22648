// Reads the same files one after another, then all at once, and counts how often the program got a turn meanwhile.
const posix = require('posix');

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error('Usage: app FILE...');
  process.exit(2);
}

function measure(label, readAll, next) {
  const start = performance.now();
  let turns = 0;
  let ticker = setImmediate(function count() {
    turns++;
    ticker = setImmediate(count);
  });
  readAll((bytes) => {
    clearImmediate(ticker);
    puts(
      `${label}: ${bytes} bytes in ${(performance.now() - start).toFixed(1)} ms, with ${turns} turns for other work`,
    );
    next?.();
  });
}

function readBlocking(done) {
  let bytes = 0;
  for (const path of paths) bytes += posix.cat(path, 'raw').wait().length;
  done(bytes);
}

function readNonBlocking(done) {
  let bytes = 0;
  let left = paths.length;
  for (const path of paths) {
    posix.cat(path, 'raw').addCallback((content) => {
      bytes += content.length;
      if (--left === 0) done(bytes);
    });
  }
}

measure('blocking', readBlocking, () => measure('non-blocking', readNonBlocking));
