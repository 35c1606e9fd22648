exports.up = (knex) => knex.schema.createTable('items', (table) => table.text('name'));
exports.down = (knex) => knex.schema.dropTable('items');
