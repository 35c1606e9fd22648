const path = require('node:path');

async function main() {
  const knex = require('pg-mem').newDb({ noAstCoverageCheck: true }).adapters.createKnex();
  console.log(await knex.migrate.latest({ directory: path.join(__dirname, 'migrations') }));
  await knex('items').insert([{ name: 'tea' }, { name: 'cake' }]);
  console.log(await knex('items').select('name').orderBy('name'));
  await knex.destroy();
}
main();
