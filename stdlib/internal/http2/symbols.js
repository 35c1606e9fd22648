'use strict';
// Where the public objects of `http2` keep their workings.

module.exports = {
  kConnection: Symbol('connection'),
  kExchange: Symbol('exchange'),
  kServer: Symbol('server'),
};
