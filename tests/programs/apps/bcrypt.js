const bcrypt = require('bcrypt');

const hash = bcrypt.hashSync('secret', '$2b$04$abcdefghijklmnopqrstuu');
bcrypt.compare('secret', hash).then((matches) => console.log(hash, matches));
