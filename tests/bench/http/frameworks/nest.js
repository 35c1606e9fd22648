'use strict';
// The decorators are applied by hand, so that every runtime runs the same file.
require('reflect-metadata');
const { Controller, Get, Headers, Module, Param } = require('@nestjs/common');
const { NestFactory } = require('@nestjs/core');
const announce = require('./announce');

class Users {
  find(id, host) {
    return { id, host };
  }
}
Param('id')(Users.prototype, 'find', 0);
Headers('host')(Users.prototype, 'find', 1);
Get(':id')(Users.prototype, 'find', Object.getOwnPropertyDescriptor(Users.prototype, 'find'));
Controller('users')(Users);

class App {}
Module({ controllers: [Users] })(App);

NestFactory.create(App, { logger: false }).then(async (app) => announce(await app.listen(0, '127.0.0.1')));
