// Finds the option that some words mean. A whole label wins; a value counts only if no label could be meant.

import { Refusal } from './calls.js';
import { foldText, shorten, squeeze } from './text.js';

/**
 * @typedef {{text: string, open: boolean}} Wanted With open, the label may go on.
 * @typedef {object} Option
 * @property {Element} option
 * @property {string} label
 * @property {string[]} parts What it sets apart, such as a name above a remark.
 * @property {(string | null)[]} values
 */

/** @param {string} text */
const bare = text => foldText(text).replace(/^[^\p{L}\p{N}]+ | [^\p{L}\p{N}]+$/gu, '');

/** A label less its count, its shortcut, or the code that it goes with, as in "Niger (NE)" and "NOK - Norwegian krone". */
const withoutMarks = (/** @type {string} */ label) => bare(label.replace(/(?<=^\p{Lu}[\p{Lu}\d]+) [-–—] .*$/u, '')
  .replace(/ ?[([][+]?[\p{Lu}\d,]{1,6}\+?[)\]]$| ((Ctrl|Strg|Alt|Shift|Cmd|Meta)\+|[⌘⇧⌥⌃])\S+$|(…|\.\.\.)$/u, ''));

/** Whether some words read like a label of the list, as "2" does among "1" and "3", or beside "2 guests". */
const readsLikeLabel = (/** @type {string} */ sought, /** @type {Option[]} */ others) =>
  others.some(({ label }) => bare(label).split(' ').includes(sought) || (/^\d+$/.test(sought) && /^\d+$/.test(label)));

/**
 * The options, all of one label, that fit best. With loose, a better one may be out of sight.
 * @param {Option[]} options @param {Wanted} wanted
 */
export function findMeant(options, { text, open }) {
  const [exact, sought] = [squeeze(text), foldText(text)];
  /** @type {((candidate: Option) => boolean)[]} */
  const tests = [
    ({ label }) => label === exact,
    ({ label, option }) => bare(label) === sought || foldText(option.getAttribute('aria-label') ?? label) === sought,
    ({ parts }) => parts.length > 0 && bare(parts[0]) === sought,
    ({ parts, label }) => parts.some(part => bare(part) === sought) || withoutMarks(label) === sought,
    ({ label }) => open && bare(label).startsWith(sought),
    one => !open && one.values.includes(text) && !readsLikeLabel(sought, options.filter(other => other !== one)),
  ];
  for (const [rank, test] of tests.entries()) {
    const found = options.filter(test);
    if (new Set(found.map(({ label }) => label)).size > 1) {
      throw new Refusal('several options', '', found.slice(0, 20).map(({ label }) => shorten(label, 80)));
    }
    if (found.length) return { found, loose: rank > 2 };
  }
  return undefined;
}
