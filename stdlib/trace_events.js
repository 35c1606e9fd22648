'use strict';
// Chooses the categories that internal/trace_log records.

const { defineError } = require('internal/errors');
const { validateObject, validateStringArray } = require('internal/validators');

const ERR_TRACE_EVENTS_CATEGORY_REQUIRED = defineError(
  'ERR_TRACE_EVENTS_CATEGORY_REQUIRED',
  TypeError,
  'At least one category is required',
);

/** @type {Set<Tracing>} */
const enabled = new Set();

const enabledCategories = () => [...new Set([...enabled].flatMap((tracing) => tracing.categories.split(',')))].sort();

class Tracing {
  #categories;

  /** @param {string[]} categories */
  constructor(categories) {
    this.#categories = categories.join(',');
  }

  get categories() {
    return this.#categories;
  }

  get enabled() {
    return enabled.has(this);
  }

  enable() {
    enabled.add(this);
    require('internal/trace_log').record(enabledCategories());
  }

  disable() {
    if (enabled.delete(this)) require('internal/trace_log').record(enabledCategories());
  }

  /** @type {(depth: number, options: object) => string} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const fields = { enabled: this.enabled, categories: this.categories };
    return require('internal/util/inspect').inspectAs('Tracing', fields, depth, options);
  }
}

/** @param {{ categories: string[] }} options */
function createTracing(options) {
  validateObject(options, 'options');
  validateStringArray(options.categories, 'options.categories');
  if (options.categories.length === 0) throw ERR_TRACE_EVENTS_CATEGORY_REQUIRED();
  return new Tracing(options.categories);
}

module.exports = { createTracing, getEnabledCategories: () => enabledCategories().join(',') || undefined };
