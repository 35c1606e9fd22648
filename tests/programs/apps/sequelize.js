const { DataTypes, Sequelize } = require('sequelize');

// The driver is loaded by name. Nothing here connects to a server.
const sequelize = new Sequelize({ dialect: 'postgres' });
const User = sequelize.define('User', { email: { type: DataTypes.STRING, validate: { isEmail: true } } });
console.log(sequelize.getQueryInterface().queryGenerator.selectQuery('Users', { where: { email: "o'a" } }, User));
User.build({ email: 'none' })
  .validate()
  .catch((error) => console.log(error.message));
