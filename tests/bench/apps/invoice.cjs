const Decimal = require('decimal.js');
const ejs = require('ejs');
const _ = require('lodash');

const lines = [{ price: '19.99' }, { price: process.argv[2] ?? '5.01' }];
const total = Decimal.sum(..._.map(lines, 'price')).toFixed(2);
console.log(ejs.render('<%= lines.length %> lines, <%= total %>', { lines, total }));
