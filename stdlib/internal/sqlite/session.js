'use strict';

const { refuseOutsiders } = require('internal/sqlite/arguments');

const native = binding('sqlite_session');

class Session {
  #handle;

  /** @param {[token?: symbol, database?: object, schema?: string, table?: string]} internal */
  constructor(...internal) {
    const [token, database, schema, table] = internal;
    refuseOutsiders(token);
    this.#handle = native.create(database, schema, table);
  }

  changeset() {
    return new Uint8Array(native.changes(this.#handle, false));
  }

  patchset() {
    return new Uint8Array(native.changes(this.#handle, true));
  }

  close() {
    native.close(this.#handle);
  }

  [Symbol.dispose]() {
    if (native.isOpen(this.#handle)) this.close();
  }
}

module.exports = { Session };
