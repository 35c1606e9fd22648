'use strict';
// The 'http2' entries of perf_hooks. They are kept only for what starts while an observer wants them.

const { observedTypes, recordEntry } = require('internal/perf/observed');

const { now } = binding('core');

class SessionStatistics {
  start = now();
  streamCount = 0;
  maxConcurrentStreams = 0;
  finishedStreams = 0;
  streamTime = 0;
  pingRTT = 0;

  /** @type {(isServer: boolean, frames: { framesReceived: number, framesSent: number }) => void} */
  report(isServer, frames) {
    const { start, maxConcurrentStreams, pingRTT, streamCount } = this;
    const streamAverageDuration = this.streamTime / (this.finishedStreams || 1);
    const type = isServer ? 'server' : 'client';
    const detail = { ...frames, maxConcurrentStreams, pingRTT, streamAverageDuration, streamCount, type };
    recordEntry('http2', 'Http2Session', start, now() - start, detail);
  }
}

class StreamStatistics {
  #start = now();
  #session;
  #detail;

  /**
   * @param {SessionStatistics} session
   * @param {number} id
   * @param {number} openStreams
   */
  constructor(session, id, openStreams) {
    session.streamCount++;
    session.maxConcurrentStreams = Math.max(session.maxConcurrentStreams, openStreams);
    this.#session = session;
    this.#detail = {
      bytesRead: 0,
      bytesWritten: 0,
      id,
      timeToFirstByte: 0,
      timeToFirstByteSent: 0,
      timeToFirstHeader: 0,
    };
  }

  countHeaders() {
    this.#detail.timeToFirstHeader ||= now() - this.#start;
  }

  /** @param {number} size */
  countRead(size) {
    this.#detail.bytesRead += size;
    this.#detail.timeToFirstByte ||= now() - this.#start;
  }

  /** @param {number} size */
  countWritten(size) {
    this.#detail.bytesWritten += size;
    this.#detail.timeToFirstByteSent ||= now() - this.#start;
  }

  report() {
    const duration = now() - this.#start;
    this.#session.finishedStreams++;
    this.#session.streamTime += duration;
    recordEntry('http2', 'Http2Stream', this.#start, duration, this.#detail);
  }
}

/** @type {() => SessionStatistics | undefined} */
const observeSession = () => (observedTypes.http2 > 0 ? new SessionStatistics() : undefined);

module.exports = { StreamStatistics, observeSession };
