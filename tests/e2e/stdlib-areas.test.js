// An app has the code caches only of the stdlib's areas that it names, and the sources of all.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { evpack, pack } = require('./helpers');

const RUNS_ARGUMENT =
  'Promise.resolve(new Function("require", "return " + process.argv[2])(require)).then(console.log);';
const open = pack({ 'main.js': RUNS_ARGUMENT });

async function sizeOfStdlib(app) {
  return JSON.parse((await evpack(['inspect', app.path, '--json'])).stdout).parts.stdlib;
}

test('code that the build did not see can use any area', async () => {
  const results = {
    'new Response("text").text()': 'text',
    'Temporal.PlainDate.from("2024-02-29").add({ years: 1 }).toString()': '2025-02-28',
    'require("path").matchesGlob("a/b.js", "**/*.js")': 'true',
    'require("http2").getDefaultSettings().maxFrameSize': '16384',
    'require("module").stripTypeScriptTypes("let a: T;")': 'let a   ;',
  };
  for (const [code, text] of Object.entries(results)) {
    assert.equal(await (await open).stdout({ args: [code] }), `${text}\n`);
  }
});

test('a global, a method or a module that the app names brings its caches', async () => {
  const without = await sizeOfStdlib(await open);
  for (const code of ['fetch', 'date.toTemporalInstant()', 'import("node:http2")', 'require("node:test")']) {
    const app = await pack({ 'main.js': `${RUNS_ARGUMENT} exports.later = () => ${code};` });
    assert.ok((await sizeOfStdlib(app)) - without > 50_000, code);
  }
});

test('each module that an area lists exists', () => {
  const root = path.join(__dirname, '../..');
  const table = fs.readFileSync(path.join(root, 'compiler/analysis/stdlib_areas.cc'), 'utf8');
  const ids = [...table.matchAll(/^ +\{"(.*?)"/gm)].flatMap(([, list]) => list.split(' '));
  assert.ok(ids.length > 0);
  const exists = (file) => fs.existsSync(file) || fs.existsSync(`${file}.js`);
  const place = (id) =>
    path.join(root, id.startsWith('vendor/') ? id.replace('vendor', 'node_modules') : `stdlib/${id}`);
  assert.deepEqual(
    ids.filter((id) => !exists(place(id))),
    [],
  );
});
