'use strict';
// Tells run.mjs where a server listens.
module.exports = (server) => console.log(JSON.stringify([server.address().port]));
