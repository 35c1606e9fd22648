'use strict';
// Where the public objects of `http2` keep their workings.

/** @type {any[]} */
const [kConnection, kExchange, kServer] = ['connection', 'exchange', 'server'].map((name) => Symbol(name));

module.exports = { kConnection, kExchange, kServer };
