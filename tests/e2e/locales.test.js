// Locale data and time zones, and which of them an app carries. The expected texts are Node 26's.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { makeTree, pack } = require('./helpers');

const SAMPLES = {
  "new Date(Date.UTC(2024, 2, 4)).toLocaleDateString('is', { timeZone: 'UTC' })": '4.3.2024',
  "(2).toLocaleString('cy', { style: 'unit', unit: 'mile-per-hour', unitDisplay: 'long' })": '2 filltir yr awr',
  "(2).toLocaleString('eu', { style: 'currency', currency: 'ISK', currencyDisplay: 'name' })": '2 koroa islandiar',
  "['z', 'þ', 'ö'].sort(new Intl.Collator('is').compare).join('')": 'zþö',
  "[Intl.Collator, Intl.ListFormat, Intl.NumberFormat, Intl.DateTimeFormat].map((it) => it.supportedLocalesOf(['nb', 'agq', 'zh-TW', 'xx'])).join(' ')":
    'nb,zh-TW nb,zh-TW nb,agq,zh-TW nb,agq,zh-TW',
  "new Intl.DisplayNames('is', { type: 'region' }).of('DE')": 'Þýskaland',
  "new Date(1556755200000).toLocaleDateString('ja-u-ca-japanese', { dateStyle: 'long', timeZone: 'UTC' })":
    '令和元年5月2日',
};
const WORDS =
  "[...new Intl.Segmenter('ja', { granularity: 'word' }).segment('今日は天気')].map((it) => it.segment).join()";

const basic = pack({ 'main.js': 'console.log(String(new Date(process.argv[2])))' });
const localized = pack({
  'main.js': Object.keys(SAMPLES)
    .map((code) => `console.log(${code});`)
    .join('\n'),
});
const open = pack({ 'main.js': 'console.log(new Function("return " + process.argv[2])())' });
const sizeOf = async (app) => fs.statSync((await app).path).size;

test("an app that uses Intl has Node's locales", async () => {
  const { stdout, stderr } = await (await localized).run();
  assert.deepEqual([stdout.trim().split('\n'), stderr], [Object.values(SAMPLES), '']);
});

test('so has one that runs code which the build did not see', async () => {
  for (const [code, text] of [...Object.entries(SAMPLES), [WORDS, '今日,は,天気']]) {
    assert.equal(await (await open).stdout({ args: [code] }), `${text}\n`);
  }
});

test("any app has current time zones, and names them in the launch's language", async () => {
  const texts = [
    ['America/Vancouver', 'C', '11:00:00 GMT-0700 (Pacific Daylight Time)'],
    ['America/Edmonton', 'en_CA.UTF-8', '12:00:00 GMT-0600 (Mountain Daylight Time)'],
    ['Europe/Berlin', 'is_IS.UTF-8', '19:00:00 GMT+0100 (Staðaltími í Mið-Evrópu)'],
  ];
  for (const [TZ, LANG, text] of texts) {
    const { stdout, stderr } = await (await basic).run({ args: ['2027-01-02T18:00Z'], env: { TZ, LANG } });
    assert.deepEqual([stdout, stderr], [`Sat Jan 02 2027 ${text}\n`, '']);
  }
});

test('an app carries only the parts that it can reach', async () => {
  assert.ok((await sizeOf(localized)) - (await sizeOf(basic)) > 2e6);
  assert.ok((await sizeOf(open)) - (await sizeOf(localized)) > 2e6);
});

test('each way to run unseen code brings all parts', async () => {
  const ways = [
    'eval(x)',
    'require(x)',
    "import('./' + x)",
    "require('node:vm')",
    '(async () => {}).constructor(x)',
    'globalThis[x]',
  ];
  for (const way of ways) {
    const app = pack({ 'main.js': `exports.run = (x) => ${way};` }, { args: ['--no-evaluate'] });
    assert.ok((await sizeOf(app)) - (await sizeOf(localized)) > 2e6, way);
  }
});

test('a preload that needs a part that was left out is told so', async () => {
  const preload = path.join(makeTree({ 'preload.js': WORDS }), 'preload.js');
  const { stderr, code } = await (await basic).run({ env: { NODE_OPTIONS: `--require ${preload}` } });
  assert.equal(code, 0);
  assert.match(stderr, /needs locale data that was left out/);
});
