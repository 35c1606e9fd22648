// What a batch job asks of the language's built-ins, in bulk. Programs that only start would leave these cold.
const fs = require('node:fs');
const v8 = require('node:v8');

const ROUNDS = 12;
const text = fs.readFileSync(`${__dirname}/../../programs/package-lock.json`, 'utf8');

for (const source of [text, text.replaceAll('o', 'ő')]) {
  for (let round = 0; round < ROUNDS; round++) {
    const tree = JSON.parse(source);
    JSON.stringify(v8.deserialize(v8.serialize(structuredClone(tree))), null, round % 2);

    const words = source.split(round % 2 ? /\W+/ : ' ');
    const counts = new Map();
    const index = {};
    for (const word of words) {
      counts.set(word, (counts.get(word) ?? 0) + 1);
      index[word.toUpperCase().trim()] = decodeURIComponent(encodeURIComponent(word.toLowerCase()));
    }
    for (const key in index) if (key.length % 2) delete index[key];
    Object.freeze(Object.assign({}, index));
    Object.entries(index).sort(([a], [b]) => a.localeCompare(b));
    [...new Set(words)].sort().join('\n').normalize().lastIndexOf('absent');
    source.replace(/(\d+)\.(\d+)/g, '$2.$1').replace(/"(?<key>\w+)":/g, (key) => key.padEnd(20));

    const numbers = words.map((word, at) => Math.sin(at) * 10 ** (word.length % 12));
    for (const number of numbers.slice(0, 5000)) {
      Number.parseFloat(`${number}`) + Number(number.toFixed(2)) + Number.parseInt(Math.trunc(number).toString(36), 36);
      Date.parse(new Date(number).toISOString()) + new Date(number).getHours();
    }
    for (const Typed of [Float64Array, Float32Array, Int32Array, Uint32Array, Uint16Array, Uint8Array]) {
      const typed = Typed.from(numbers).sort().reverse();
      typed.slice().fill(1).set(numbers);
      typed.includes(0.5) || typed.indexOf(1);
    }
    const objects = numbers.map((value) => ({ value }));
    const marks = new WeakMap(objects.map((object) => [object, object.value]).slice(0, 2000));
    objects.concat(numbers).splice(1, 100, marks);

    const big = 3n ** BigInt(2000 + round);
    for (let step = 1n; step < 300n; step++) BigInt(`${((big * big) / (big + step)) % (1n << (step * 8n))}`);
  }
}
