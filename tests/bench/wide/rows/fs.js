const fs = require('node:fs');
const { join } = require('node:path');
const { createInterface } = require('node:readline');
const { pipeline } = require('node:stream/promises');
const { promisify } = require('node:util');
const { bytes, sized, temporaryFile, temporaryFolder } = require('../inputs.js');

const onFile = (work) => (size, defer) => {
  const contents = bytes(size);
  const file = temporaryFile(contents, defer);
  return () => work(file, contents);
};

const onFolder = (work) => (count, defer) => {
  const folder = temporaryFolder(defer);
  for (let i = 0; i < count; i++) fs.writeFileSync(join(folder, `file-${i}.txt`), '');
  return () => work(folder);
};

async function countLines(file) {
  let count = 0;
  for await (const _line of createInterface({ input: fs.createReadStream(file), crlfDelay: Infinity })) count++;
  return count;
}

function failureOf(work) {
  try {
    work();
  } catch (error) {
    return error.code;
  }
}

const readFile = promisify(fs.readFile);
const ENTRIES = { small: 10, large: 1000 };
const ONE = { 'one file': 1 };

module.exports = {
  ...sized(
    'readFileSync',
    onFile((file) => fs.readFileSync(file)),
  ),
  ...sized(
    'readFileSync text',
    onFile((file) => fs.readFileSync(file, 'utf8')),
  ),
  ...sized(
    'writeFileSync',
    onFile((file, contents) => fs.writeFileSync(file, contents, { flag: 'r+' })),
  ),
  ...sized(
    'readFile',
    onFile((file) => readFile(file)),
  ),
  ...sized(
    'promises.readFile',
    onFile((file) => fs.promises.readFile(file)),
  ),
  ...sized(
    'promises.writeFile',
    onFile((file, contents) => fs.promises.writeFile(file, contents, { flag: 'r+' })),
  ),
  ...sized(
    'streams',
    onFile((file) => pipeline(fs.createReadStream(file), fs.createWriteStream('/dev/null'))),
  ),
  ...sized(
    'statSync',
    onFile((file) => fs.statSync(file)),
    ONE,
  ),
  ...sized(
    'promises.stat',
    onFile((file) => fs.promises.stat(file)),
    ONE,
  ),
  ...sized(
    'statSync throws',
    onFile((file) => failureOf(() => fs.statSync(`${file}.missing`))),
    ONE,
  ),
  ...sized(
    'existsSync',
    onFile((file) => fs.existsSync(file)),
    ONE,
  ),
  ...sized(
    'readdirSync',
    onFolder((folder) => fs.readdirSync(folder)),
    ENTRIES,
  ),
  ...sized(
    'readdir types',
    onFolder((folder) => fs.promises.readdir(folder, { withFileTypes: true })),
    ENTRIES,
  ),
  ...sized('readline', onFile(countLines), { large: 4 << 20 }),
};
