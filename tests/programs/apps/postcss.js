const plugins = [require('autoprefixer')({ overrideBrowserslist: ['safari 8', '> 5% in US'] })];

console.log(require('postcss')(plugins).process('a { display: flex; user-select: none }').css);
