const babel = require('@babel/core');

const source = 'class A { #n = 1; async *all() { yield this.#n ?? 0; } }';
const presets = [[require('@babel/preset-env'), { targets: 'ie 11' }]];
console.log(babel.transformSync(source, { presets }).code);
