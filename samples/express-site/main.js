// The build follows the paths that start at __dirname, and embeds both folders.
const path = require('node:path');
const express = require('express');

const app = express();
app.set('view engine', 'ejs');
app.set('views', path.join(__dirname, 'views'));
app.use(express.static(path.join(__dirname, 'public')));

app.get('/', (req, res) => res.render('home', { name: req.query.name ?? 'stranger' }));

const server = app.listen(Number(process.env.PORT ?? 8000), (error) => {
  if (error) throw error;
  console.log(`Listening on http://localhost:${server.address().port}/`);
});
