// Finds a control's popup, whatever its markup, by what has appeared since the control was used.

import { containsFlat, eachFlatChild, lineageOf, unrenderedTags } from './dom.js';

/** The elements that a person could see, by scrolling if need be. */
export function shownElements() {
  /** @type {Set<Element>} */
  const shown = new Set();
  /** @param {Node} node */
  const add = node => {
    if (!(node instanceof Element) || unrenderedTags.has(node.localName)) return;
    const { width, height, right, bottom } = node.getBoundingClientRect();
    const hasArea = width > 1 && height > 1;
    if (node.checkVisibility({ opacityProperty: true })) {
      if (!hasArea && node !== document.body && getComputedStyle(node).overflow !== 'visible') return;
      const parked = right + scrollX < -500 || (bottom + scrollY < -500 && /absolute|fixed/.test(getComputedStyle(node).position));
      if (parked) return;
      if (hasArea && node.checkVisibility({ visibilityProperty: true })) shown.add(node);
    } else if (getComputedStyle(node).display !== 'contents') {
      return;
    }
    eachFlatChild(node, add);
  };
  add(document.body ?? document.documentElement);
  return shown;
}

/**
 * An element's outermost absolute or fixed ancestor that does not also hold the control.
 * @param {Element} element @param {Element} control
 */
export function layerOf(element, control) {
  const around = lineageOf(element, Infinity);
  const shared = around.findIndex(outer => outer !== control && containsFlat(outer, control));
  return around.slice(0, shared < 0 ? undefined : shared)
    .findLast(outer => outer !== control && /absolute|fixed/.test(getComputedStyle(outer).position));
}
