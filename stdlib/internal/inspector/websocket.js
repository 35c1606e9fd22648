'use strict';
// As much of a WebSocket server (RFC 6455) as a debugger needs: text messages, with no extensions.

const { Buffer } = require('buffer');
const {
  FINAL,
  KEY_SIZE,
  LENGTH_IN_16_BITS,
  LENGTH_IN_64_BITS,
  MASKED,
  serverFrame,
  websocketUnmask,
} = require('internal/http/websocket_frames');

const HANDSHAKE_SUFFIX = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const Opcode = { CONTINUATION: 0, TEXT: 1, CLOSE: 8, PING: 9, PONG: 10 };
const LONGEST_HEADER = 14;
const LARGEST_MESSAGE = 256 << 20;

/** @typedef {{ opcode: number, isFinal: boolean, isMasked: boolean, start: number, end: number }} Header */

/** @type {(bytes: Uint8Array) => Header} Missing bytes read as zeros, which still puts its end past them. */
function readHeader(bytes) {
  const head = Buffer.concat([bytes.subarray(0, LONGEST_HEADER)], LONGEST_HEADER);
  let [length, start] = [head[1] & ~MASKED, 6];
  if (length === LENGTH_IN_16_BITS) [length, start] = [head.readUInt16BE(2), 8];
  else if (length === LENGTH_IN_64_BITS) [length, start] = [Number(head.readBigUInt64BE(2)), 14];
  return {
    opcode: head[0] & ~FINAL,
    isFinal: head[0] >= FINAL,
    isMasked: head[1] >= MASKED,
    start,
    end: start + length,
  };
}

/**
 * Answers the request to upgrade. Returns the function that sends a message.
 * @param {import('./types').Socket} socket
 * @param {string} key  The request's Sec-WebSocket-Key.
 * @param {(text: string) => void} onMessage
 */
function acceptWebSocket(socket, key, onMessage) {
  const proof = require('internal/crypto/hash').hash('sha1', key + HANDSHAKE_SUFFIX, 'base64');
  socket.write(
    `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${proof}\r\n\r\n`,
  );
  /** @type {Uint8Array[]} */
  let unread = [];
  let missing = 2;
  /** @type {Uint8Array[]} */
  const fragments = [];
  let fragmentsSize = 0;

  /** @type {(header: Header, payload: Uint8Array) => void} */
  function onFrame({ opcode, isFinal }, payload) {
    if (opcode === Opcode.CLOSE) socket.end(serverFrame(Opcode.CLOSE, payload.subarray(0, 2)));
    else if (opcode === Opcode.PING) socket.write(serverFrame(Opcode.PONG, payload));
    else if (opcode === Opcode.TEXT || opcode === Opcode.CONTINUATION) {
      fragments.push(payload);
      fragmentsSize = isFinal ? 0 : fragmentsSize + payload.length;
      if (isFinal) onMessage(Buffer.concat(fragments.splice(0)).toString());
    } else if (opcode !== Opcode.PONG) socket.destroy();
  }

  socket.on('data', (/** @type {Uint8Array} */ chunk) => {
    unread.push(chunk);
    missing -= chunk.length;
    if (missing > 0) return;
    let bytes = Buffer.concat(unread);
    for (; socket.writable; missing = 2 - bytes.length) {
      if (bytes.length < 2) break;
      const header = readHeader(bytes);
      const { start, end } = header;
      if (!header.isMasked || fragmentsSize + end > LARGEST_MESSAGE) return socket.destroy();
      missing = end - bytes.length;
      if (missing > 0) break;
      const payload = bytes.subarray(start, end);
      websocketUnmask(payload, bytes.subarray(start - KEY_SIZE, start));
      onFrame(header, payload);
      bytes = bytes.subarray(end);
    }
    unread = socket.writable ? [bytes] : [];
  });
  socket.on('end', () => socket.end());
  return (/** @type {string} */ text) =>
    void (socket.writable && socket.write(serverFrame(Opcode.TEXT, Buffer.from(text))));
}

module.exports = { acceptWebSocket };
