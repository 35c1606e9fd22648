'use strict';
// net.BlockList. Addresses are compared as 128-bit numbers, with IPv4 mapped into IPv6.

const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('internal/errors');
const { isIP } = require('internal/net/ip');
const { SocketAddress } = require('internal/net/socket_address');
const { validateArray, validateInt32, validateString } = require('internal/validators');

const { toNumber } = binding('ip');

/** @typedef {{ text: string, first: bigint, last: bigint }} Span */

/** @type {(value: any, name: string, family: string) => any} */
function toAddress(value, name, family) {
  if (SocketAddress.isSocketAddress(value)) return value;
  validateString(value, name);
  validateString(family, 'family');
  return new SocketAddress({ address: value, family });
}

/** @type {(address: any) => string} */
const describe = ({ family, address }) => `${family === 'ipv4' ? 'IPv4' : 'IPv6'} ${address}`;

/** @type {(start: any, end: any, family: string) => Span} */
function toRange(start, end, family) {
  const from = toAddress(start, 'start', family);
  const to = toAddress(end, 'end', family);
  const [first, last] = [toNumber(from.address), toNumber(to.address)];
  if (first > last) throw ERR_INVALID_ARG_VALUE('start', from, 'must come before end');
  return { text: `Range: ${describe(from)}-${to.address}`, first, last };
}

/** @type {(network: any, prefix: number, family: string) => Span} */
function toSubnet(network, prefix, family) {
  const base = toAddress(network, 'network', family);
  const width = base.family === 'ipv4' ? 32 : 128;
  validateInt32(prefix, 'prefix', 0, width);
  const hostBits = (1n << BigInt(width - prefix)) - 1n;
  const number = toNumber(base.address);
  return { text: `Subnet: ${describe(base)}/${prefix}`, first: number & ~hostBits, last: number | hostBits };
}

/** @type {(cidr: string) => Span} */
function parseCIDR(cidr) {
  validateString(cidr, 'cidr');
  const slash = cidr.lastIndexOf('/');
  if (slash < 0) throw ERR_INVALID_ARG_VALUE('cidr', cidr, 'must contain a prefix length (e.g. "10.0.0.0/8")');
  const [network, prefix] = [cidr.slice(0, slash), cidr.slice(slash + 1)];
  if (!/^\d+$/.test(prefix)) throw ERR_INVALID_ARG_VALUE('cidr', cidr, 'prefix length must be a valid integer');
  return toSubnet(network, Number(prefix), network.includes(':') ? 'ipv6' : 'ipv4');
}

/** @type {(spans: Span[], removed: Span) => Span[]} */
const without = (spans, { first, last }) => spans.filter((span) => span.first !== first || span.last !== last);

class BlockList {
  /** @type {Map<bigint, string>} */
  #addresses = new Map();
  /** @type {Span[]} */
  #subnets = [];
  /** @type {Span[]} */
  #ranges = [];

  static PRIVATE_RANGES = Object.freeze([
    '10.0.0.0/8',
    '172.16.0.0/12',
    '192.168.0.0/16',
    '127.0.0.0/8',
    '::1/128',
    '169.254.0.0/16',
    'fe80::/10',
    'fc00::/7',
  ]);

  /** @type {(value: any) => boolean} */
  static isBlockList(value) {
    return typeof value === 'object' && value !== null && #addresses in value;
  }

  /** @type {(address: any, family?: string) => void} */
  addAddress(address, family = 'ipv4') {
    const parsed = toAddress(address, 'address', family);
    this.#addresses.set(toNumber(parsed.address), `Address: ${describe(parsed)}`);
  }

  /** @type {(addresses: any[], family?: string) => void} */
  addAddresses(addresses, family = 'ipv4') {
    validateArray(addresses, 'addresses');
    for (const parsed of addresses.map((address) => toAddress(address, 'address', family))) this.addAddress(parsed);
  }

