'use strict';
// Agent: pools sockets by origin and queues requests for them. Packages subclass it and read its three tables.

const EventEmitter = require('events');
const { ERR_INVALID_ARG_TYPE } = require('internal/errors');
const { getAsyncContext, setAsyncContext } = require('internal/async_context');
const { IdleMark } = require('internal/http/idle_mark');
const { launchProxies } = require('internal/http/options');
const { extend } = require('internal/http/state');
const { kConnectOptions, kProxyFor } = require('internal/http/symbols');
const { kIsIdle } = require('internal/net/symbols');
const { validateNumber, validateOneOf } = require('internal/validators');
const net = require('net');

/** @import { Proxy } from 'internal/http/proxy' */
/** @import { Agent, AgentClass, AgentOptions, ClientRequest, OnSocket } from 'internal/http/types' */
/** @import { Socket } from 'internal/net/types' */

const kProxies = Symbol('proxies');
const kMembership = Symbol('membership');
const kAsyncContext = Symbol('asyncContext');

/** @typedef {{ [kProxies]?: () => ReturnType<typeof import('internal/http/proxy').readProxies> | null }} AgentSlots */
/** @typedef {{ [kMembership]?: Membership }} PooledSlots */
/** @typedef {{ [kAsyncContext]?: Parameters<typeof setAsyncContext>[0] }} WaitingSlots */

/** The options that become properties. As 0 or '' they count as missing. */
const DEFAULTS = /** @type {Array<[keyof AgentOptions, unknown]>} */ (
  Object.entries({
    defaultPort: 80,
    protocol: 'http:',
    keepAlive: false,
    keepAliveMsecs: 1000,
    maxFreeSockets: 256,
    scheduling: 'lifo',
  })
);

const Agent = /** @type {AgentClass} */ (
  /** @this {Agent} */ function Agent(/** @type {AgentOptions | undefined} */ given) {
    if (!(this instanceof Agent)) return new /** @type {AgentClass} */ (Agent)(given);
    EventEmitter.call(this);
    // To net, a path names a Unix socket.
    const options = { __proto__: null, ...given, path: null };
    options.noDelay ??= true;
    const { maxSockets, maxTotalSockets = Number.POSITIVE_INFINITY, agentKeepAliveTimeoutBuffer: margin } = options;
    for (const [name, fallback] of DEFAULTS) {
      /** @type {Agent & Record<string, unknown>} */ (this)[/** @type {string} */ (name)] = options[name] || fallback;
    }
    validateOneOf(this.scheduling, 'scheduling', ['fifo', 'lifo']);
    validateNumber(maxTotalSockets, 'maxTotalSockets', 1);
    Object.assign(this, {
      options,
      maxSockets: maxSockets || /** @type {AgentClass} */ (Agent).defaultMaxSockets,
      maxTotalSockets,
      agentKeepAliveTimeoutBuffer: Number.isFinite(margin) && /** @type {number} */ (margin) >= 0 ? margin : 1000,
      totalSocketCount: 0,
    });
    for (const table of /** @type {const} */ (['requests', 'sockets', 'freeSockets']))
      this[table] = Object.create(null);
    if (options.proxyEnv) {
      const proxies = require('internal/http/proxy').readProxies(options.proxyEnv);
      this[kProxies] = () => proxies;
    }
    this.on('free', onFree).on('newListener', forwardKeylog);
  }
);
Agent.defaultMaxSockets = Number.POSITIVE_INFINITY;

/** A socket's place in an agent, from its creation until it closes or is taken away. */
class Membership {
  /**
   * @param {Agent} agent
   * @param {Socket} socket
   * @param {AgentOptions} options  Those that it was opened with.
   */
  constructor(agent, socket, options) {
    this.agent = agent;
    this.socket = socket;
    this.options = options;
    /** @type {InstanceType<typeof IdleMark> | undefined} Set while it rests in the pool. */
    this.idleMark = undefined;
    socket[kMembership] = this;
    agent.totalSocketCount++;
    for (const [event, listener] of MEMBER_LISTENERS) socket.on(event, listener);
    if (agent.listenerCount('keylog') > 0) watchKeys(agent, socket);
  }

  leave() {
    this.agent.totalSocketCount--;
    this.agent.removeSocket(this.socket, this.options);
  }
}

/** All sockets share them, so a socket costs no closures. */
const MEMBER_LISTENERS = Object.entries(
  /** @satisfies {Record<string, (this: Socket & Required<PooledSlots>) => void>} */ ({
    free() {
      const { agent, options } = this[kMembership];
      agent.emit('free', this, options);
    },
    timeout() {
      const { agent, options } = this[kMembership];
      if (agent.freeSockets[agent.getName(options)]?.includes(this)) this.destroy();
    },
    close() {
      this[kMembership].leave();
    },
    // It has been taken away, as by an upgrade.
    agentRemove() {
      for (const [event, listener] of MEMBER_LISTENERS) this.removeListener(event, listener);
      this[kMembership].leave();
    },
  }),
);

