// Each program gets `input` as its working directory. A folder as the entry stands for that package's own command.
const script = 'var unused = 1;\nfunction add(first, second) { return first + second }\nconsole.log(add(1, 2) == 3)\n';
const modules = {
  'src/main.js': "import { twice } from './math.js';\nconsole.log(twice(21));\n",
  'src/math.js': 'export const twice = (n) => n * 2;\nexport const unused = 1;\n',
};

const commands = [
  {
    name: 'eslint',
    args: ['--format', 'stylish', 'a.js'],
    input: {
      'a.js': script,
      'eslint.config.mjs': "export default [{ rules: { 'no-unused-vars': 2, eqeqeq: 1, semi: 2 } }];\n",
    },
  },
  {
    name: 'stylelint',
    args: ['a.css', '--formatter', 'unix'],
    input: {
      'a.css': 'a { color: #ff; colr: red }\n',
      '.stylelintrc.json': '{"rules": {"color-no-invalid-hex": true, "property-no-unknown": true}}',
    },
  },
  { name: 'markdownlint-cli', args: ['a.md'], input: { 'a.md': '#Title\n* one\n+ two\n' } },
  { name: 'terser', args: ['a.js', '--compress', '--mangle', '--toplevel'], input: { 'a.js': script } },
  { name: 'rollup', args: ['src/main.js', '--format', 'cjs', '--silent'], input: modules },
  {
    name: 'sass',
    args: ['a.scss'],
    input: { 'a.scss': "@use 'sass:math';\n@use 'b';\na { width: math.div(b.$w, 4) }\n", '_b.scss': '$w: 100px;\n' },
  },
  { name: 'less', args: ['a.less'], input: { 'a.less': '@c: #336699;\na { color: darken(@c, 10%); b { top: 0 } }\n' } },
  {
    name: 'svgo',
    args: ['a.svg', '-o', '-'],
    input: {
      'a.svg':
        '<svg xmlns="http://www.w3.org/2000/svg"><g><rect width="10.000" height="5" style="fill:red"/></g></svg>',
    },
  },
  {
    name: 'mocha',
    args: ['--reporter', 'tap', 'sum.spec.js'],
    input: {
      'sum.spec.js': "describe('sum', () => { it('adds', () => require('assert').equal(1 + 1, 2)); it('waits'); });",
    },
  },
  {
    name: 'handlebars',
    args: ['a.handlebars'],
    input: { 'a.handlebars': '{{#each items}}<li>{{this}}</li>{{/each}}' },
  },
];

const apps = [
  { name: 'babel' },
  { name: 'bcrypt' },
  { name: 'esbuild', input: modules },
  { name: 'express-pug' },
  { name: 'graphql' },
  { name: 'hapi' },
  { name: 'jsdom' },
  { name: 'knex' },
  { name: 'nunjucks' },
  { name: 'pdfkit' },
  { name: 'pino' },
  { name: 'postcss' },
  { name: 'sequelize' },
  { name: 'sharp' },
  { name: 'socket-io' },
  { name: 'vite', input: { ...modules, 'index.html': '<script type="module" src="/src/main.js"></script>' } },
  { name: 'webpack', input: modules },
  { name: 'winston' },
];

module.exports = [
  ...commands.map((command) => ({ ...command, entry: `node_modules/${command.name}` })),
  ...apps.map((app) => ({ ...app, entry: `apps/${app.name}.js` })),
];
