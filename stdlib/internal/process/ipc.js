'use strict';
// The child's end of an IPC channel.

const { Channel } = require('internal/child_process/channel');
const { PipeHandle } = require('internal/net/handle');

const CHANNEL_EVENTS = ['message', 'disconnect'];

/** @type {(fd: number, mode?: string) => void} */
function setUpChildChannel(fd, mode = process.env.NODE_CHANNEL_SERIALIZATION_MODE) {
  delete process.env.NODE_CHANNEL_SERIALIZATION_MODE;
  const pipe = new PipeHandle(true);
  pipe.open(fd);
  const channel = new Channel(process, pipe, mode ?? 'json');
  // It keeps the process alive only while something listens to it.
  channel.countInterest(-1);
  process.on('newListener', (name) => CHANNEL_EVENTS.includes(name) && channel.countInterest(1));
  process.on('removeListener', (name) => CHANNEL_EVENTS.includes(name) && channel.countInterest(-1));
}

module.exports = { setUpChildChannel };
