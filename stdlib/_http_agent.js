'use strict';
// Holds the global agent, which a program may replace.

const { Agent, createGlobalAgent } = require('internal/http/agent');

module.exports = { Agent, globalAgent: createGlobalAgent(Agent) };
