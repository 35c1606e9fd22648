'use strict';
// Deep equality: loose, strict, and partial (all that is expected is in the actual value).

const { Kind, Plain, kindOf, plainness, typedArrayName, unbox } = require('internal/util/kinds');

const native = binding('util');
const { propertyIsEnumerable, toString: tagOf } = Object.prototype;

/** Cycles are looked for only below this depth, which spares flat data the bookkeeping. */
const DEPTH_OF_CYCLE_CHECKS = 4;

/** @param {unknown} value */
const isObject = (value) => typeof value === 'object' && value !== null;

/** @param {unknown} value  A proxy counts as what it behaves like. */
function comparedKindOf(value) {
  if (Array.isArray(value)) return Kind.ARRAY;
  const kind = kindOf(value);
  // Iterators, arguments and module namespaces have only their tags and properties to compare.
  if (kind >= Kind.MAP_ITERATOR && kind <= Kind.MODULE_NAMESPACE) return Kind.OTHER;
  if (kind !== Kind.OTHER && kind !== Kind.PROXY) return kind;
  return value instanceof Error ? Kind.ERROR : Kind.OTHER;
}

/** @type {(a: object, b: object) => boolean} Only properties can be compared of a proxy and an object whose state is hidden. */
const standsFor = (a, b) =>
  kindOf(a) === Kind.PROXY && [Kind.PROMISE, Kind.WEAK_MAP, Kind.WEAK_SET].includes(kindOf(b));

/** @typedef {Uint8Array | Float64Array} Numbers  Or any other typed array. */

/** @param {Binary} value */
const bytesOf = (value) =>
  ArrayBuffer.isView(value) ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : new Uint8Array(value);

/** @type {(collection: object, kind: number) => number} Whatever its prototype. */
const sizeOf = (collection, kind) => Reflect.get((kind === Kind.MAP ? Map : Set).prototype, 'size', collection);

/** @param {string} key */
const isIndex = (key) => `${+key >>> 0}` === key;

/** @type {(array: unknown[]) => unknown[]} */
const withoutHoles = (array) => Object.keys(array).flatMap((key) => (isIndex(key) ? [array[Number(key)]] : []));

class Comparison {
  #depth = 0;
  /** The objects being compared on each side, with their depths. @type {Array<Map<object, number>> | undefined} */
  #open;

  /**
   * @param {'loose' | 'strict' | 'partial'} mode
   * @param {boolean} [skipPrototype]
   */
  constructor(mode, skipPrototype = false) {
    this.loose = mode === 'loose';
    this.partial = mode === 'partial';
    this.checksClass = mode === 'strict' && !skipPrototype;
  }

  /** @type {(a: unknown, b: unknown) => boolean} */
  equal(a, b) {
    if (Object.is(a, b)) return true;
    // biome-ignore lint/suspicious/noDoubleEquals: that is what loose means.
    if (!isObject(a) || !isObject(b)) return this.loose && !isObject(a) && !isObject(b) && a == b;
    const plain = plainness(a);
    if (plain !== Plain.NO && plain === plainness(b)) {
      if (plain === Plain.OBJECT) return this.#descend(a, b, Kind.OTHER, true);
      return this.#sizeFits(Object(a).length, Object(b).length) && this.#descend(a, b, Kind.ARRAY, true);
    }
    if (this.checksClass && !sameClass(a, b)) return false;
    const kind = comparedKindOf(a);
    if (!(kind === comparedKindOf(b) || standsFor(a, b)) || tagOf.call(a) !== tagOf.call(b)) return false;
    return this.#sameState(a, b, kind) && this.#descend(a, b, kind, false);
  }

