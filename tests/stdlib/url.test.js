const assert = require('node:assert/strict');
const querystring = require('node:querystring');
const { test } = require('node:test');
const url = require('node:url');

const partsOf = (u) => [u.protocol, u.username, u.password, u.hostname, u.port, u.pathname, u.search, u.hash].join(' ');

test('delimiters inside other components are not taken for syntax', () => {
  assert.equal(partsOf(new URL('http://u:p@[::1]:81/a:b@c?d/e#f?g')), 'http: u p [::1] 81 /a:b@c ?d/e #f?g');
  assert.equal(partsOf(new URL('mailto:a@b#c?d')), 'mailto:     a@b  #c?d');
  assert.equal(new URL('http://a.example/^?^').href, 'http://a.example/%5E?^');
  assert.equal(new URL('web+x:/.//p').pathname, '//p');
  assert.equal(new URL('blob:https://a.example:1/id').origin, 'https://a.example:1');
});

test('searchParams and search follow each other', () => {
  const u = new URL('http://a.example/?x=1#h');
  u.searchParams.append('y', 'é ~');
  u.pathname = '/b';
  assert.equal(u.href, 'http://a.example/b?x=1&y=%C3%A9+%7E#h');
  u.search = 'z';
  assert.deepEqual([...u.searchParams], [['z', '']]);
});

test('any file name survives a trip through a URL', () => {
  for (let code = 1; code < 300; code++) {
    const path = `/a${String.fromCharCode(code)}b`;
    assert.equal(url.fileURLToPath(url.pathToFileURL(path)), path);
  }
});

test('any text survives a trip through a query', () => {
  const text = String.fromCharCode(...Array(300).keys());
  assert.deepEqual({ ...querystring.parse(querystring.stringify({ [text]: [text, ''] })) }, { [text]: [text, ''] });
  assert.equal(new URLSearchParams(`${new URLSearchParams({ [text]: text })}`).get(text), text);
});

test('the legacy API resolves and formats', () => {
  assert.equal(url.resolve('http://a.example/b/c?d', '../e#f'), 'http://a.example/e#f');
  assert.equal(url.format({ protocol: 'https', hostname: '::1', port: 1, query: { a: 1 } }), 'https://[::1]:1?a=1');
  assert.equal(
    url.format(new URL('http://u@xn--bcher-kva.example/?a#b'), { auth: false, unicode: true, search: false }),
    'http://bücher.example/#b',
  );
});

test('URLPattern names its groups', () => {
  assert.equal(new URLPattern({ pathname: '/books/:id' }).exec('http://a.example/books/7').pathname.groups.id, '7');
});
