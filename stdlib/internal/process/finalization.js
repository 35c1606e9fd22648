'use strict';
// process.finalization: callbacks at exit for objects that are still alive.

const { warnExperimental } = require('internal/util/experimental');
const { validateFunction, validateObject } = require('internal/validators');

/** @type {Set<{ target: WeakRef<object>, stop: () => void }>} */
const registrations = new Set();
const collected = new FinalizationRegistry((/** @type {() => void} */ stop) => stop());

/** @type {(name: string, event: string) => (target: object, callback: (target: object, event: string) => void) => void} */
const registerFor = (name, event) => (target, callback) => {
  warnExperimental(`process.finalization.${name}`);
  validateObject(target, 'obj', { function: true });
  validateFunction(callback, 'fn');
  collected.register(target, listen(event, new WeakRef(target), callback));
};

/**
 * Apart from its caller, so that no closure holds the object itself.
 * @type {(event: string, target: WeakRef<object>, callback: Function) => () => void}
 */
function listen(event, target, callback) {
  const listener = () => {
    stop();
    if (target.deref() !== undefined) callback(target.deref(), event);
  };
  const stop = () => {
    registrations.delete(registration);
    process.off(event, listener);
  };
  const registration = { target, stop };
  registrations.add(registration);
  process.on(event, listener);
  return stop;
}

/** @param {object} object */
function unregister(object) {
  warnExperimental('process.finalization.unregister');
  for (const { target, stop } of registrations) {
    if (target.deref() === object) stop();
  }
}

exports.finalization = {
  register: registerFor('register', 'exit'),
  registerBeforeExit: registerFor('registerBeforeExit', 'beforeExit'),
  unregister,
};
