// Reads what is laid out as a table: the rows of a grid that has only cells, and the header above a field.

import { shareALine, styleOf } from './dom.js';
import { closestNode, isOperable, leavesOf, PageNode, rectOf, wordsOf } from './nodes.js';

const maxColumn = 60;

/** @param {DOMRect} one @param {DOMRect} other */
const shareAColumn = (one, other) => one.left < other.right && other.left < one.right;

/** @param {PageNode} cell */
export const cellBox = cell => cell.facts.outer?.getBoundingClientRect() ?? rectOf(cell);

/** Groups a CSS grid's cells by their lines, unless they are cards or buttons. @param {Element} grid @param {PageNode[]} cells */
export function inLines(grid, cells) {
  if (cells.length < 4 || !styleOf(grid).display.endsWith('grid')) return cells;
  const isPlain = (/** @type {PageNode} */ cell) => !cell.children || isOperable(cell);
  const texts = cells.filter(cell => cell.role === 'text').length;
  if (texts < 2 || cells.filter(isPlain).length < 0.6 * cells.length || cells.some(cell => !cell.facts.outer)) return cells;
  /** @type {PageNode[][]} */
  const lines = [];
  for (const cell of cells) {
    const line = lines.at(-1);
    if (line && shareALine(cellBox(line[0]), cellBox(cell))) line.push(cell);
    else lines.push([cell]);
  }
  return lines.length < 2 ? cells : lines.map(line => {
    if (line.length < 2) return line[0];
    const row = Object.assign(new PageNode(''), { children: line });
    [row.facts.isLine, row.facts.outer] = [true, line[0].facts.outer];
    return row;
  });
}

/** @param {PageNode[]} cells */
const areOnOneLine = cells => cells.every(cell => shareALine(cellBox(cell), cellBox(cells[0])));

/** Whether a node is a line of short texts, each above a part of a row. @param {PageNode} head @param {PageNode} row */
function standsOver(head, row) {
  const [titles, cells] = [head.children ?? [], row.children ?? []];
  if (head.facts.fields || titles.length < 2 || titles.length > cells.length + 1 || cells.length > 40) return false;
  const isTitle = (/** @type {PageNode} */ title) => title.facts.leaves < 2 && !/^(heading|button|combobox)$/.test(title.role);
  const areTwoLines = titles.every(isTitle) && areOnOneLine(titles) && areOnOneLine(cells);
  return areTwoLines && cellBox(titles[0]).bottom <= cellBox(cells[0]).top + 1 &&
    titles.filter(title => cells.some(cell => shareAColumn(cellBox(title), cellBox(cell)))).length > 1;
}

/** Whether a node is the row of titles for all the rows that are like one. @param {PageNode} head @param {PageNode} row */
function isHeaderOf(head, row) {
  const titles = head.children ?? [];
  if (head.role === 'row') {
    if (row.role !== 'row' || titles.length < 2) return false;
    if (titles.slice(1).every(title => title.role === 'columnheader')) return true;
    // Plain cells head a table only if its rows have no words between their fields.
    if (row.facts.fields < 2 || !row.children?.slice(1).every(cell => cell.facts.leaves === cell.facts.fields)) return false;
  }
  if (!standsOver(head, row)) return false;
  const [[title], [cell]] = [leavesOf(head), leavesOf(row)].map(leaves => leaves.flatMap(leaf => leaf.facts.element ?? []));
  const isSetOff = row.facts.fields > 1 || head.facts.outer?.className !== row.facts.outer?.className ||
    (title && cell && styleOf(title).fontWeight !== styleOf(cell).fontWeight);
  return Boolean(isSetOff && row.facts.parent?.children?.some(other => other !== row && other.facts.fields === row.facts.fields));
}

/** @param {PageNode} head @param {DOMRect} box */
const titleIn = (head, box) => head.children?.find(title => !title.facts.fields && shareAColumn(cellBox(title), box));

/**
 * What is above a field in a line of titles: the text, where that line is only for the field's own; the words, which may be '',
 * where it heads a table.
 * @param {PageNode} field @param {DOMRect} box Its own.
 */
export function titleAbove(field, box) {
  for (let row = field.facts.parent, level = 0; row && level < 4; row = row.facts.parent, level++) {
    const [own, rows] = [row, row.facts.parent];
    const [previous, next] = [-1, 1].map(step => rows?.children?.[own.facts.index + step]);
    const isOnlyFields = row.facts.fields > 1 && row.children?.every(cell => cell.facts.fields || !cell.facts.leaves);
    if (previous && isOnlyFields && next?.facts.fields !== row.facts.fields && standsOver(previous, row)) {
      const title = titleIn(previous, box);
      return (title && leavesOf(title)[0]) ?? '';
    }
    const head = [rows?.children?.[0], rows?.facts.parent?.children?.[rows.facts.index - 1]]
      .find(other => other && other !== own && isHeaderOf(other, own));
    const title = head && titleIn(head, box);
    if (head) return title ? wordsOf(title) : '';
  }
  return undefined;
}

/** The text on a field's line, where a column of texts stands before a column of as many fields. @param {PageNode} field */
export function textAlongside(field) {
  const column = closestNode(field, group => group.facts.fields > 1);
  const before = column?.facts.parent?.children?.[column.facts.index - 1];
  const isMatched = before && !before.facts.controls && before.facts.leaves === column.facts.fields && before.facts.leaves <= maxColumn;
  const texts = isMatched ? leavesOf(before).filter(leaf => leaf.role === 'text' && shareALine(rectOf(leaf), rectOf(field))) : [];
  return texts.length === 1 && !texts[0].facts.absorbed ? texts[0] : undefined;
}
