'use strict';
const Hapi = require('@hapi/hapi');
const announce = require('./announce');

const server = Hapi.server({ port: 0, host: '127.0.0.1' });
server.route({
  method: 'GET',
  path: '/users/{id}',
  handler: (request) => ({ id: request.params.id, host: request.headers.host }),
});
server.start().then(() => announce(server.listener));
