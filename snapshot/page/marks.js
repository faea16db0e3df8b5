// Marks for the styles that change what a text means: a struck-out price, and an exponent or cents.

import { wordSet } from './text.js';

export const struckTags = wordSet('del s strike');

/** A style is slow to ask for, so only what looks like a price is asked. @param {Element} element @param {string | undefined} leaf */
export function isStruck(element, leaf, tag = element.localName) {
  if (struckTags.has(tag)) return Boolean(element.textContent?.trim()) && !element.querySelector('a, div, p');
  return leaf !== undefined && leaf.length < 24 && /\d\d|\d[.,]|\p{Sc}/u.test(leaf) &&
    getComputedStyle(element).textDecorationLine === 'line-through';
}

/** What goes before and after an element's text, if anything. @param {Element} element @param {string | undefined} leaf */
export function marksAround(element, leaf, tag = element.localName) {
  if (leaf && tag === 'sup' && /^[-+−]?\d/.test(leaf)) return ['^', ''];
  return isStruck(element, leaf, tag) ? [' ~~', '~~ '] : undefined;
}
