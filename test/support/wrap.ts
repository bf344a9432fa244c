/**
 * Replaces a method with `around(self, proceed, ...args)`, where `proceed` is the method as it was, and returns the
 * way back. A spy would do, but keeps each of millions of calls.
 */
export function wrap({ name: className, prototype }, name, around) {
  const original = prototype[name];
  if (typeof original !== 'function') throw new Error(`${className} has no method "${name}" to wrap.`);
  prototype[name] = function (...args) {
    return around(this, original.bind(this), ...args);
  };
  return () => {
    prototype[name] = original;
  };
}
