const fs = require('node:fs');

require('webpack')({ mode: 'production', entry: './src/main.js' }, (error, stats) => {
  console.log(error, stats.toString('errors-only'), fs.readFileSync('dist/main.js', 'utf8'));
});
