// Turns tables and repeated items into rows.

import { exposeActions, Refusal } from './calls.js';
import { boxOf, closestFlat, isVisible, queryDeep, rowsSpanned, styleOf } from './dom.js';
import { queryCSS, resolve, resolveAll } from './find.js';
import { documentToken, keyOf } from './keys.js';
import { nodeAt, pageModel } from './model.js';
import { closestNode, flagRecord, wordsOf } from './nodes.js';
import { placesOf } from './paging.js';
import { dataText } from './reading.js';
import { listsIn, listKeyOf, cssPathOf } from './recordlists.js';
import { rowSelector, tableSelector } from './records.js';
import { isConcealed, roleOf } from './roles.js';
/** @import { Target } from './find.js' */
/** @import { PageNode } from './nodes.js' */

/**
 * @typedef {object} Grid Rows, as inpage.Rows describes them.
 * @property {{text: string, columns?: number, rows?: number}[][]} cells
 * @property {Element[]} sources The element of each row, less the headers and footers.
 * @property {number} [headers]
 * @property {number} [footers]
 * @property {boolean} pending
 * @property {number[]} [unmatched]
 * @property {number[]} [crowded]
 */

/** @param {Element} element */
const isTable = element => /^(table|grid|treegrid)$/.test(roleOf(element));

/** Whether an element is only a spacer for rows that are not drawn. @param {Element} element */
const isBlankSpacer = element => !element.textContent?.trim() && element.querySelectorAll('*').length < 2 &&
  [element, ...element.children].every(part => !part.matches('img, input, svg')) && /height:/.test(element.outerHTML);

/** @param {Element} table */
function rowsOf(table) {
  const rows = (table instanceof HTMLTableElement ? [...table.rows] : [...table.querySelectorAll('[role=row]')])
    .filter(row => isVisible(row) && !isBlankSpacer(row));
  return rows.every(row => row.hasAttribute('aria-rowindex')) ? inOrderOf(rows, 'aria-rowindex') : rows;
}

/** A grid that reuses its elements has them in any order. @param {Element[]} elements @param {string} index */
const inOrderOf = (elements, index) => elements.toSorted((a, b) => Number(a.getAttribute(index)) - Number(b.getAttribute(index)));

/** @param {Element} row */
function cellsOf(row) {
  const cells = row instanceof HTMLTableRowElement ? row.cells
    : row.querySelectorAll('[role=cell], [role=gridcell], [role=columnheader], [role=rowheader]');
  return [...cells].filter(cell => cell.checkVisibility());
}

/**
 * Without a thead, the rows of headers at the top; the corner above a column of row headers may be a plain cell.
 * @param {Element[]} rows
 */
function countHeaderRows(rows) {
  const inHead = (/** @type {Element} */ row) => row.parentElement?.localName === 'thead';
  const isHeader = (/** @type {Element} */ row, /** @type {number} */ y) => {
    const cells = cellsOf(row);
    return cells.length > (y ? 1 : 0) &&
      cells.every((cell, x) => roleOf(cell) === 'columnheader' || (!x && cells.length > 1 && !dataText(cell, true)));
  };
  const body = rows.findIndex(rows.length && inHead(rows[0]) ? row => !inHead(row) : (row, y) => !isHeader(row, y));
  return body < 0 ? rows.length : body;
}

/** @param {Element} table @returns {Grid} */
function tableGrid(table) {
  // A grid with pinned columns draws each row in pieces.
  const pieces = [...Map.groupBy(rowsOf(table), row => row.getAttribute('aria-rowindex') ?? row).values()];
  const rows = pieces.map(([first]) => first);
  const headers = countHeaderRows(rows);
  let footers = rows.filter(row => row.parentElement?.localName === 'tfoot').length;
  const cells = pieces.map((row, y) => {
    const drawn = row.flatMap(cellsOf);
    return (drawn.every(cell => cell.hasAttribute('aria-colindex')) ? inOrderOf(drawn, 'aria-colindex') : drawn).map(cell => ({
      text: dataText(cell, y < headers),
      ...(cell instanceof HTMLTableCellElement && { columns: cell.colSpan, rows: rowsSpanned(cell) }),
    }));
  });
  const spell = (/** @type {Grid['cells'][0]} */ row) => row.map(cell => cell.text).join();
  const echoes = rows.slice(Math.max(headers, rows.length - Math.max(footers, 1)))
    .filter(row => cells.slice(0, headers).some(header => spell(header) === cellsOf(row).map(cell => dataText(cell, true)).join()));
  for (const echo of echoes) {
    if (echo.parentElement?.localName === 'tfoot') footers--;
    cells.splice(rows.indexOf(echo), 1);
    rows.splice(rows.indexOf(echo), 1);
  }
  const isRecord = (/** @type {Grid['cells'][0]} */ row) => row.some(cell => cell.text) && (row.length > 1 || (row[0].columns ?? 1) === 1);
  return { cells, headers, footers, pending: !cells.slice(headers).some(isRecord), sources: rows.slice(headers, rows.length - footers) };
}

