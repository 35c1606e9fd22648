const { resolve } = require('node:path');
const { over, records, text } = require('../inputs.js');

const typescript = process.argv[5];
const COUNTS = { small: 1, large: 5000 };
const CLASS = (i) =>
  `export class Box${i}<T> { constructor(private item: T) {} async get(): Promise<T> { return this.item; } }`;

function countWords(input) {
  const counts = new Map();
  for (const [word] of input.matchAll(/\w+/g)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort((one, other) => other[1] - one[1]);
}

function compiling() {
  const ts = require(resolve(typescript));
  const source = Array.from({ length: 50 }, (_, i) => CLASS(i)).join('\n');
  return () => ts.transpileModule(source, { compilerOptions: { target: 'es2017', module: 'commonjs' } });
}

module.exports = {
  ...over('JSON.stringify', records, (input) => JSON.stringify(input), COUNTS),
  ...over(
    'JSON.parse',
    (count) => JSON.stringify(records(count)),
    (input) => JSON.parse(input),
    COUNTS,
  ),
  ...over('count words', text, countWords),
  ...(typescript && { 'TypeScript compile': compiling }),
};
