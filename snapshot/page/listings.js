// Finds the lists of records on a page, and takes each record apart, for a task that was told only the names of its fields.

import { exposeActions } from './calls.js';
import { isVisible, lineageOf, looseText } from './dom.js';
import { pageModel } from './model.js';
import { seenText } from './reading.js';
import { listsIn } from './recordlists.js';
import { tableSelector } from './records.js';
import { addressOf, marksOf } from './situation.js';
import { squeeze } from './text.js';

/** @typedef {{column: string, label: string, text: string, address: string}} Piece */

/** Whether a row of a table is a record, and no header, note or total. @param {Element} row */
const isDataRow = row => row.querySelector('td, [role=cell], [role=gridcell]') && !row.querySelector('td[colspan]:only-child') &&
  !/^((grand|sub) ?)?(totals?|sum):?$/i.test(squeeze(row.children[0]?.textContent));

/** @param {Element} row @returns {Piece[]} */
function cellsOfRow(row) {
  const table = row.closest(tableSelector);
  const head = table?.querySelector('tr:has(th):not(:has(td:not(:first-child))), [role=row]:has([role=columnheader])');
  const headers = [...head?.children ?? []];
  return [...row.children].map((cell, index) => {
    const link = [...cell.querySelectorAll('a[href]')].find(isVisible);
    // A cell often has its record's actions on a line below its text.
    const [text = ''] = seenText(cell).split('\n').map(squeeze).filter(Boolean);
    const header = headers[index] ? seenText(headers[index]).split('\n').map(squeeze).find(Boolean) : '';
    return { column: String(index), label: header || marksOf(cell), text, address: link ? addressOf(link) : '' };
  });
}

/** @param {Element} record @returns {Piece[]} */
function piecesOfRecord(record) {
  /** @type {Map<string, Piece>} */
  const pieces = new Map();
  /** @param {Element} element @param {string} path */
  const visit = (element, path) => {
    const isLeaf = element.matches('a, time, h1, h2, h3, h4, h5') || element.hasAttribute('datetime') || !element.children.length;
    const text = element.getAttribute('datetime') ?? (isLeaf ? squeeze(seenText(element)) : looseText(element));
    const link = element.closest('a') ?? element.querySelector('a');
    const near = lineageOf(element, 2).filter(outer => outer !== record && record.contains(outer));
    const label = [...near.map(marksOf), element.getAttribute('itemprop'), /^h\d$/.test(element.localName) && 'title',
      element.hasAttribute('datetime') && 'date'].filter(Boolean).join(' ');
    if (text && !pieces.has(path)) pieces.set(path, { column: path, label, text, address: isLeaf && link ? addressOf(link) : '' });
    const children = isLeaf ? [] : [...element.children].filter(child => child.checkVisibility() && !child.matches('button, svg, select'));
    const kindOf = (/** @type {Element} */ child) => `${child.localName}.${child.classList[0] ?? ''}`;
    for (const [kind, alike] of Map.groupBy(children, kindOf)) alike.forEach((child, index) => visit(child, `${path}/${kind}:${index}`));
  };
  visit(record, '');
  return [...pieces.values()];
}

exposeActions({
  /** The few lists that hold most of the page's own text, the fullest first. */
  listings() {
    const isRow = (/** @type {Element} */ record) => record.matches('tr, [role=row]');
    const lists = listsIn(pageModel().root)
      .map(records => records.flatMap(({ facts }) => facts.outer ?? []).filter(record => !isRow(record) || isDataRow(record)));
    return lists.filter(records => records.length).slice(0, 4)
      .map(records => records.map(record => (isRow(record) ? cellsOfRow(record) : piecesOfRecord(record))));
  },
});
