function filled(defer) {
  const database = new (require('node:sqlite').DatabaseSync)(':memory:');
  defer(() => database.close());
  database.exec(`
    CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT, email TEXT, score REAL);
    WITH RECURSIVE ids(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < 1000)
    INSERT INTO users SELECT id, 'user ' || id, id || '@example.com', id / 7.0 FROM ids`);
  return database;
}

const prepared = (sql, work) => (defer) => {
  const statement = filled(defer).prepare(sql);
  return (i) => work(statement, (i % 1000) + 1);
};

module.exports = {
  'get one row': prepared('SELECT * FROM users WHERE id = ?', (statement, id) => statement.get(id)),
  'all of 1000 rows': prepared('SELECT * FROM users', (statement) => statement.all()),
  'iterate 1000 rows': prepared('SELECT * FROM users', (statement) => [...statement.iterate()]),
  insert: prepared('REPLACE INTO users VALUES (?, ?, ?, ?)', (statement, id) =>
    statement.run(id, 'name', 'email', 1.5),
  ),
  'named update': prepared('UPDATE users SET score = :score WHERE id = :id', (statement, id) =>
    statement.run({ id, score: 2 }),
  ),
  aggregate: prepared("SELECT avg(score) FROM users WHERE name LIKE '%7%'", (statement) => statement.get()),
};
