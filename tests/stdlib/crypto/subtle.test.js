const assert = require('node:assert/strict');
const { KeyObject, createCipheriv } = require('node:crypto');
const { test } = require('node:test');

const { subtle } = crypto;
const message = Buffer.from('forty-eight bytes, which is three blocks of AES.');
const rsa = { modulusLength: 1024, publicExponent: Uint8Array.of(1, 0, 1), hash: 'SHA-256' };

for (const algorithm of [
  { name: 'HMAC', hash: 'SHA-384' },
  { name: 'RSASSA-PKCS1-v1_5', ...rsa },
  { name: 'RSA-PSS', saltLength: 16, ...rsa },
  { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' },
  { name: 'Ed25519' },
  { name: 'ML-DSA-65', context: Uint8Array.of(1) },
]) {
  test(`${algorithm.name} verifies with a key that has been through JWK`, async () => {
    const made = await subtle.generateKey(algorithm, true, ['sign', 'verify']);
    const signature = await subtle.sign(algorithm, made.privateKey ?? made, message);
    const key = await subtle.importKey('jwk', await subtle.exportKey('jwk', made.publicKey ?? made), algorithm, false, [
      'verify',
    ]);
    assert.equal(await subtle.verify(algorithm, key, signature, message), true);
    assert.equal(await subtle.verify(algorithm, key, signature, message.subarray(1)), false);
  });
}

for (const algorithm of [
  { name: 'AES-GCM', length: 256, iv: new Uint8Array(12), tagLength: 96 },
  { name: 'AES-CBC', length: 128, iv: new Uint8Array(16) },
  { name: 'ChaCha20-Poly1305', iv: new Uint8Array(12) },
  { name: 'RSA-OAEP', label: Uint8Array.of(1), ...rsa },
]) {
  test(`${algorithm.name} decrypts what it encrypts, and nothing shorter`, async () => {
    const made = await subtle.generateKey(algorithm, false, ['encrypt', 'decrypt']);
    const sealed = await subtle.encrypt(algorithm, made.publicKey ?? made, message);
    assert.deepEqual(Buffer.from(await subtle.decrypt(algorithm, made.privateKey ?? made, sealed)), message);
    await assert.rejects(subtle.decrypt(algorithm, made.privateKey ?? made, sealed.slice(0, -1)), {
      name: 'OperationError',
    });
  });
}

test('the counter of AES-CTR wraps within its own bits', async () => {
  const key = await subtle.generateKey({ name: 'AES-CTR', length: 128 }, true, ['encrypt']);
  const block = (last) => Buffer.alloc(16, 7).fill(last, 15);
  const stream = await subtle.encrypt({ name: 'AES-CTR', counter: block(0xff), length: 8 }, key, new Uint8Array(32));
  const expected = createCipheriv('aes-128-ecb', KeyObject.from(key), null).update(
    Buffer.concat([block(0xff), block(0)]),
  );
  assert.deepEqual(Buffer.from(stream), expected);
});

test('a key that two parties agree on can wrap a third', async () => {
  const [one, other] = await Promise.all([0, 1].map(() => subtle.generateKey('X25519', false, ['deriveKey'])));
  const agree = (own, peer) =>
    subtle.deriveKey(
      { name: 'X25519', public: peer.publicKey },
      own.privateKey,
      { name: 'AES-KW', length: 256 },
      false,
      ['wrapKey', 'unwrapKey'],
    );
  const hmac = { name: 'HMAC', hash: 'SHA-1' };
  const key = await subtle.generateKey(hmac, true, ['sign']);
  const wrapped = await subtle.wrapKey('jwk', key, await agree(one, other), 'AES-KW');
  const unwrapped = await subtle.unwrapKey('jwk', wrapped, await agree(other, one), 'AES-KW', hmac, true, ['sign']);
  assert.deepEqual(await subtle.exportKey('raw', unwrapped), await subtle.exportKey('raw', key));
});

test("changing a key's properties gives it no new rights", async () => {
  const key = await subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, false, ['verify']);
  key.usages.push('sign');
  Object.defineProperty(key, 'extractable', { value: true });
  await assert.rejects(subtle.sign('HMAC', key, message), { name: 'InvalidAccessError' });
  await assert.rejects(subtle.exportKey('raw', key), { name: 'InvalidAccessError' });
});

