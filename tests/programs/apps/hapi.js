const server = require('@hapi/hapi').server({ host: '127.0.0.1' });

server.route({ method: 'POST', path: '/echo/{id}', handler: ({ params, payload }) => ({ ...params, ...payload }) });
server.start().then(async () => {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`${server.info.uri}/echo/7`, { method: 'POST', headers, body: '{"a":1}' });
  console.log(response.status, await response.json());
  await server.stop();
});
