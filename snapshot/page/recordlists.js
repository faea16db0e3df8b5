// Joins a page's records into lists, and tells which is its main one.

import { lineageOf } from './dom.js';
import { closestNode, flagBlocking, flagRecord, isField, leavesOf, nodesIn, wordsOf } from './nodes.js';
import { areMadeAlike, hasParts, recordRoles, tableSelector } from './records.js';
import { squeeze, wordSet } from './text.js';
/** @import { PageNode } from './nodes.js' */

const asideRoles = wordSet('navigation banner contentinfo complementary menu menubar tablist toolbar');
const maxWrappers = 6;

/** A selector for an element by the tags and first classes of all that it is in. @param {Element} element */
export const cssPathOf = (element, classless = false, levels = Infinity) => lineageOf(element, levels)
  .map((outer, i) => CSS.escape(outer.localName) + (outer.classList[0] && (i || !classless) ? '.' + CSS.escape(outer.classList[0]) : ''))
  .reverse().join(' > ');

/** A key that the records of similar lists share: their CSS path, and on further lines their kind and header. @param {PageNode} record */
export function listKeyOf(record) {
  const element = /** @type {Element} */ (record.facts.outer);
  const table = record.role === 'row' ? element.closest(tableSelector) : null;
  const header = table?.querySelector('tr:has(th):not(:has(td)), [role=row]:has([role=columnheader])');
  // Without classes, a menu's entries may be in the same place as the cards.
  const isEntry = !recordRoles.has(record.role) && !hasParts(record);
  return [cssPathOf(element, true), isEntry, squeeze(header?.textContent)].join('\n');
}

/**
 * Adds to each list the records that are alone in their group, as the last card of a wrapped line is. They are made like its others,
 * and are in the same place.
 * @param {PageNode[][]} lists @param {PageNode[]} nodes All that may be records, in the page's order.
 */
function withLoneRecords(lists, nodes) {
  const outerOf = (/** @type {PageNode} */ record) => /** @type {Element} */ (record.facts.outer);
  const mayLackSome = (/** @type {PageNode[]} */ [first]) =>
    !recordRoles.has(first.role) && !first.facts.isLine && (hasParts(first) || outerOf(first).classList.length > 0);
  // A whole CSS path is slow to build, so its end is compared first.
  const ends = new Set(lists.filter(mayLackSome).map(([first]) => cssPathOf(outerOf(first), true, 2)));
  const boxes = nodes.flatMap(node => boxesOf(node).map(element => ({ node, element })))
    .filter(({ node, element }) => (element !== node.facts.outer || !node.facts.series) && ends.has(cssPathOf(element, true, 2)));
  const byPlace = Map.groupBy(boxes, ({ element }) => cssPathOf(element, true));
  const order = new Map(nodes.map((node, index) => [node, index]));
  const lone = lists.map(records => {
    const holders = new Set(records.map(record => outerOf(record).parentElement));
    return ((mayLackSome(records) && byPlace.get(cssPathOf(outerOf(records[0]), true))) || [])
      .filter(({ node, element }) => !holders.has(element.parentElement) && areMadeAlike(records[0], node, element));
  });
  // Each stood for its group, also in a list of the groups.
  const moved = new Set(lone.flat().map(({ node }) => node));
  for (const { node, element } of lone.flat()) [node.facts.outer, node.facts.series] = [element, [node]];
  return lists.map((records, i) => [...records.filter(record => !moved.has(record)), ...lone[i].map(({ node }) => node)])
    .filter(records => records.length).map(records => records.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0)));
}

/** A node's element, and those around it that hold nothing else. @param {PageNode} node */
function boxesOf({ facts: { element, outer } }) {
  const lineage = outer ? lineageOf(element ?? outer, maxWrappers) : [];
  return lineage.slice(0, lineage.findIndex(box => box === outer) + 1 || maxWrappers);
}

/** The lists of a page's own content, or of the dialog over it, the fullest first. @param {PageNode} root */
export function listsIn(root) {
  const [scope = root] = [flagBlocking, 0].flatMap(flag => nodesIn(root, node => (flag ? node.is(flag) : node.role === 'main')));
  const nodes = nodesIn(scope, node => node.facts.leaves && !isField(node) && node.role !== 'button')
    .filter(node => closestNode(node, outer => outer === scope || asideRoles.has(outer.role)) === scope);
  const members = nodes.flatMap(node => (node.facts.series?.[0] === node ? [node.facts.series] : []));
  // Lists with one key under several headings are one list.
  const lists = withLoneRecords([...Map.groupBy(members, ([first]) => listKeyOf(first)).values()].map(alike => alike.flat()), nodes);
  /** A record counts for its words, up to a line of them. What holds records is a section, and what has fields a part of a form. */
  const weightOf = (/** @type {PageNode} */ record) => Math.min(leavesOf(record).map(wordsOf).join().length, 120) *
    (hasParts(record) || recordRoles.has(record.role) ? 1 : 0.3) * (record.facts.fields === record.facts.leaves ? 0.3 : 1) *
    (nodesIn(record, inner => inner !== record && inner.is(flagRecord) && hasParts(inner)).length ? 0.3 : 1);
  return lists.map(records => ({ records, weight: records.slice(0, 200).reduce((sum, record) => sum + weightOf(record), 0) }))
    .sort((a, b) => b.weight - a.weight).map(({ records }) => records);
}
