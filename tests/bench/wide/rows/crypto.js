const crypto = require('node:crypto');
const { bytes, over } = require('../inputs.js');

const key = bytes(32);
const iv = bytes(12);

function encrypt(input) {
  const cipher = crypto.createCipheriv('aes-256-gcm', key, iv);
  return [cipher.update(input), cipher.final(), cipher.getAuthTag()];
}

module.exports = {
  ...over('sha256', bytes, (input) => crypto.createHash('sha256').update(input).digest('hex')),
  ...over('md5', bytes, (input) => crypto.hash('md5', input)),
  ...over('hmac', bytes, (input) => crypto.createHmac('sha256', key).update(input).digest('base64url')),
  ...over('aes-256-gcm', bytes, encrypt),
  ...over('subtle.digest', bytes, (input) => crypto.subtle.digest('SHA-256', input)),
  randomBytes: () => () => crypto.randomBytes(16),
  randomUUID: () => () => crypto.randomUUID(),
  'ECDSA sign'() {
    const { privateKey } = crypto.generateKeyPairSync('ec', { namedCurve: 'P-256' });
    return () => crypto.sign('sha256', key, privateKey);
  },
};