/** @type {(this: Agent, name: string) => void} A socket logs its keys only while someone listens. */
function forwardKeylog(name) {
  if (name !== 'keylog') return;
  this.removeListener('newListener', forwardKeylog);
  for (const socket of [...Object.values(this.sockets), ...Object.values(this.freeSockets)].flat())
    watchKeys(this, socket);
}

/** @type {(agent: Agent, socket: Socket) => void} */
function watchKeys(agent, socket) {
  socket.on('keylog', (/** @type {unknown} */ line) => agent.emit('keylog', line, socket));
}

/** @this {Socket} A pooled socket, which has no request to report to. */
function onIdleError() {
  this.destroy();
  this.emit('agentRemove');
}

/** @type {(table: Record<string, unknown[]>, name: string, item: unknown) => void} */
function removeFrom(table, name, item) {
  const index = table[name]?.indexOf(item) ?? -1;
  if (index < 0) return;
  if (table[name].length === 1) delete table[name];
  else table[name].splice(index, 1);
}

/** @type {(request: ClientRequest, work: () => void) => void} Runs work for a request that has waited, in its async context. */
function onBehalfOf(request, work) {
  const context = getAsyncContext();
  setAsyncContext(request[kAsyncContext]);
  try {
    work();
  } finally {
    setAsyncContext(context);
  }
}

/** @type {(agent: Agent, request: ClientRequest, socket: Socket) => void} */
function handOver(agent, request, socket) {
  request.onSocket(socket);
  if (request.timeout !== undefined && request.timeout !== (agent.options.timeout || 0))
    socket.setTimeout?.(request.timeout);
}

/** @type {(this: Agent, socket: Socket, options: AgentOptions) => void} */
function onFree(socket, options) {
  if (!socket.writable) return void socket.destroy();
  const name = this.getName(options);
  const next = this.requests[name]?.[0];
  if (next !== undefined) {
    removeFrom(this.requests, name, next);
    return onBehalfOf(next, () => handOver(this, next, socket));
  }
  if (!this.keepAlive || !socket._httpMessage?.shouldKeepAlive) return void socket.destroy();
  const free = this.freeSockets[name] ?? [];
  const isFull =
    free.length >= this.maxFreeSockets ||
    free.length + (this.sockets[name]?.length ?? 0) > this.maxSockets ||
    this.totalSocketCount > this.maxTotalSockets;
  if (isFull || !this.keepSocketAlive(socket)) return void socket.destroy();
  socket._httpMessage = null;
  socket[kIsIdle] = true;
  socket.on('error', onIdleError);
  if (socket[kMembership]) socket[kMembership].idleMark = new IdleMark(socket);
  this.freeSockets[name] = free;
  free.push(socket);
  this.removeSocket(socket, options);
}

/** @type {(agent: Agent, given: AgentOptions, request: ClientRequest) => AgentOptions} The request's options under the agent's own. */
function connectOptions(agent, given, request) {
  const options = { __proto__: null, ...given, ...agent.options };
  if (options.socketPath) options.path = options.socketPath;
  if (options.servername || options.servername === '') return options;
  const host = request.getHeader('host') || options.host;
  if (host && typeof host !== 'string') throw ERR_INVALID_ARG_TYPE('options.headers.host', 'string', host);
  const name =
    host === options.host
      ? host
      : /^\[([^\]]*)\]|^[^:]*/.exec(/** @type {string} */ (host))?.findLast((part) => part !== undefined);
  // RFC 6066 allows no address as a server name.
  options.servername = net.isIP(name) ? '' : /** @type {string | undefined} */ (name);
  return options;
}

/** @type {(socket: Socket) => boolean} Ends its rest, and destroys it if its server has sent something meanwhile. */
function wake(socket) {
  const membership = socket[kMembership];
  if (membership?.idleMark?.hasStrayInput()) socket.destroy();
  if (membership) membership.idleMark = undefined;
  socket[kIsIdle] = false;
  return !socket.destroyed;
}

/** @type {(agent: Agent, name: string) => Socket | undefined} Those that were found dead on the way leave the pool with it. */
function takeFreeSocket({ freeSockets, scheduling }, name) {
  const free = freeSockets[name];
  if (free === undefined) return undefined;
  const oldestFirst = scheduling === 'fifo';
  const index = oldestFirst ? free.findIndex(wake) : free.findLastIndex(wake);
  const socket = free[index];
  if (socket !== undefined && oldestFirst) free.splice(0, index + 1);
  else free.length = Math.max(index, 0);
  if (free.length === 0) delete freeSockets[name];
  return socket;
}

/** @type {(agent: Agent, name: string) => ClientRequest | undefined} The first waiting request that a new socket would serve. */
function firstStarved(agent, name) {
  if (agent.requests[name]?.length > 0) return agent.requests[name][0];
  for (const other in agent.requests) if (!agent.sockets[other]?.length) return agent.requests[other][0];
}

