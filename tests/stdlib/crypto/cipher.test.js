const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test } = require('node:test');

const key = Buffer.alloc(32, 1);
const iv = Buffer.alloc(12, 2);

for (const name of ['aes-256-gcm', 'aes-256-ccm', 'aes-256-ocb', 'chacha20-poly1305']) {
  test(`${name} opens only what was sealed, with its tag and its associated data`, () => {
    const start = (create, aad) =>
      create(name, key, iv, { authTagLength: 16 }).setAAD(Buffer.from(aad), { plaintextLength: 6 });
    const cipher = start(crypto.createCipheriv, 'head');
    const sealed = Buffer.concat([cipher.update('secret'), cipher.final()]);
    function open(aad, tag) {
      const decipher = start(crypto.createDecipheriv, aad);
      if (tag) decipher.setAuthTag(tag);
      return decipher.update(sealed, undefined, 'utf8') + decipher.final('utf8');
    }
    assert.equal(open('head', cipher.getAuthTag()), 'secret');
    assert.throws(() => open('tail', cipher.getAuthTag()), /unable to authenticate/);
    assert.throws(() => open('head', Buffer.alloc(16)), /unable to authenticate/);
    assert.throws(() => open('head', undefined), /unsupported state/i);
    assert.throws(() => open('head', cipher.getAuthTag().subarray(0, 4)), { code: 'ERR_CRYPTO_INVALID_AUTH_TAG' });
  });
}

test('text that is split between blocks decodes whole', () => {
  const text = 'a€'.repeat(20);
  const cipher = crypto.createCipheriv('aes-256-cbc', key, Buffer.alloc(16));
  const sealed = Buffer.from(cipher.update(text, 'utf8', 'base64') + cipher.final('base64'), 'base64');
  const decipher = crypto.createDecipheriv('aes-256-cbc', key, Buffer.alloc(16));
  const parts = [...sealed].map((byte) => decipher.update(Buffer.of(byte), undefined, 'utf8'));
  assert.equal(parts.join('') + decipher.final('utf8'), text);
});

test("bad padding gives OpenSSL's error, with its code and reason", () => {
  const decipher = crypto.createDecipheriv('aes-256-cbc', key, Buffer.alloc(16));
  decipher.update(Buffer.alloc(16));
  assert.throws(() => decipher.final(), {
    code: 'ERR_OSSL_BAD_DECRYPT',
    reason: 'bad decrypt',
    library: 'Provider routines',
  });
});

test('CCM uses all of a 12-byte nonce', () => {
  const key = Uint8Array.from({ length: 16 }, (_, i) => i);
  const cipher = crypto.createCipheriv('aes-128-ccm', key, Buffer.alloc(12, 1), { authTagLength: 16 });
  assert.equal(cipher.update(Buffer.alloc(32, 1)).toString('hex', 0, 4), '23b37ef2');
});

test('an option for another mode is refused, not ignored', () => {
  for (const options of [{ ctsMode: 'CS1' }, { xtsStandard: 'IEEE' }]) {
    assert.throws(() => crypto.createCipheriv('aes-128-cbc', Buffer.alloc(16), Buffer.alloc(16), options), {
      code: 'ERR_CRYPTO_UNSUPPORTED_OPERATION',
    });
  }
});

test('GCM-SIV takes only a nonce of 12 bytes', () => {
  assert.throws(() => crypto.createCipheriv('aes-256-gcm-siv', key, Buffer.alloc(16)), {
    code: 'ERR_CRYPTO_INVALID_IV',
  });
});

test('a mode that takes one message refuses a second part', () => {
  const cipher = crypto.createCipheriv('aes256-wrap', key, Buffer.alloc(8));
  cipher.update(Buffer.alloc(16));
  assert.throws(() => cipher.update(Buffer.alloc(16)), { message: 'Trying to add data in unsupported state' });
});