/** The values of a field in an item. A selector may end in @attribute. @param {Element} item @param {string} selector */
function valuesOf(item, selector) {
  const [, css, attribute] = /^(.*?)(?:@([\w:-]+))?$/s.exec(selector) ?? [];
  let elements;
  try {
    elements = css.trim() ? queryCSS(item, css) : [item];
  } catch {
    throw new Refusal('bad selector');
  }
  return elements.filter((element, i) => !i || !elements[i - 1].contains(element)).map(element => {
    if (attribute === 'href' && element instanceof HTMLAnchorElement) return element.href;
    if (attribute) return attribute === 'value' && isConcealed(element) ? '' : element.getAttribute(attribute);
    return dataText(element);
  }).filter(value => value !== null);
}

/** The children that have the commonest tag, if they are most of them. @param {Element} container */
function seriesIn(container) {
  const children = [...container.children].filter(child => isVisible(child) && !isBlankSpacer(child));
  return [...Map.groupBy(children, child => child.localName).values()].find(alike => alike.length > Math.max(1, children.length / 2));
}

/** The keys and names of the controls in each row. @param {Element[]} rows */
function controlsOfRows(rows) {
  const found = new Map(rows.map(row => [row, /** @type {{key: number, name: string}[]} */ ([])]));
  for (const control of pageModel().controls) {
    const element = /** @type {Element} */ (control.facts.element);
    const row = closestFlat(closestNode(control, node => node.facts.isLine)?.facts.outer ?? element, outer => found.has(outer));
    const isRow = row === element || (control.is(flagRecord) && control.facts.outer === row);
    const name = isRow ? 'row' : wordsOf(control) || control.guess || control.role;
    if (row) found.get(row)?.push({ key: keyOf(element), name });
  }
  return [...found.values()];
}

/**
 * The table or the items that one element holds, below any wrappers; or else itself.
 * @param {Element} container
 * @param {string[] | null} fields
 */
function contentsOf(container, fields) {
  if (isTable(container) || container.matches(rowSelector)) return [container];
  const tables = queryDeep(container, tableSelector).filter(isVisible);
  if (tables.length === 1 && (tables[0].textContent?.length ?? 0) * 2 > (container.textContent?.length ?? 0)) return tables;
  let holder = container;
  while (roleOf(holder) !== 'list' && holder.childElementCount === 1) holder = holder.children[0];
  const items = roleOf(holder) === 'list' ? [...holder.children].filter(child => !isBlankSpacer(child)) : seriesIn(holder);
  // The parts of a single card may look like a series, but they do not each hold its fields.
  const holdFields = !fields || roleOf(holder) === 'list' ||
    fields.some(selector => (items ?? []).filter(item => valuesOf(item, selector).length).length > 1);
  return items && holdFields ? items : [container];
}

/**
 * @param {Element[]} items
 * @param {string[] | null} fields
 * @param {string} [join] What goes between a field's values; without it, the first is taken.
 * @returns {Grid}
 */
function itemGrid(items, fields, join) {
  const sources = inDrawnOrder(items.filter(isVisible));
  const found = sources.map(item => (fields ?? ['', 'a@href']).map(selector => valuesOf(item, selector)));
  const rows = found.map(row => row.map(values => (join ? values.filter(Boolean).join(join) : (values[0] ?? ''))));
  const asCells = (/** @type {string[][]} */ texts) => texts.map(row => row.map(text => ({ text })));
  const grid = { cells: asCells(rows), sources, pending: !rows.some(row => row.some(Boolean)) };
  if (!fields) {
    const width = rows.some(row => row[1]) ? 2 : 1;
    return { ...grid, headers: 1, cells: asCells([['text', 'url'], ...rows].map(row => row.slice(0, width))) };
  }
  const loses = (/** @type {string[]} */ values) => !join && values.some(value => value && value !== values[0]);
  return {
    ...grid,
    unmatched: [...fields.keys()].filter(x => found.length && found.every(row => !row[x].length)),
    crowded: [...fields.keys()].filter(x => found.some(row => loses(row[x]))),
  };
}