extend(Agent, EventEmitter, {
  /** @type {(options: AgentOptions) => Proxy | undefined} */
  [kProxyFor](options) {
    const proxies = this[kProxies]?.();
    return proxies && !options.socketPath
      ? proxies.choose(this.protocol, options.host, /** @type {number | string} */ (options.port))
      : undefined;
  },

  /** @param {[options: AgentOptions, callback?: OnSocket]} args */
  createConnection: function createConnection(...args) {
    const chosen = typeof args[0] === 'object' ? this?.[kProxyFor]?.(args[0]) : undefined;
    return chosen
      ? require('internal/http/tunnel').connectToProxy(chosen, args[0], args[1])
      : net.createConnection(...args);
  },

  /** @param {AgentOptions} [options] */
  getName(options = {}) {
    const { host, port, localAddress, family, socketPath } = options;
    let name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    if (family === 4 || family === 6) name += `:${family}`;
    return socketPath ? `${name}:${socketPath}` : name;
  },

  /** @type {(request: ClientRequest, given: AgentOptions | string, port?: number, localAddress?: string) => void} */
  addRequest(request, given, port, localAddress) {
    const options = connectOptions(
      this,
      typeof given === 'string' ? { host: given, port, localAddress } : given,
      request,
    );
    const name = this.getName(options);
    const inUse = (this.sockets[name] ??= []);
    const socket = takeFreeSocket(this, name);
    if (socket !== undefined) {
      this.reuseSocket(socket, request);
      if (options.highWaterMark !== undefined) socket._writableState.highWaterMark = options.highWaterMark;
      handOver(this, request, socket);
      inUse.push(socket);
    } else if (inUse.length < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      this.createSocket(request, options, (error, created) => {
        if (!error) return handOver(this, request, /** @type {Socket} */ (created));
        if (this.sockets[name]?.length === 0) delete this.sockets[name];
        request.onSocket(created, error);
      });
    } else {
      request[kConnectOptions] = options;
      request[kAsyncContext] = getAsyncContext();
      (this.requests[name] ??= []).push(request);
      // An idle socket to another origin must not use up the total.
      if (inUse.length < this.maxSockets) Object.values(this.freeSockets)[0]?.[0]?.destroy();
    }
  },

  /** @type {(request: ClientRequest, given: AgentOptions, callback: OnSocket) => void} */
  createSocket(request, given, callback) {
    const options = connectOptions(this, given, request);
    const name = this.getName(options);
    options._agentKey = name;
    options.encoding = null;
    options.timeout = request.timeout ?? options.timeout;
    if (this.keepAlive) Object.assign(options, { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs });
    let isSettled = false;
    /** @type {OnSocket} */
    const settle = (error, socket) => {
      if (isSettled) return;
      isSettled = true;
      if (/** @type {{ proxyTunnelTimeout?: number } | null} */ (error)?.proxyTunnelTimeout !== undefined)
        request.emit('timeout');
      if (error) return callback(error);
      (this.sockets[name] ??= []).push(/** @type {Socket} */ (socket));
      new Membership(this, /** @type {Socket} */ (socket), options);
      callback(null, socket);
    };
    const socket = this.createConnection(options, settle);
    if (socket) settle(null, socket);
  },

  /** @type {(socket: Socket, options: AgentOptions) => void} */
  removeSocket(socket, options) {
    const name = this.getName(options);
    removeFrom(this.sockets, name, socket);
    if (!socket.writable) removeFrom(this.freeSockets, name, socket);
    const request = firstStarved(this, name);
    if (request === undefined) return;
    if (this.freeSockets[name]?.includes(socket) && this.totalSocketCount >= this.maxTotalSockets)
      return void socket.destroy();
    const wanted = request[kConnectOptions] ?? options;
    onBehalfOf(request, () => {
      this.createSocket(request, wanted, (error, created) => {
        if (!error) return void (/** @type {Socket} */ (created).emit('free'));
        removeFrom(this.requests, this.getName(wanted), request);
        request.onSocket(created, error);
      });
    });
  },

  /** @param {Socket} socket */
  keepSocketAlive(socket) {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    let timeout = this.options.timeout || 0;
    const hint = /^timeout=(\d+)/.exec(socket._httpMessage?.res?.headers['keep-alive'] ?? '');
    if (hint !== null) {
      // Let go before the server does, or a request could cross with its close.
      const safeTime = Number(hint[1]) * 1000 - this.agentKeepAliveTimeoutBuffer;
      if (safeTime <= 0) return false;
      timeout = Math.min(timeout, safeTime);
    }
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return true;
  },

  /** @type {(socket: Socket, request: ClientRequest) => void} */
  reuseSocket(socket, request) {
    socket.removeListener('error', onIdleError);
    request.reusedSocket = true;
    socket.ref?.();
  },

  destroy() {
    for (const socket of [...Object.values(this.freeSockets), ...Object.values(this.sockets)].flat()) socket.destroy();
  },
});

/** @type {(Class: new (options: AgentOptions) => Agent, proxies?: AgentSlots[typeof kProxies]) => Agent} */
function createGlobalAgent(Class, proxies = launchProxies) {
  const agent = new Class({ keepAlive: true, scheduling: 'lifo', timeout: 5000, proxyEnv: undefined });
  agent[kProxies] = proxies;
  return agent;
}

module.exports = { Agent, createGlobalAgent };
