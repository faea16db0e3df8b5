// What is worked out once in a pass: one call's reading of a document that does not change meanwhile.

let pass = 0;

/** Call before each pass over a document that may have changed. */
export const beginPass = () => void pass++;

/**
 * Gives a function that makes its value once in each pass.
 * @template T @param {() => T} make @returns {() => T}
 */
export function oncePerPass(make) {
  /** @type {{pass: number, value: T} | undefined} */
  let made;
  return () => (made?.pass === pass ? made : (made = { pass, value: make() })).value;
}
