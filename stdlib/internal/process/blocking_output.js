'use strict';
// process.stdout and process.stderr on a file, a pipe or a socket. Writes block, so exit loses nothing.
// Which of the three it is matters to few programs, and is only asked when one looks.

const { Duplex } = require('internal/streams/duplex');
const { errnoError } = require('internal/errors');
const { defineLazy } = require('internal/launch');

const core = binding('core');

/** @type {(fd: number, data: any, encoding: string, done: Function) => void} */
function writeBlocking(fd, data, encoding, done) {
  const needsEncoding = typeof data === 'string' && encoding !== 'utf8';
  const status = core.writeAll(fd, needsEncoding ? require('buffer').Buffer.from(data, encoding) : data);
  done(status < 0 ? errnoError(status, 'write') : null);
}

/** @type {(fd: number) => boolean} */
const isPipeOrSocket = (fd) => ['PIPE', 'TCP'].includes(core.descriptorKind(fd));

class BlockingOutput extends Duplex {
  #fd;

  /** @param {number} fd */
  constructor(fd) {
    super({ readable: false, decodeStrings: false });
    this.#fd = fd;
    defineLazy(this, '_type', () => (isPipeOrSocket(fd) ? 'pipe' : 'fs'));
    defineLazy(this, '_handle', () => (isPipeOrSocket(fd) ? { fd, setBlocking: () => 0 } : undefined), false);
  }

  /** @type {(data: any, encoding: string, done: Function) => void} */
  _write(data, encoding, done) {
    writeBlocking(this.#fd, data, encoding, done);
  }

  /** @param {Function} done  Ends a socket, so that its reader sees the end. A file or a pipe stays as it is. */
  _final(done) {
    if (isPipeOrSocket(this.#fd)) binding('socket').shutDownDescriptor(this.#fd);
    done();
  }

  // The stream never keeps the process alive.
  ref() {
    return this;
  }

  unref() {
    return this;
  }
}

module.exports = { BlockingOutput, writeBlocking };
