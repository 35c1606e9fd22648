'use strict';
// What a value is to the engine, whatever its prototype says. The order is that of Kind in runtime/util/reflect.cc.

const { typedArrayName } = require('internal/buffer/kinds');

const Kind = {
  OTHER: 0,
  PROXY: 1,
  ARRAY: 2,
  ERROR: 3,
  MAP: 4,
  SET: 5,
  DATE: 6,
  REGEXP: 7,
  PROMISE: 8,
  TYPED_ARRAY: 9,
  DATA_VIEW: 10,
  ARRAY_BUFFER: 11,
  SHARED_ARRAY_BUFFER: 12,
  WEAK_MAP: 13,
  WEAK_SET: 14,
  MAP_ITERATOR: 15,
  SET_ITERATOR: 16,
  GENERATOR: 17,
  ARGUMENTS: 18,
  MODULE_NAMESPACE: 19,
  EXTERNAL: 20,
  // Boxed primitives come last.
  NUMBER: 21,
  STRING: 22,
  BOOLEAN: 23,
  BIGINT: 24,
  SYMBOL: 25,
};

/** @type {(value: unknown) => number} */
const kindOf = binding('util').kindOf;

/** Literal-like data: the usual prototype, and only enumerable data properties under strings or indices. */
const Plain = { NO: 0, OBJECT: 1, ARRAY: 2 };

/** @type {(value: unknown) => number} */
const plainness = binding('plain_values').plainness;

const TypedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);

const BOXES = [Number, String, Boolean, BigInt, Symbol];

/** @type {(kind: number) => Function} */
const boxClassOf = (kind) => BOXES[kind - Kind.NUMBER];

/** @type {(value: unknown, kind: number) => any} */
const unbox = (value, kind) => boxClassOf(kind).prototype.valueOf.call(value);

/**
 * The module that defines each of these classes puts its own test here. Until it has loaded, there is no instance.
 * @type {Record<'isKeyObject' | 'isCryptoKey', (value: unknown) => boolean>}
 */
const brands = { isKeyObject: () => false, isCryptoKey: () => false };

module.exports = { Kind, Plain, TypedArrayPrototype, boxClassOf, brands, kindOf, plainness, typedArrayName, unbox };
