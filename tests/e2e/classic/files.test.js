const assert = require('node:assert/strict');
const { prints, testBothWays } = require('./helpers');

const program = (code) => ({ 'main.js': `const posix = require('posix');\n${code}` });

testBothWays(
  'wait() gives the result of each file operation, or throws',
  program(`posix.mkdir('d', 0o755).wait();
    const fd = posix.open('d/a', node.O_RDWR | node.O_CREAT, 0o644).wait();
    puts(posix.write(fd, 'héllo', 0).wait(), posix.read(fd, 9, 3, 'utf8').wait());
    posix.close(fd).wait();
    posix.rename('d/a', 'd/b').wait();
    puts(posix.readdir('d').wait(), posix.stat('d/b').wait().size, posix.cat('d/b').wait());
    posix.unlink('d/b').wait();
    posix.rmdir('d').wait();
    try { posix.stat('d').wait(); } catch (error) { puts(error.code); }`),
  prints('6', 'llo,3', 'b', '6', 'héllo', 'ENOENT'),
);

testBothWays(
  'a promise emits one outcome, once, also to a listener that comes late',
  program(`const seen = [];
    const watch = (name, promise) => ['success', 'error', 'cancel'].reduce(
      (it, event) => it.addListener(event, () => seen.push(name + ' ' + event)), promise);
    watch('found', posix.cat(__filename)).timeout(60000).addCallback(function () { this.cancel(); watch('late', this); });
    watch('missing', posix.cat('nothing'));
    watch('dropped', posix.cat(__filename)).cancel().cancel();
    process.on('exit', () => puts(...seen.sort()));`),
  prints('dropped cancel', 'found success', 'late success', 'missing error'),
);

testBothWays(
  'timeout() ends the wait for a pipe that has no writer',
  program(`require('node:child_process').execSync('mkfifo pipe', { env: { PATH: '/usr/bin:/bin' } });
    try { posix.open('pipe').timeout(10).wait(); } catch (error) { puts(error.message); }
    posix.open('pipe').timeout(10).addErrback((error) => { puts(error.code); posix.open('pipe', 'w'); });`),
  prints('timeout', 'ETIMEDOUT'),
);

testBothWays(
  'wait() works inside the callback of another operation, and serves no timer',
  program(`const [first, second] = [posix.stat('.'), posix.stat('.')];
    first.addCallback(() => {
      setTimeout(() => puts('timer'));
      for (const start = Date.now(); Date.now() < start + 5; ) posix.stat('.').wait();
      puts(second.wait().isDirectory());
    });`),
  prints('true', 'timer'),
);

testBothWays('an error that nothing listens for ends the program', program("posix.cat('nothing');"), async (launch) => {
  const { code, stderr } = await launch();
  assert.equal(code, 1);
  assert.match(stderr, /ENOENT/);
});

testBothWays(
  'a Worker exchanges messages from beside the main file, and reports what it throws',
  {
    'main.js': `const worker = new Worker('double.js');
      worker.onmessage = ({ data }) => { puts(data); worker.postMessage(null); };
      worker.onerror = ({ error }) => puts(error.name);
      worker.postMessage({ value: 21 });`,
    'double.js': 'onmessage = (event) => postMessage(event.data.value * 2);',
  },
  prints('42', 'TypeError'),
);
