'use strict';

const { perLaunch } = require('internal/launch');

const announced = perLaunch(() => new Set());

/** @param {string} feature  Is announced once. */
function warnExperimental(feature) {
  if (announced().has(feature)) return;
  announced().add(feature);
  process.emitWarning(`${feature} is an experimental feature and might change at any time`, 'ExperimentalWarning');
}

module.exports = { warnExperimental };