  /** @type {(start: any, end: any, family?: string) => void} */
  addRange(start, end, family = 'ipv4') {
    this.#ranges.push(toRange(start, end, family));
  }

  /** @type {(network: any, prefix: number, family?: string) => void} */
  addSubnet(network, prefix, family = 'ipv4') {
    this.#subnets.push(toSubnet(network, prefix, family));
  }

  /** @type {(cidr: string) => void} */
  addCIDR(cidr) {
    this.#subnets.push(parseCIDR(cidr));
  }

  /** @type {(cidrs: string[]) => void} */
  addCIDRs(cidrs) {
    validateArray(cidrs, 'cidrs');
    this.#subnets = this.#subnets.concat(cidrs.map(parseCIDR));
  }

  /** @type {(address: any, family?: string) => void} */
  removeAddress(address, family = 'ipv4') {
    this.#addresses.delete(toNumber(toAddress(address, 'address', family).address));
  }

  /** @type {(start: any, end: any, family?: string) => void} */
  removeRange(start, end, family = 'ipv4') {
    this.#ranges = without(this.#ranges, toRange(start, end, family));
  }

  /** @type {(network: any, prefix: number, family?: string) => void} */
  removeSubnet(network, prefix, family = 'ipv4') {
    this.#subnets = without(this.#subnets, toSubnet(network, prefix, family));
  }

  /** @type {(cidr: string) => void} */
  removeCIDR(cidr) {
    this.#subnets = without(this.#subnets, parseCIDR(cidr));
  }

  /** @type {(address: any, family?: string) => boolean} */
  check(address, family = 'ipv4') {
    if (SocketAddress.isSocketAddress(address)) return this.check(address.address, address.family);
    validateString(address, 'address');
    validateString(family, 'family');
    if (`ipv${isIP(address)}` !== family.toLowerCase()) return false;
    const number = toNumber(address);
    /** @type {(span: Span) => boolean} */
    const covers = ({ first, last }) => first <= number && number <= last;
    return this.#addresses.has(number) || this.#subnets.some(covers) || this.#ranges.some(covers);
  }

  clear() {
    this.#addresses.clear();
    this.#subnets = [];
    this.#ranges = [];
  }

  /** @returns {string[]} */
  get rules() {
    const spans = [...this.#ranges, ...this.#subnets].map(({ text }) => text);
    return [...spans, ...this.#addresses.values()].reverse();
  }

  /** @returns {number} */
  get size() {
    return this.#addresses.size + this.#subnets.length + this.#ranges.length;
  }

  /** @returns {string[]} */
  toJSON() {
    return this.rules;
  }

  /** @param {string | string[]} data  Lines that are no rule are skipped. */
  fromJSON(data) {
    const rules = typeof data === 'string' ? JSON.parse(data) : data;
    if (!Array.isArray(rules) || rules.some((rule) => typeof rule !== 'string')) {
      throw ERR_INVALID_ARG_TYPE('data', ['string', 'string[]'], data);
    }
    for (const rule of rules) {
      const [, kind, family, address, extent] =
        /^(\w+): (IPv[46]) ([\da-f.:]+)(?:[-/]([\da-f.:]+))?$/i.exec(rule) ?? [];
      if (kind === 'Address') this.addAddress(address, family);
      else if (kind === 'Range' && extent) this.addRange(address, extent, family);
      else if (kind === 'Subnet' && extent) this.addSubnet(address, Number(extent), family);
    }
  }

  /** @type {(depth: number, options: object, inspect: Function) => any} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? this : `BlockList ${inspect({ rules: this.rules }, options)}`;
  }

  [Symbol.for('evpack.clone')]() {
    return { module: 'internal/net/block_list', data: this.rules.reverse() };
  }
}

/** @type {(rules: string[]) => BlockList} */
function fromClone(rules) {
  const list = new BlockList();
  list.fromJSON(rules);
  return list;
}

module.exports = { BlockList, fromClone };