test('input is read before the call returns', async () => {
  for (const size of [10, 1 << 20]) {
    const data = Buffer.alloc(size, 1);
    const digest = subtle.digest('SHA-256', data);
    data.fill(2);
    assert.deepEqual(await digest, await subtle.digest('SHA-256', Buffer.alloc(size, 1)));
  }
});

test('cSHAKE matches its published sample', async () => {
  const algorithm = { name: 'cSHAKE128', outputLength: 64, customization: Buffer.from('Email Signature') };
  assert.equal(
    Buffer.from(await subtle.digest(algorithm, Uint8Array.of(0, 1, 2, 3))).toString('hex'),
    'c1c36925b6409a04',
  );
});

test('keys can be cloned', async () => {
  const { privateKey } = await subtle.generateKey('Ed25519', true, ['sign']);
  const clone = structuredClone(privateKey);
  assert.deepEqual([clone.type, clone.usages], ['private', ['sign']]);
  assert.ok(structuredClone(KeyObject.from(clone)).equals(KeyObject.from(privateKey)));
});

const hexDigest = async (algorithm, data) => Buffer.from(await subtle.digest(algorithm, data)).toString('hex');
const pattern = (length) => Uint8Array.from({ length }, (_, i) => i % 251);

test('TurboSHAKE and KangarooTwelve give the values of RFC 9861', async () => {
  for (const [name, length, expected] of [
    ['TurboSHAKE128', 0, '1e415f1c5983aff2'],
    ['TurboSHAKE128', 4913, 'd4976eb56bcf1185'],
    ['TurboSHAKE256', 289, '66b810db8e907804'],
    ['KT128', 17, '6bf75fa2239198db'],
    ['KT128', 8191, '1b577636f723643e'],
    ['KT128', 8192, '48f256f6772f9edf'],
    ['KT128', 83521, '8701045e22205345'],
    ['KT256', 83521, 'b06275d284cd1cf2'],
  ]) {
    assert.equal(await hexDigest({ name, outputLength: 64 }, pattern(length)), expected, `${name} of ${length} bytes`);
  }
});

test('the lengths of cSHAKE and of MAC keys may end inside a byte', async () => {
  assert.equal(await hexDigest({ name: 'cSHAKE128', outputLength: 15 }, Buffer.alloc(3, 1)), 'a34a');
  const key = await subtle.importKey('raw-secret', Buffer.alloc(16, 1), { name: 'KMAC128', length: 125 }, true, [
    'sign',
  ]);
  assert.equal(new Uint8Array(await subtle.exportKey('raw-secret', key)).at(-1), 0);
  const tag = await subtle.sign({ name: 'KMAC128', outputLength: 16 }, key, Buffer.alloc(3, 1));
  assert.equal(Buffer.from(tag).toString('hex'), '4f82');
});

test('supports() judges the parameters as the operation would', async () => {
  const weak = { name: 'RSA-PSS', ...rsa, publicExponent: Uint8Array.of(4) };
  assert.equal(SubtleCrypto.supports('generateKey', weak), false);
  await assert.rejects(subtle.generateKey(weak, true, ['sign']), { message: 'algorithm.publicExponent must be odd' });
  assert.equal(SubtleCrypto.supports('sign', { name: 'Ed448', context: new Uint8Array(256) }), false);
  assert.equal(SubtleCrypto.supports('generateKey', { name: 'HMAC', hash: 'SHA3-256' }), false);
});

test('too many random values are a QuotaExceededError', () => {
  assert.throws(() => crypto.getRandomValues(new Uint8Array(65537)), QuotaExceededError);
});
