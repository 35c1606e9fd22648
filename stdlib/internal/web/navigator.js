'use strict';

const { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } = require('internal/errors');
const { perLaunch } = require('internal/launch');
const { defineInterface } = require('internal/web/interface');

const languages = perLaunch(() => Object.freeze([new Intl.Collator().resolvedOptions().locale]));

/** @param {unknown} receiver */
function checkReceiver(receiver) {
  if (receiver !== navigator) throw ERR_INVALID_THIS('Navigator');
}

class Navigator {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  get hardwareConcurrency() {
    checkReceiver(this);
    return binding('os').parallelism();
  }

  get locks() {
    checkReceiver(this);
    return require('internal/web/locks').locks;
  }

  get language() {
    checkReceiver(this);
    return languages()[0];
  }

  get languages() {
    checkReceiver(this);
    return languages();
  }

  get userAgent() {
    checkReceiver(this);
    return `Node.js/${Number.parseInt(process.versions.node, 10)}`;
  }

  get platform() {
    checkReceiver(this);
    return `Linux ${require('os').machine()}`;
  }
}
defineInterface(Navigator);

const navigator = Object.create(Navigator.prototype);

module.exports = { Navigator, navigator };
