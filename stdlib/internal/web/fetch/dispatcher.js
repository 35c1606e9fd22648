'use strict';
// Gives fetch's requests to kept-alive connections. It stands in for undici's Agent, whose parser is WebAssembly.

const { URL } = require('internal/url');
const { Connection } = require('internal/web/fetch/connection');
const net = require('net');
const Request = require('vendor/undici/lib/core/request.js');

/** The connections to one scheme, host and port. */
class Origin {
  /**
   * @param {string} name
   * @param {any} proxies
   * @param {() => void} onUnused
   */
  constructor(name, proxies, onUnused) {
    this.url = new URL(name);
    this.isSecure = this.url.protocol === 'https:';
    this.host = this.url.hostname.replace(/^\[|\]$/g, '');
    this.port = Number(this.url.port || (this.isSecure ? 443 : 80));
    this.proxy = proxies?.choose(this.url.protocol, this.host, this.port);
    this.onUnused = onUnused;
    /** @type {any[]} */
    this.idle = [];
    this.connectionCount = 0;
    /** @type {Map<string, Uint8Array>} For TLS to resume, by server name. */
    this.sessions = new Map();
  }

  /** @type {(servername: string | null, callback: (error: Error | null, socket?: any) => void) => void} */
  openSocket(servername, callback) {
    const { host, port, proxy } = this;
    const options = { host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 };
    /** @param {any} [socket] */
    const secure = (socket) => {
      const name = servername ?? (net.isIP(host) ? '' : host);
      const session = this.sessions.get(name);
      return require('tls')
        .connect({ ...options, socket, servername: name, session, ALPNProtocols: ['http/1.1'] })
        .on('session', (/** @type {Uint8Array} */ ticket) => this.sessions.set(name, ticket));
    };
    if (!proxy) return callback(null, this.isSecure ? secure() : net.connect(options));
    const proxies = require('internal/http/proxy');
    if (!this.isSecure) return callback(null, proxies.connectToProxy(proxy, options));
    proxies.openTunnel(proxy, { host, port, timeout: 10_000 }, (/** @type {any} */ error, /** @type {any} */ tunnel) =>
      error ? callback(error) : callback(null, secure(tunnel)),
    );
  }

  /** @param {any} request */
  send(request) {
    // A certificate was checked against one server name only.
    const index = this.idle.findLastIndex((each) => each.servername === request.servername && each.socket.writable);
    if (index >= 0) return this.idle.splice(index, 1)[0].send(request);
    this.connectionCount++;
    new Connection(this, request);
  }

  /** @param {any} connection  It has closed, or has been handed over. */
  forget(connection) {
    const index = this.idle.indexOf(connection);
    if (index >= 0) this.idle.splice(index, 1);
    if (--this.connectionCount === 0) this.onUnused();
  }
}

class Dispatcher {
  /** @type {Map<string, Origin>} */
  #origins = new Map();
  #proxies;

  /** @param {() => any} proxies */
  constructor(proxies) {
    this.#proxies = proxies;
  }

  /** @type {(options: any, handler: any) => boolean} */
  dispatch(options, handler) {
    const name = options.origin;
    let request;
    let origin = this.#origins.get(name);
    try {
      request = new Request(name, options, handler);
      origin ??= new Origin(name, this.#proxies(), () => this.#origins.delete(name));
    } catch (error) {
      handler.onResponseError(null, error);
      return false;
    }
    this.#origins.set(name, origin);
    origin.send(request);
    return true;
  }
}

module.exports = { Dispatcher };
