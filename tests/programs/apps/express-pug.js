const path = require('node:path');
const express = require('express');

const app = express().set('views', path.join(__dirname, 'views'));
app.get('/', (_request, response) => response.render('page.pug', { items: ['a', '<b>'] }));
const server = app.listen(0, '127.0.0.1', async () => {
  const response = await fetch(`http://127.0.0.1:${server.address().port}/`);
  console.log(response.status, await response.text());
  server.close();
});
