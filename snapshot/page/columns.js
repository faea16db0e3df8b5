// Finds the header above a field: in a table, or in rows that are only laid out as one.

import { shareALine, styleOf } from './dom.js';
import { wordsOf } from './nodes.js';
/** @import { PageNode } from './nodes.js' */

/** @param {DOMRect} one @param {DOMRect} other */
const shareAColumn = (one, other) => one.left < other.right && other.left < one.right;

/** @param {Element} element */
const boxesIn = element => [...element.children].map(child => child.getBoundingClientRect());

/** Whether a node is the row of titles above another. @param {PageNode} head @param {PageNode} row */
function isHeaderOf(head, row) {
  const [titles, element, own] = [head.children ?? [], head.facts.element, row.facts.element];
  if (head.role === 'row') return row.role === 'row' && titles.length > 1 && titles.slice(1).every(title => title.role === 'columnheader');
  if (!element || !own || head.facts.fields || element.childElementCount !== own.childElementCount) return false;
  if (titles.length < 2 || titles.some(title => title.facts.leaves > 1 || title.role === 'heading' || !title.name)) return false;
  const [above, below] = [boxesIn(element), boxesIn(own)];
  const isSetOff = element.className !== own.className || styleOf(element).fontWeight !== styleOf(own).fontWeight || row.facts.fields > 1;
  return isSetOff && above.every((box, i) => shareALine(box, above[0]) && shareALine(below[i], below[0]) && shareAColumn(box, below[i])) &&
    Boolean(row.facts.parent?.children?.some(other => other !== row && other.facts.fields === row.facts.fields));
}

/** The title of a field's column, which may be ''; undefined if it is in none. @param {PageNode} field @param {DOMRect} box Its own. */
export function columnHeader(field, box) {
  for (let row = field.facts.parent, level = 0; row && level < 3; row = row.facts.parent, level++) {
    const rows = row.facts.parent;
    const heads = [rows?.children?.[0], rows?.facts.parent?.children?.[rows.facts.index - 1]];
    const head = heads.find(other => other && other !== row && row && isHeaderOf(other, row));
    const title = head?.children?.find(({ facts }) => facts.outer && shareAColumn(facts.outer.getBoundingClientRect(), box));
    if (head) return title && !title.facts.fields ? wordsOf(title) : '';
  }
  return undefined;
}
