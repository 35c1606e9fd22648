const path = require('node:path');
const querystring = require('node:querystring');
const url = require('node:url');
const { over } = require('../inputs.js');

const COUNTS = { small: 3, large: 100 };
const query = (count) => Array.from({ length: count }, (_, i) => `key${i}=some+value%21${i}`).join('&');

module.exports = {
  'new URL': () => (i) => new URL(`https://user@example.com:8080/a/b/../c/${i}?q=1#top`).pathname,
  'new URL with a base': () => (i) => new URL(`/items/${i}?sort=name`, 'http://localhost').searchParams.get('sort'),
  ...over('URLSearchParams', query, (input) => new URLSearchParams(input).toString(), COUNTS),
  ...over('querystring', query, (input) => querystring.stringify(querystring.parse(input)), COUNTS),
  'file URLs': () => (i) => url.fileURLToPath(url.pathToFileURL(`/srv/my app/${i}.js`)),
  'path.join': () => (i) => path.join('/srv/app', '../lib', `file${i & 7}.js`),
  'path.resolve': () => (i) => path.resolve('src', './lib', `file${i & 7}.js`),
  'path.relative': () => (i) => path.relative('/srv/app/src', `/srv/app/lib/file${i & 7}.js`),
  'path.parse': () => (i) => path.parse(`/srv/app/lib/file${i & 7}.test.js`),
};
