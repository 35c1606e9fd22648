const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { Transform } = require('node:stream');
const { test } = require('node:test');

test('digests match the published values', () => {
  const expected = {
    md5: '900150983cd24fb0d6963f7d28e17f72',
    sha1: 'a9993e364706816aba3e25717850c26c9cd0d89d',
    sha256: 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad',
    'sha3-256': '3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532',
  };
  for (const [name, digest] of Object.entries(expected)) {
    assert.equal(crypto.createHash(name).update('abc').digest('hex'), digest);
    assert.equal(crypto.hash(name, Buffer.from('abc')), digest);
  }
});

// An "RSA-" name reaches the same function through OpenSSL's providers.
test('the direct digests, HMACs and PBKDF2 agree with the providers at every length around a block', () => {
  const bytes = Buffer.from(Array.from({ length: 260 }, (_, i) => i * 7));
  for (const name of ['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512']) {
    for (const length of [0, 1, 55, 56, 63, 64, 65, 111, 112, 127, 128, 129, 260]) {
      const data = bytes.subarray(0, length);
      const all = (digest) => [
        crypto.createHash(digest).update('é').update(data).update('00ff', 'hex').digest(),
        crypto.createHmac(digest, data).update(data).digest(),
        crypto.pbkdf2Sync(data, 'salt', 3, length + 1, digest),
      ];
      assert.deepEqual(all(name), all(`RSA-${name}`), `${name} of ${length} bytes`);
    }
  }
});

test('many hashes can be under way at once, and a copy goes its own way', () => {
  const hashes = Array.from({ length: 300 }, (_, i) => crypto.createHash('sha256').update(`${i}`));
  const copies = hashes.map((hash) => hash.copy().update('b'));
  for (const [i, hash] of hashes.entries()) {
    assert.equal(hash.update('a').digest('hex'), crypto.hash('sha256', `${i}a`));
    assert.equal(copies[i].digest('hex'), crypto.hash('sha256', `${i}b`));
  }
});

test('a hash reads a buffer when it is given, not when it ends', () => {
  const bytes = Buffer.from('abc');
  const hash = crypto.createHash('sha1').update(bytes);
  bytes.fill(0);
  assert.equal(hash.digest('hex'), crypto.hash('sha1', 'abc'));
});

test('a hash is a Transform stream, and still gives its digest after it has ended', async () => {
  const hash = crypto.createHash('sha1');
  assert.ok(hash instanceof Transform);
  const [streamed] = await hash.end('abc').toArray();
  assert.equal(streamed.toString('hex'), crypto.hash('sha1', 'abc'));
  assert.deepEqual(hash.digest(), streamed);
  assert.throws(() => hash.digest(), { code: 'ERR_CRYPTO_HASH_FINALIZED' });
});

test('HKDF, scrypt and Argon2 match their RFCs', () => {
  const key = crypto.hkdfSync('sha256', Buffer.alloc(22, 0x0b), '', '', 8);
  assert.equal(Buffer.from(key).toString('hex'), '8da4e775a563c18f');
  assert.equal(crypto.scryptSync('', '', 8, { N: 16, r: 1, p: 1 }).toString('hex'), '77d6576238657b20');
  const [message, nonce, secret, associatedData] = [32, 16, 8, 12].map((size, i) => Buffer.alloc(size, i + 1));
  const parameters = { message, nonce, secret, associatedData, parallelism: 4, tagLength: 32, memory: 32, passes: 3 };
  assert.equal(crypto.argon2Sync('argon2id', parameters).toString('hex', 0, 8), '0d640df58d78766c');
});

test('random values do not repeat as the pool is refilled', () => {
  const values = Array.from({ length: 3000 }, (_, i) =>
    i % 2 ? crypto.randomUUID() : crypto.randomBytes(13).toString('hex'),
  );
  assert.equal(new Set(values).size, values.length);
  assert.match(values[1], /^\w{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}$/);
});

test('randomFillSync touches only the range that it is given', () => {
  for (const size of [32, 1 << 20]) {
    const bytes = crypto.randomFillSync(Buffer.alloc(size + 8), 4, size);
    assert.deepEqual([bytes.readUInt32LE(0), bytes.readUInt32LE(size + 4)], [0, 0]);
    assert.ok(bytes.subarray(size - 12, size + 4).some(Boolean));
  }
});

test('a key of no bytes can be derived only through Web Crypto', async () => {
  assert.throws(() => crypto.pbkdf2Sync('a', 'b', 1, 0, 'sha1'), { message: 'PBKDF2 derivation failed' });
  const key = await crypto.subtle.importKey('raw', Buffer.of(1), 'PBKDF2', false, ['deriveBits']);
  const params = { name: 'PBKDF2', hash: 'SHA-1', salt: Buffer.of(1), iterations: 1 };
  assert.equal((await crypto.subtle.deriveBits(params, key, 0)).byteLength, 0);
});