  /** @type {(a: number, b: number) => boolean} */
  #sizeFits(a, b) {
    return this.partial ? a >= b : a === b;
  }

  /** @type {(a: any, b: any, kind: number) => boolean} Compares what cannot lead to other objects. */
  #sameState(a, b, kind) {
    switch (kind) {
      case Kind.OTHER:
        return a[Symbol.toStringTag] === undefined || sameHiddenState(a, b, this);
      case Kind.ARRAY:
        return this.#sizeFits(a.length, b.length);
      case Kind.MAP:
      case Kind.SET:
        return this.#sizeFits(sizeOf(a, kind), sizeOf(b, kind));
      case Kind.DATE:
        return Object.is(Date.prototype.getTime.call(a), Date.prototype.getTime.call(b));
      case Kind.REGEXP:
        return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
      case Kind.TYPED_ARRAY:
        return typedArrayName(a) === typedArrayName(b) && this.#sameNumbers(a, b);
      case Kind.DATA_VIEW:
      case Kind.ARRAY_BUFFER:
      case Kind.SHARED_ARRAY_BUFFER:
        return this.#sameNumbers(bytesOf(a), bytesOf(b));
      case Kind.PROMISE:
      case Kind.WEAK_MAP:
      case Kind.WEAK_SET:
        return false;
      default:
        return kind < Kind.NUMBER || Object.is(unbox(a, kind), unbox(b, kind));
    }
  }

  /** @type {(a: Numbers, b: Numbers) => boolean} */
  #sameNumbers(a, b) {
    if (this.partial) return this.#isSubsequence(a, b);
    if (a.length !== b.length) return false;
    if (this.loose && typedArrayName(a)?.startsWith('Float'))
      return a.every((/** @type {number} */ number, /** @type {number} */ i) => number === b[i]);
    return a.length === 0 || require('buffer').Buffer.compare(bytesOf(a), bytesOf(b)) === 0;
  }

  /** @type {(a: any, b: any, kind: number, arePlain: boolean) => boolean} */
  #descend(a, b, kind, arePlain) {
    const isWatched = this.#depth >= DEPTH_OF_CYCLE_CHECKS;
    if (isWatched) {
      this.#open ??= [new Map(), new Map()];
      const [openA, openB] = this.#open;
      if (openA.has(a) || openB.has(b)) return openA.get(a) === openB.get(b);
      openA.set(a, this.#depth);
      openB.set(b, this.#depth);
    }
    this.#depth++;
    const result =
      (arePlain
        ? kind === Kind.ARRAY || this.#sameValues(a, b, Object.keys(a), Object.keys(b))
        : this.#sameProperties(a, b, kind)) && this.#sameContents(a, b, kind);
    this.#depth--;
    if (isWatched) {
      this.#open?.[0].delete(a);
      this.#open?.[1].delete(b);
    }
    return result;
  }

  /** @type {(value: object, kind: number) => Array<string | symbol>} */
  #keysOf(value, kind) {
    if (kind === Kind.ARRAY || kind === Kind.TYPED_ARRAY) {
      const keys =
        kindOf(value) === Kind.PROXY
          ? Object.keys(value).filter((key) => !isIndex(key))
          : native.namedKeys(value, false);
      return this.loose ? keys.filter((/** @type {unknown} */ key) => typeof key === 'string') : keys;
    }
    const keys = Object.keys(value);
    if (this.loose) return keys;
    const symbols = Object.getOwnPropertySymbols(value);
    return symbols.length === 0 ? keys : [...keys, ...symbols.filter((key) => propertyIsEnumerable.call(value, key))];
  }

  /** @type {(a: any, b: any, kind: number) => boolean} */
  #sameProperties(a, b, kind) {
    return this.#sameValues(a, b, this.#keysOf(a, kind), this.#keysOf(b, kind));
  }

  /** @type {(a: Record<PropertyKey, unknown>, b: Record<PropertyKey, unknown>, actualKeys: PropertyKey[], keys: PropertyKey[]) => boolean} */
  #sameValues(a, b, actualKeys, keys) {
    if (!this.#sizeFits(actualKeys.length, keys.length)) return false;
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      if ((actualKeys[i] !== key && !propertyIsEnumerable.call(a, key)) || !this.equal(a[key], b[key])) return false;
    }
    return true;
  }

  /** @type {(a: any, b: any, kind: number) => boolean} */
  #sameContents(a, b, kind) {
    if (kind === Kind.ARRAY) return this.partial ? this.#isSubsequence(a, b) : this.#sameElements(a, b);
    if (kind === Kind.MAP || kind === Kind.SET) return this.#sameMembers(a, b, kind === Kind.MAP);
    if (kind !== Kind.ERROR) return true;
    /** @param {string} key */
    const isUnasked = (key) => this.partial && (b[key] === undefined || (key === 'message' && b[key] === ''));
    const hasCause = Object.hasOwn(b, 'cause');
    return (
      (hasCause === Object.hasOwn(a, 'cause') || (this.partial && !hasCause)) &&
      ['message', 'name', 'cause', 'errors'].every((key) => isUnasked(key) || this.equal(a[key], b[key]))
    );
  }

  /** @type {(a: unknown[], b: unknown[]) => boolean} */
  #sameElements(a, b) {
    for (let i = 0; i < a.length; i++) {
      if ((a[i] === undefined || b[i] === undefined) && !(Object.hasOwn(a, i) && Object.hasOwn(b, i))) {
        // A sparse array may be vast, so go by its keys.
        return this.#sameProperties(a, b, Kind.OTHER);
      }
      if (!this.equal(a[i], b[i])) return false;
    }
    return true;
  }

  /** @type {(a: ArrayLike<unknown>, b: ArrayLike<unknown>) => boolean} Holes are passed over. */
  #isSubsequence(a, b) {
    const [items, wanted] = Array.isArray(a) ? [withoutHoles(a), withoutHoles(/** @type {unknown[]} */ (b))] : [a, b];
    let found = 0;
    for (let i = 0; i < items.length && found < wanted.length; i++) if (this.equal(items[i], wanted[found])) found++;
    return found === wanted.length;
  }

  /** @type {(a: unknown, b: unknown, isMap: boolean) => boolean} Members that are not the very same are paired up by search. */
  #sameMembers(a, b, isMap) {
    const { entries, has } = (isMap ? Map : Set).prototype;
    const paired = new Set();
    const wanted = [];
    for (const entry of entries.call(b)) {
      const [key, value] = entry;
      if (has.call(a, key) && (!isMap || this.equal(Map.prototype.get.call(a, key), value))) paired.add(key);
      else if (isObject(key) || this.loose) wanted.push(entry);
      else return false;
    }
    if (wanted.length === 0) return true;
    // Reversed, so that members in the same order are found and removed at the end.
    const spare = [...entries.call(a)].filter(([key]) => !paired.has(key)).reverse();
    return wanted.every(([key, value]) => {
      const index = spare.findLastIndex(
        (entry) => this.equal(entry[0], key) && (!isMap || this.equal(entry[1], value)),
      );
      if (index >= 0) spare.splice(index, 1);
      return index >= 0;
    });
  }
}

