'use strict';
// One client's side of the DevTools protocol. V8 answers its own domains, and those that Node adds are answered here.

/** @import { NetworkParams } from 'internal/inspector/types' */

const native = binding('inspector');
const { parse, stringify } = JSON;

const INVALID_PARAMS = -32602;
const SERVER_ERROR = -32000;
/** A request that V8 answers with an empty result, and no effect. */
const NO_OPERATION = 'Runtime.releaseObjectGroup';
/** They read what the program has, and a debugger's connection is on another thread. */
const THREAD_METHODS =
  /^(DOMStorage\.getDOMStorageItems|IO\.(close|read)|Network\.loadNetworkResource|Storage\.getStorageKey)$/;
const NODE_EVENT = /^\{"method":"(?:NodeRuntime|Network|DOMStorage)\./;

/** @typedef {Record<string, unknown>} Params */
/** @typedef {{ boolean: boolean, number: number, string: string }} Primitives */
/** @typedef {Record<string, (params: Params) => object | void>} Domain */
/** @typedef {{ threadId: number, isDebugger: boolean, hasTargets?: boolean }} Target */

/** @type {(message: string, code?: number) => Error} What a domain's method throws to refuse a request. */
const refusal = (message, code = SERVER_ERROR) => Object.assign(new Error(message), { protocolCode: code });

/** @param {unknown} thrown */
function describeRefusal(thrown) {
  const { protocolCode = SERVER_ERROR, message } = /** @type {Error & { protocolCode?: number }} */ (thrown);
  return { code: protocolCode, message };
}

/** @type {(request: string) => object} One of THREAD_METHODS, on the thread that is inspected. */
function answerHere(request) {
  const { method, params } = parse(request);
  const [domain, name] = method.split('.');
  const { methods } = domain.endsWith('Storage')
    ? require('internal/inspector/storage')
    : require('internal/inspector/resources');
  try {
    return { result: methods[name](params) ?? {} };
  } catch (error) {
    return { error: describeRefusal(error) };
  }
}

/** @type {<Type extends keyof Primitives>(value: unknown, type: Type) => Primitives[Type]} */
function parameter(value, type) {
  if (typeof value !== type) throw refusal('Invalid parameters', INVALID_PARAMS);
  return /** @type {Primitives[typeof type]} */ (value);
}

/** @type {(text: string) => Params | undefined} V8 words the refusal of what is not JSON. */
function parseRequest(text) {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

/** This thread's open connections. @type {Set<Connection>} */
const connections = new Set();

/** @param {string} domain */
const isEnabledHere = (domain) => connections.values().some((connection) => connection.hasEnabled(domain));

class Connection {
  /** @type {object | undefined} */
  #session;
  #deliver;
  /** @type {Set<string>} */
  #enabled = new Set();
  #isWaiting = false;
  #wantsNoticeOfEnd = false;
  /** @type {InstanceType<typeof import('./workers').Workers> | undefined} */
  #workers;
  /** @type {InstanceType<typeof import('./network').NetworkLog> | undefined} */
  #network;
  /** @type {InstanceType<typeof import('./targets').Targets> | undefined} */
  #targets;
  /** The requests that the inspected thread's stdlib is answering. @type {Set<unknown>} */
  #askedThread = new Set();

  /**
   * @param {(message: string) => void} deliver
   * @param {Target} [target]  By default this thread, which answers before send() returns.
   */
  constructor(deliver, target) {
    this.#deliver = deliver;
    this.target = target;
    const receive = (/** @type {string} */ text) =>
      NODE_EVENT.test(text) ? this.#filter(parse(text)) : deliver(this.#unwrapped(text));
    this.#session = target ? native.connectTo(target.threadId, target.isDebugger, receive) : native.connect(receive);
    connections.add(this);
  }

  /** @param {string} domain */
  hasEnabled(domain) {
    return this.#enabled.has(domain);
  }

  /** @param {string} text */
  send(text) {
    const { id, method, params, sessionId } = parseRequest(text) ?? {};
    if (this.#targets?.forward(sessionId, { id, method, params })) return;
    if (THREAD_METHODS.test(`${method}`)) return this.#askThread(id, `${method}`, params ?? {});
    const [domain, name] = typeof method === 'string' ? method.split('.') : [];
    if (method === 'Runtime.runIfWaitingForDebugger') this.#isWaiting = false;
    const methods = this.#domain(domain);
    if (methods !== undefined && Object.hasOwn(methods, name))
      this.#answer(id, () => methods[name](/** @type {Params} */ (params ?? {})));
    else if (this.#session !== undefined) native.send(this.#session, text);
    if (name === 'enable' && (methods !== undefined || domain === 'Runtime')) this.#enabled.add(domain);
    if (name === 'disable') this.#enabled.delete(domain);
  }

  /** @type {(method: string, params?: object) => void} */
  notify(method, params = {}) {
    this.#deliver(stringify({ method, params }));
  }

  close() {
    connections.delete(this);
    this.#workers?.methods.disable({});
    this.#targets?.close();
    if (this.#session !== undefined) native.close(this.#session);
    this.#session = undefined;
  }

  /** @type {(name: string) => Domain | undefined} */
  #domain(name) {
    switch (name) {
      case 'NodeRuntime':
        return {
          enable: () => void (this.#isWaiting && this.notify('NodeRuntime.waitingForDebugger')),
          disable() {},
          notifyWhenWaitingForDisconnect: ({ enabled }) => {
            this.#wantsNoticeOfEnd = parameter(enabled, 'boolean');
            if (enabled && this.#session !== undefined) native.holdEnd(this.#session);
          },
        };
      case 'NodeWorker':
        this.#workers ??= new (require('internal/inspector/workers').Workers)(this);
        return this.#workers.methods;
      case 'Network':
        this.#network ??= new (require('internal/inspector/network').NetworkLog)();
        return this.#network.methods;
      case 'DOMStorage':
        return { enable() {}, disable() {} };
      case 'Target':
        if (!(this.target?.hasTargets ?? require('internal/options').getOption('--experimental-worker-inspection')))
          return undefined;
        this.#targets ??= new (require('internal/inspector/targets').Targets)(this, this.#deliver);
        return this.#targets.methods;
      default:
        return undefined;
    }
  }

  /** @type {(id: unknown, run: () => object | void) => void} */
  #answer(id, run) {
    let result;
    try {
      result = run();
    } catch (error) {
      this.#deliver(stringify({ id, error: describeRefusal(error) }));
      return;
    }
    // By way of the thread, so that the answer follows those of earlier requests.
    if (result === undefined && this.#session !== undefined) {
      native.send(this.#session, stringify({ id, method: NO_OPERATION, params: { objectGroup: 'evpack' } }));
    } else {
      this.#deliver(stringify({ id, result: result ?? {} }));
    }
  }

  /** @type {(id: unknown, method: string, params: unknown) => void} */
  #askThread(id, method, params) {
    if (this.#session === undefined) return;
    const expression = `process.getBuiltinModule('inspector').url[Symbol.for('evpack.answer')](${stringify(stringify({ method, params }))})`;
    this.#askedThread.add(id);
    native.send(
      this.#session,
      stringify({ id, method: 'Runtime.evaluate', params: { expression, silent: true, returnByValue: true } }),
    );
  }

  /** @type {(text: string) => string} The answer that an evaluation has brought, or else the message as it is. */
  #unwrapped(text) {
    if (this.#askedThread.size === 0) return text;
    const { id, result, error } = parse(text);
    return this.#askedThread.delete(id) ? stringify({ id, error, ...result?.result.value }) : text;
  }

  /** Every session is given these events, whatever it has enabled. @param {{ method: string, params: NetworkParams }} event */
  #filter({ method, params }) {
    if (method === 'NodeRuntime.waitingForDisconnect') {
      if (this.#wantsNoticeOfEnd) this.notify(method);
      else if (this.#enabled.has('Runtime'))
        this.notify('Runtime.executionContextDestroyed', { executionContextId: 1 });
      return;
    }
    if (method === 'NodeRuntime.waitingForDebugger') this.#isWaiting = true;
    const domain = method.slice(0, method.indexOf('.'));
    if (!this.#enabled.has(domain)) return;
    if (domain !== 'Network' || this.#network?.record(method, params)) this.notify(method, params);
  }
}

module.exports = { Connection, answerHere, isEnabledHere, parameter, refusal };
