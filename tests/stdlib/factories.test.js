const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { PassThrough } = require('node:stream');
const { test } = require('node:test');
const readline = require('node:readline');
const tls = require('node:tls');

test('a create function can be called with new', () => {
  const key = Buffer.alloc(16);
  assert.ok(new crypto.createHash('sha256') instanceof crypto.Hash);
  assert.ok(new crypto.createHmac('sha256', key) instanceof crypto.Hmac);
  assert.ok(new crypto.createCipheriv('aes-128-gcm', key, key) instanceof crypto.Cipheriv);
  assert.ok(new crypto.createDecipheriv('aes-128-gcm', key, key) instanceof crypto.Decipheriv);
  assert.ok(new crypto.createSign('sha256') instanceof crypto.Sign);
  assert.ok(new crypto.createECDH('prime256v1') instanceof crypto.ECDH);
  assert.ok(new tls.createServer() instanceof tls.Server);
  assert.ok(new readline.createInterface(new PassThrough().end()) instanceof readline.Interface);
});
