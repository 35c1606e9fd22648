'use strict';
// node.http.

const { defineLazyFrom } = require('internal/launch');

defineLazyFrom(module.exports, 'classic/http_message', 'Server');
defineLazyFrom(module.exports, 'classic/http_server', 'createServer');
defineLazyFrom(module.exports, 'classic/http_client', 'Client');