/** The lines of an element that is a CSS grid of cells; none for any other. @param {Element | null} grid */
function linesOfGrid(grid) {
  const node = grid && styleOf(grid).display.endsWith('grid') ? nodeAt(grid) : undefined;
  return node?.facts.element === grid && node.children?.some(child => child.facts.isLine) ? node.children : [];
}

/** A first line that is built unlike the rest has their titles. @param {PageNode[]} lines */
const countTitles = ([first, second]) => Number(first.facts.isLine && !first.facts.series && Boolean(second?.facts.series));

/** The rows of a CSS grid that has only cells. A cell that spans it is a line by itself. @param {PageNode[]} lines @returns {Grid} */
const lineGrid = lines => ({
  cells: lines.map(line => (line.facts.isLine ? line.children ?? [] : [line])
    .map(cell => ({ text: cell.facts.outer ? dataText(cell.facts.outer) : '' }))),
  sources: lines.slice(countTitles(lines)).flatMap(line => line.facts.outer ?? []), headers: countTitles(lines), pending: false,
});

/** Items that a list places one by one may be in any order in the document. @param {Element[]} items */
function inDrawnOrder(items) {
  if (!items.length || !items.every(item => item.parentNode === items[0].parentNode && getComputedStyle(item).position === 'absolute')) {
    return items;
  }
  return items.map(item => ({ item, box: boxOf(item) })).sort((a, b) => a.box[1] - b.box[1]).map(({ item }) => item);
}

/** Some tables give each row a tbody of its own. @param {Element} record */
const isOfTable = record => roleOf(record) === 'row' || record.localName === 'tbody';

exposeActions({
  /** A locator for the page's main list, which holds for its other pages too. For a table, CSS is quicker. */
  mainList() {
    const [list] = listsIn(pageModel().root);
    if (!list) throw new Refusal('missing');
    const records = list.flatMap(record => record.facts.outer ?? []);
    const tables = new Set(records.map(record => (isOfTable(record) ? record.closest(tableSelector) : null)));
    const [table] = tables;
    const selector = table && tables.size === 1 ? cssPathOf(table) : '';
    const found = selector ? queryCSS(document, selector).filter(isVisible) : [];
    return found.length === 1 && found[0] === table ? { kind: 'css', value: selector } : { kind: 'list', value: listKeyOf(list[0]) };
  },

  /**
   * The target is a table, a list, or a selector that matches each item.
   * @param {{target: Target, fields: string[] | null, join: string, controls: boolean}} request
   */
  extract({ target, fields, join, controls }) {
    const matched = resolveAll(target).filter(isVisible);
    if (!matched.length) throw new Refusal('missing');
    if (matched.length > 1 && matched.every(isTable)) resolve(target, true);
    const areRecords = target.steps?.[0].kind === 'list';
    const grids = areRecords ? new Set(matched.map(record => record.parentElement)) : matched.length === 1 && !fields ? matched : [];
    const lines = [...grids].flatMap(linesOfGrid);
    const whole = areRecords && matched[0].closest(tableSelector);
    let items = matched.length === 1 && !areRecords && !lines.length ? contentsOf(matched[0], fields) : matched;
    if (whole && matched.every(row => isOfTable(row) && row.closest(tableSelector) === whole)) items = [whole];
    const table = items.length === 1 && isTable(items[0]) && items[0];
    if (table && fields) {
      const rows = rowsOf(table);
      items = rows.slice(countHeaderRows(rows)).filter(row => row.parentElement?.localName !== 'tfoot');
    }
    const { sources, ...grid } = lines.length ? lineGrid(lines) : table && !fields ? tableGrid(table) : itemGrid(items, fields, join);
    return {
      ...grid, ...placesOf(sources), busy: Boolean(matched[0].closest('[aria-busy="true"]')), document: documentToken,
      controls: controls ? controlsOfRows(sources) : undefined,
    };
  },
});
