const { bytes, over, text, wideText } = require('../inputs.js');

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const wideBytes = (size) => Buffer.from(wideText(size));
const encoded = (encoding) => (size) => bytes(size).toString(encoding);
const pair = (size) => [bytes(size), bytes(size)];

module.exports = {
  ...over('from ASCII', text, (input) => Buffer.from(input)),
  ...over('from UTF-8', wideText, (input) => Buffer.from(input)),
  ...over('to ASCII', bytes, (input) => input.toString()),
  ...over('to UTF-8', wideBytes, (input) => input.toString()),
  ...over('from base64', encoded('base64'), (input) => Buffer.from(input, 'base64')),
  ...over('to base64', bytes, (input) => input.toString('base64')),
  ...over('from hex', encoded('hex'), (input) => Buffer.from(input, 'hex')),
  ...over('to hex', bytes, (input) => input.toString('hex')),
  ...over('byteLength', wideText, (input) => Buffer.byteLength(input)),
  ...over('concat', pair, (input) => Buffer.concat(input)),
  ...over('copy', pair, (input) => input[0].copy(input[1])),
  ...over('equals', pair, (input) => input[0].equals(input[1])),
  ...over('indexOf', bytes, (input) => input.indexOf('seven foxes')),
  ...over('alloc', Number, (size) => Buffer.alloc(size)),
  ...over('TextEncoder', wideText, (input) => encoder.encode(input)),
  ...over('TextDecoder', wideBytes, (input) => decoder.decode(input)),
  subarray() {
    const input = bytes(100);
    return () => input.subarray(10, 50);
  },
  'read and write numbers'() {
    const input = bytes(100);
    return (i) => input.writeDoubleLE(input.readUInt32BE(i & 31) + input.readInt16LE(3), 40);
  },
};
