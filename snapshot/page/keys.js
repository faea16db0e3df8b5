// The numbers by which Go names elements.

import { rowWasReused, shownControls } from './reuse.js';

/** @param {number} key */
export const elementOf = key => elements.get(key)?.deref();

/** Tells this document from every other, so that a key is never taken for one of another document. */
export const documentToken = crypto.getRandomValues(new Uint32Array(3)).join('-');

/** @type {WeakMap<Element, number>} */
export const keys = new WeakMap();

/** @type {Map<number, WeakRef<Element>>} */
const elements = new Map();

let lastKey = 0;

let sweepAt = 10000;

/** Ends an element's key, and so its ref, for good. @param {Element} element */
export function retireKey(element) {
  keys.delete(element);
  shownControls.delete(element);
}

/** Gives an element's key to the one that replaced it in a redraw. @param {Element} old @param {Element} successor */
export function moveKey(old, successor) {
  const key = /** @type {number} */ (keys.get(old));
  retireKey(old);
  keys.set(successor, key);
  elements.set(key, new WeakRef(successor));
}

/** An element's key, unless that stood for a record which the element no longer shows. @param {Element} element */
export function liveKey(element) {
  if (rowWasReused(element)) retireKey(element);
  return keys.get(element);
}

/** @param {Element} element */
export function keyOf(element) {
  let key = liveKey(element);
  if (!key) {
    if (elements.size > sweepAt) {
      for (const [old, held] of elements) if (!held.deref()) elements.delete(old);
      sweepAt = elements.size * 2 + 10000;
    }
    keys.set(element, (key = ++lastKey));
    elements.set(key, new WeakRef(element));
  }
  return key;
}

/** @param {Element} element */
export const pinOf = element => ({ key: keyOf(element), document: documentToken });
