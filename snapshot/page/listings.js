// Tells a task, which knows only the names of the fields that it wants, how extract can read them from the page's main list.

import { exposeActions } from './calls.js';
import { lineageOf, looseText } from './dom.js';
import { keyOf } from './keys.js';
import { pageModel } from './model.js';
import { seenText } from './reading.js';
import { listsIn } from './recordlists.js';
import { squeeze } from './text.js';

/** @typedef {{path: string, selector: string, marks: string, text: string, names: boolean}} Part See inpage.RecordPart. */

const maxSampledRecords = 5;

/** @param {Element} element */
const marksOf = element => ['class', 'itemprop'].map(name => element.getAttribute(name) ?? '').join(' ')
  .replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]+/g, ' ');

/** @param {Element} record */
function partsOfRecord(record) {
  /** @type {Part[]} */
  const parts = [];
  const title = record.querySelector('h1, h2, h3, h4, h5') ?? [...record.querySelectorAll('a')].find(link => /\p{L}/u.test(seenText(link)));
  /** @param {Element} element @param {string} path @param {string} selector */
  const visit = (element, path, selector) => {
    const moment = element.getAttribute('datetime');
    const isLeaf = moment !== null || element === title || element.localName === 'a' || !element.children.length;
    const text = moment ?? (isLeaf ? squeeze(seenText(element)) : looseText(element));
    // A wrapper's classes describe its only child too.
    const marked = lineageOf(element, 2).filter(outer => outer === element || (outer !== record && outer.childElementCount === 1));
    if (text && element !== record) {
      const marks = marked.map(marksOf).join(' ');
      parts.push({ path, selector: selector + (moment ? '@datetime' : ''), marks, text, names: element === title });
    }
    const children = isLeaf ? [] : [...element.children].filter(child => child.checkVisibility() && !child.matches('button, svg, select'));
    for (const [kind, alike] of Map.groupBy(children, child => `${child.localName}.${child.classList[0] ?? ''}`)) {
      const [{ localName, classList: [mark] }] = alike;
      const own = CSS.escape(localName) + (mark ? `.${CSS.escape(mark)}` : ':not([class])');
      alike.forEach((child, index) => visit(child, `${path}/${kind}:${index}`, `${selector} > :nth-child(${index + 1} of ${own})`));
    }
  };
  visit(record, '', ':scope');
  return parts;
}

exposeActions({
  listing() {
    const { root, controls } = pageModel();
    const records = (listsIn(root)[0] ?? []).flatMap(({ facts }) => facts.outer ?? []);
    const parts = records.slice(0, maxSampledRecords).filter(record => !record.matches('tr, [role=row]')).flatMap(partsOfRecord);
    const last = records.at(-1);
    const after = controls.flatMap(({ facts }) => facts.element ?? [])
      .filter(control => last?.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING)
      .filter(control => !control.closest('th, body > footer, [role=contentinfo], aside, [role=complementary]'));
    return { parts: [...Map.groupBy(parts, part => part.path).values()].map(([first]) => first), after: after.map(keyOf) };
  },
});