/** @type {(a: object, b: object) => boolean} */
function sameClass(a, b) {
  if (Object.getPrototypeOf(a) === Object.getPrototypeOf(b)) return true;
  return a.constructor !== undefined && a.constructor === b.constructor && !Object.hasOwn(a, 'constructor');
}

/** @type {(a: any, b: any, comparison: Comparison) => boolean} For the runtime's classes with private state. */
function sameHiddenState(a, b, comparison) {
  const { isCryptoKey, isKeyObject } = require('util/types');
  if (a[Symbol.toStringTag] === 'URL') return a.href === b.href;
  if (a[Symbol.toStringTag] === 'Blob') return a.size === b.size && a.type === b.type;
  if (isKeyObject(a)) return isKeyObject(b) && require('internal/crypto/key_object').areSameKeys(a, b);
  if (!isCryptoKey(a)) return true;
  const { keyObjectOf } = require('internal/crypto/subtle/crypto_key');
  const sameUse = ['extractable', 'algorithm', 'usages'].every((key) => comparison.equal(a[key], b[key]));
  return isCryptoKey(b) && sameUse && require('internal/crypto/key_object').areSameKeys(keyObjectOf(a), keyObjectOf(b));
}

module.exports = {
  /** @type {(a: unknown, b: unknown) => boolean} */
  isLooselyEqual: (a, b) => new Comparison('loose').equal(a, b),
  /** @type {(a: unknown, b: unknown) => boolean} */
  isPartiallyEqual: (a, b) => new Comparison('partial').equal(a, b),
  /** @type {(a: unknown, b: unknown, skipPrototype?: boolean) => boolean} */
  isStrictlyEqual: (a, b, skipPrototype) => new Comparison('strict', skipPrototype).equal(a, b),
};
