const { Readable, Writable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { bytes, over } = require('../inputs.js');

const SIZES = { small: 1000, large: 1 << 20 };
const QUICK_BROTLI = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } };
const gzipped = (size) => zlib.gzipSync(bytes(size));
const through = (make) => (input) =>
  pipeline(Readable.from([input]), make(), new Writable({ write: (_chunk, _encoding, done) => done() }));

module.exports = {
  ...over('gzipSync', bytes, (input) => zlib.gzipSync(input), SIZES),
  ...over('gunzipSync', gzipped, (input) => zlib.gunzipSync(input), SIZES),
  ...over('gzip', bytes, promisify(zlib.gzip), SIZES),
  ...over('gzip stream', bytes, through(zlib.createGzip), SIZES),
  ...over('gunzip stream', gzipped, through(zlib.createGunzip), SIZES),
  ...over('brotli', bytes, (input) => zlib.brotliDecompressSync(zlib.brotliCompressSync(input, QUICK_BROTLI)), SIZES),
  ...over('zstd', bytes, (input) => zlib.zstdDecompressSync(zlib.zstdCompressSync(input)), SIZES),
  ...over('crc32', bytes, (input) => zlib.crc32(input), SIZES),
};
