'use strict';
const { bodyParser } = require('@koa/bodyparser');
const { Router } = require('@koa/router');
const Koa = require('koa');
const announce = require('./announce');

const router = new Router().get('/users/:id', (context) => {
  context.body = { id: context.params.id, host: context.get('host') };
});
const server = new Koa()
  .use(bodyParser())
  .use(router.routes())
  .listen(0, '127.0.0.1', () => announce(server));
