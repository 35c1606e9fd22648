'use strict';
// Proxies named by HTTP_PROXY, HTTPS_PROXY and NO_PROXY, for agents and for fetch.

const { Buffer } = require('buffer');
const { ERR_INVALID_ARG_VALUE } = require('internal/errors');
const { ERR_PROXY_INVALID_CONFIG, ERR_PROXY_TUNNEL } = require('internal/http/errors');
const { URL } = require('internal/url');
const { validateObject } = require('internal/validators');
const net = require('net');

/** @typedef {{ url: InstanceType<typeof URL>, host: string, port: number, isSecure: boolean, authorization?: string }} Proxy */

/** @type {(host: string) => string} */
const withoutBrackets = (host) => host.replace(/^\[|\]$/g, '');
/** @type {(host: string, port: number | string) => string} */
const authorityOf = (host, port) => `${net.isIPv6(host) ? `[${host}]` : host}:${port}`;

/** @type {(text?: string) => Proxy | undefined} */
function parseProxy(text) {
  if (!text) return undefined;
  if (!/^https?:\/\//i.test(text) && !/\s/.test(text)) return undefined;
  const url = /[\r\n]/.test(text) ? null : URL.parse(text);
  if (url === null) throw ERR_PROXY_INVALID_CONFIG(`Invalid proxy URL: ${text.replace(/\/\/[^/]*@/, '//')}`);

  const isSecure = url.protocol === 'https:';
  const credentials = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
  return {
    url,
    host: withoutBrackets(url.hostname),
    port: Number(url.port || (isSecure ? 443 : 80)),
    isSecure,
    authorization: credentials === ':' ? undefined : `Basic ${Buffer.from(credentials).toString('base64')}`,
  };
}

/** @type {(address: string) => number} */
const ipv4Number = (address) => address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);

/** @type {(rule: string, host: string, port: number | string) => boolean} One entry of NO_PROXY. */
function isExempt(rule, host, port) {
  if (rule === '*' || rule === authorityOf(host, port) || withoutBrackets(rule) === host) return true;
  if (!net.isIPv4(host))
    return `.${host}`.endsWith(`.${rule.replace(/^\*?\./, '')}`) && !(rule[0] === '*' && rule.slice(2) === host);
  const range = rule.split('-');
  if (range.length !== 2 || !range.every(net.isIPv4)) return false;
  return ipv4Number(range[0]) <= ipv4Number(host) && ipv4Number(host) <= ipv4Number(range[1]);
}

/** @param {Record<string, string | undefined>} env  Lower-case names come first. */
function readProxies(env) {
  const plain = parseProxy(env.http_proxy || env.HTTP_PROXY);
  const secure = parseProxy(env.https_proxy || env.HTTPS_PROXY);
  const rules = (env.no_proxy || env.NO_PROXY || '').toLowerCase().match(/[^\s,]+/g) ?? [];
  return {
    /** @type {(protocol: string, host: string | undefined, port: number | string) => Proxy | undefined} */
    choose(protocol, host, port) {
      const proxy = protocol === 'https:' ? secure : plain;
      const name = (host || 'localhost').toLowerCase();
      return proxy === undefined || rules.some((rule) => isExempt(rule, name, port)) ? undefined : proxy;
    },
  };
}

/** @type {(proxy: Proxy, options: any, onConnect?: Function) => any} */
function connectToProxy({ host, port, isSecure }, { timeout, localAddress, lookup, signal }, onConnect) {
  const options = { host, port, timeout, localAddress, lookup, signal, noDelay: true };
  if (!isSecure) return net.connect(options, onConnect);
  return require('tls').connect({ ...options, servername: net.isIP(host) ? '' : host }, onConnect);
}

/**
 * Asks a proxy for a tunnel.
 * @param {Proxy} proxy
 * @param {any} options  Those of the connection to the server.
 * @param {(error: Error | null, socket?: any) => void} callback
 */
function openTunnel(proxy, options, callback) {
  const { ClientRequest } = require('internal/http/request');
  const path = authorityOf(options.host || 'localhost', options.port);
  /** @type {Record<string, string>} */
  const headers = proxy.authorization ? { 'proxy-authorization': proxy.authorization } : {};
  if (options.keepAlive) headers['proxy-connection'] = 'keep-alive';
  headers.host = path;
  const createConnection = () => connectToProxy(proxy, options);
  const request = new ClientRequest({
    method: 'CONNECT',
    path,
    headers,
    setDefaultHeaders: false,
    createConnection,
    timeout: options.timeout,
  });
  const failure = `Failed to establish tunnel to ${path} via ${proxy.url.origin}/`;
  request.on('error', callback);
  request.on('timeout', () => {
    const error = ERR_PROXY_TUNNEL(`Connection to establish proxy tunnel timed out after ${options.timeout}ms`);
    request.destroy(Object.assign(error, { proxyTunnelTimeout: options.timeout }));
  });
  request.on(
    'connect',
    (
      /** @type {any} */ { statusCode, statusMessage, httpVersion },
      /** @type {any} */ socket,
      /** @type {any} */ rest,
    ) => {
      if (statusCode < 200 || statusCode > 299) {
        socket.destroy();
        const error = ERR_PROXY_TUNNEL(`${failure}: HTTP/${httpVersion} ${statusCode} ${statusMessage}`);
        return callback(Object.assign(error, { statusCode }));
      }
      socket.setTimeout(0);
      if (rest.length > 0) socket.unshift(rest);
      callback(null, socket);
    },
  );
  request.end();
}

/** @type {(request: any, proxy: Proxy, authority: string) => void} A proxy is sent plain requests with a whole URL. */
function addressToProxy(request, proxy, authority) {
  // The proxy would go where these say, rather than to the host that the program has named.
  const reason = `must match the request authority (${authority})`;
  /** @type {(url: string) => boolean} */
  const differs = (url) => URL.parse(url)?.host !== URL.parse(`http://${authority}`)?.host;
  const host = request.getHeader('host');
  if (host && differs(`http://${host}`)) throw ERR_INVALID_ARG_VALUE('Host in options.headers', host, reason);
  if (/^[a-z]+:\/\//i.test(request.path) && differs(request.path))
    throw ERR_INVALID_ARG_VALUE('options.path', request.path, reason);

  if (proxy.authorization) request.setHeader('proxy-authorization', proxy.authorization);
  request.setHeader('proxy-connection', request.shouldKeepAlive ? 'keep-alive' : 'close');
  if (request.path.startsWith('/')) request.path = `http://${authority}${request.path}`;
}

/** @type {(env: any) => () => void} Returns a function that undoes it. */
function setGlobalProxy(env) {
  validateObject(env, 'proxyEnv');
  const proxies = readProxies(env);
  const { createGlobalAgent } = require('internal/http/agent');
  const dispatchers = require('internal/web/fetch/global_dispatcher');
  const modules = [require('http'), require('https')];
  const agents = modules.map((each) => each.globalAgent);
  const dispatcher = dispatchers.getGlobalDispatcher();
  for (const each of modules) each.globalAgent = createGlobalAgent(each.Agent, () => proxies);
  dispatchers.setGlobalDispatcher(dispatchers.createDispatcher(() => proxies));
  return () => {
    for (const [i, each] of modules.entries()) each.globalAgent = agents[i];
    dispatchers.setGlobalDispatcher(dispatcher);
  };
}

module.exports = { addressToProxy, connectToProxy, openTunnel, readProxies, setGlobalProxy };
