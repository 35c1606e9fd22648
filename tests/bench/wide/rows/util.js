const { Console } = require('node:console');
const { Writable } = require('node:stream');
const { format, inspect, isDeepStrictEqual } = require('node:util');
const { over, record, records } = require('../inputs.js');

const COUNTS = { small: 1, large: 100 };

module.exports = {
  'console.log text': () => (i) => console.log('request %d took %s', i, 'no time'),
  'console.log object': () => (i) => console.log(record(i)),
  'Console on a stream'() {
    const logger = new Console(new Writable({ write: (_chunk, _encoding, done) => done() }));
    return (i) => logger.log('request', i);
  },
  format: () => (i) => format('%s has %d items: %j', 'cart', i, [1, 2]),
  ...over('inspect', records, (input) => inspect(input), COUNTS),
  ...over(
    'isDeepStrictEqual',
    (count) => [records(count), records(count)],
    (two) => isDeepStrictEqual(...two),
    COUNTS,
  ),
};
