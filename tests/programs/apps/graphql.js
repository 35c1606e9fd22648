const { buildSchema, graphql } = require('graphql');

const schema = buildSchema('type Query { twice(n: Int!): Int }');
const rootValue = { twice: ({ n }) => n * 2 };
for (const source of ['{ twice(n: 21) }', '{ twise }']) {
  graphql({ schema, source, rootValue }).then((result) => console.log(JSON.stringify(result)));
}
