// Finds words in an element, across its tags.

import { eachFlatChild, hasSpaceAround } from './dom.js';

/**
 * Where words occur in a text, as start and end: in their own case and as whole words if they do so anywhere.
 * @param {string} text @param {string} words
 */
export function findOccurrences(text, words) {
  const pattern = words.trim().replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replace(/\s+/g, '\\s+');
  const whole = `(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`;
  for (const [source, flags] of [[whole, 'gu'], [whole, 'giu'], [pattern, 'gu'], [pattern, 'giu']]) {
    const found = [...text.matchAll(new RegExp(source, flags))];
    if (found.length) return found.map(match => [match.index, match.index + match[0].length]);
  }
  return [];
}

/** The places where an element shows some words, which may run through several tags. @param {Element} element @param {string} words */
export function findPassages(element, words) {
  /** @type {{node: Text, start: number}[]} */
  const pieces = [];
  let text = '';
  /** @param {Node} node */
  const add = node => {
    if (node instanceof Text) {
      pieces.push({ node, start: text.length });
      text += node.data;
    } else if (node instanceof Element && getComputedStyle(node).display !== 'none') {
      const gap = node.localName === 'br' || hasSpaceAround(getComputedStyle(node)) ? '\n' : '';
      text += gap;
      eachFlatChild(node, add);
      text += gap;
    }
  };
  add(element);
  return findOccurrences(text, words).slice(0, 1000).map(([start, end]) => {
    const [first, last] = [start, end - 1].map(at => pieces.findLast(piece => piece.start <= at) ?? pieces[0]);
    const range = new Range();
    range.setStart(first.node, start - first.start);
    range.setEnd(last.node, end - last.start);
    return range;
  });
}
