'use strict';
// Stands in for undici's websocket/frame.js, which masks a byte at a time.

const { clientFrame, maskInPlace } = require('internal/http/websocket_frames');

const TEXT = 1;

class WebsocketFrameSend {
  /** @param {Uint8Array} [frameData]  undici may set it later. */
  constructor(frameData) {
    this.frameData = frameData;
  }

  /** @param {number} opcode */
  createFrame(opcode) {
    return clientFrame(opcode, this.frameData ?? new Uint8Array(0));
  }

  /** @param {Uint8Array} text  It is undici's own copy. */
  static createFastTextFrame(text) {
    return [maskInPlace(TEXT, text), text];
  }
}

module.exports = { WebsocketFrameSend };
