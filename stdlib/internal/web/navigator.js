'use strict';

const { ERR_ILLEGAL_CONSTRUCTOR } = require('internal/errors');
const { perLaunch } = require('internal/launch');
const { defineInterface } = require('internal/web/interface');

const languages = perLaunch(() => Object.freeze([new Intl.Collator().resolvedOptions().locale]));

class Navigator {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  get hardwareConcurrency() {
    return binding('os').parallelism();
  }

  get locks() {
    return require('internal/web/locks').locks;
  }

  get language() {
    return languages()[0];
  }

  get languages() {
    return languages();
  }

  get userAgent() {
    return `Node.js/${Number.parseInt(process.versions.node, 10)}`;
  }

  get platform() {
    return `Linux ${require('os').machine()}`;
  }
}
defineInterface(Navigator);

module.exports = { Navigator, navigator: Object.create(Navigator.prototype) };
