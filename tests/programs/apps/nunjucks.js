const nunjucks = require('nunjucks');

console.log(nunjucks.configure(`${__dirname}/views`).render('page.njk', { name: 'tea & cake' }));
