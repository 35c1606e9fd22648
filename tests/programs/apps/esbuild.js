const esbuild = require('esbuild');

esbuild.build({ entryPoints: ['src/main.js'], bundle: true, minify: true, write: false }).then(({ outputFiles }) => {
  console.log(outputFiles[0].text, esbuild.transformSync('let n: number = 1', { loader: 'ts' }).code);
});
