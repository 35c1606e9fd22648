'use strict';
// node.tcp.

const { Connection, Server } = require('classic/sockets');

module.exports = { Connection, Server };
