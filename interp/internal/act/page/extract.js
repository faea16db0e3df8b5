// Turns tables and repeated items into rows.

/**
 * @typedef {object} Grid
 * @property {string[]} [columns]
 * @property {string[][]} rows
 * @property {string[][]} [footer] A table's closing rows, which sum up one page.
 * @property {boolean} [pending] It holds only a placeholder, such as "Loading…".
 * @property {number[]} [unmatched] The fields that no item has.
 */

/** An element's text, with what its controls and icons show. @param {Element} element @param {boolean} [asHeader] */
function dataText(element, asHeader) {
  if (leafText(element) !== undefined && drawnText(element) === undefined && element.localName !== 'img') return squeeze(renderedText(element));
  let [text, pictures] = ['', ''];
  /** @param {Node} node */
  const add = node => {
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element) || unrenderedTags.has(node.localName)) return;
    const style = getComputedStyle(node);
    if (isOutOfSight(node, style)) return;
    if (isPicture(node)) return void (pictures += ' ' + nameOf(node));
    const drawn = drawnText(node);
    if (drawn !== undefined) return void (text += asHeader ? ' ' : ` ${drawn} `);
    const gap = standsApart(style) || node.localName === 'br' ? ' ' : '';
    const [before, after] = (node !== element && marksAround(node, leafText(node))) || [gap, gap];
    text += before;
    eachFlatChild(node, add);
    text += after;
  };
  add(element);
  const shown = squeeze(text) || squeeze(pictures);
  return shown === '[x]' || shown === '[ ]' ? String(shown === '[x]') : shown;
}

/** @param {Element} element */
const isTable = element => /^(table|grid|treegrid)$/.test(roleOf(element));

/** @param {Element} table */
const rowsOf = table => (table instanceof HTMLTableElement ? [...table.rows] : [...table.querySelectorAll('[role=row]')]).filter(isVisible);

/** @param {Element} row */
function cellsOf(row) {
  const cells = row instanceof HTMLTableRowElement ? row.cells : row.querySelectorAll('[role=cell], [role=gridcell], [role=columnheader], [role=rowheader]');
  return [...cells].filter(cell => cell.checkVisibility());
}

/** Without a thead, the rows of headers at the top; the corner above a column of row headers may be a plain cell. @param {Element[]} rows */
function countHeaderRows(rows) {
  const inHead = (/** @type {Element} */ row) => row.parentElement?.localName === 'thead';
  const isHeader = (/** @type {Element} */ row, /** @type {number} */ y) => {
    const cells = cellsOf(row);
    return cells.length > (y ? 1 : 0) && cells.every((cell, x) => roleOf(cell) === 'columnheader' || (!x && cells.length > 1 && !dataText(cell)));
  };
  const body = rows.findIndex(rows.length && inHead(rows[0]) ? row => !inHead(row) : (row, y) => !isHeader(row, y));
  return body < 0 ? rows.length : body;
}

/** @param {Element} table @returns {Grid} */
function tableGrid(table) {
  const rows = rowsOf(table);
  const headerRows = countHeaderRows(rows);
  /** @type {string[][]} */
  const grid = rows.map(() => []);
  let records = 0;
  rows.forEach((row, y) => {
    const cells = cellsOf(row);
    let x = 0;
    for (const cell of cells) {
      while (grid[y][x] !== undefined) x++;
      const [colSpan, rowSpan] = cell instanceof HTMLTableCellElement ? [cell.colSpan, rowsSpanned(cell)] : [1, 1];
      const text = dataText(cell, y < headerRows);
      // One cell across the table is a note or the title of a group, not a value of each column.
      const note = y >= headerRows && cells.length === 1 && !x && colSpan > 1;
      if (y >= headerRows && !note && text) records++;
      for (let down = y; down < Math.min(y + rowSpan, rows.length); down++) {
        for (let across = x; across < x + colSpan; across++) grid[down][across] = note && across ? '' : text;
      }
    }
  });
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const header = (/** @type {number} */ x) => squeeze([...new Set(grid.slice(0, headerRows).map(row => row[x]))].join(' '));
  const widen = (/** @type {(x: number) => string} */ cell) => Array.from({ length: width }, (_, x) => cell(x));
  const body = grid.slice(headerRows).map(row => widen(x => row[x] ?? ''));
  const footer = body.splice(body.length - rows.filter(row => row.parentElement?.localName === 'tfoot').length);
  return { columns: widen(header), rows: body, footer, pending: !records };
}

/** A selector may end in @attribute. @param {Element} item @param {string} selector */
function fieldOf(item, selector) {
  const [, css, attribute] = /^(.*?)(?:@([\w:-]+))?$/s.exec(selector) ?? [];
  let element;
  try {
    element = css.trim() ? queryCSS(item, css)[0] : item;
  } catch {
    throw new Refusal('bad selector');
  }
  if (!element) return null;
  if (attribute === 'href' && element instanceof HTMLAnchorElement) return element.href;
  if (attribute) return attribute === 'value' && holdsPassword(element) ? '' : element.getAttribute(attribute);
  return dataText(element);
}

/** The children that have the commonest tag, if they are most of them. @param {Element} container */
function seriesIn(container) {
  const children = [...container.children].filter(isVisible);
  return [...Map.groupBy(children, child => child.localName).values()].find(alike => alike.length > Math.max(1, children.length / 2));
}

/** The table or the items that one element holds, below any wrappers; or else itself. @param {Element} container @param {string[] | null} fields */
function contentsOf(container, fields) {
  if (isTable(container) || container.matches(rowSelector)) return [container];
  const tables = queryDeep(container, 'table, [role=table], [role=grid]').filter(isVisible);
  if (tables.length === 1 && (tables[0].textContent?.length ?? 0) * 2 > (container.textContent?.length ?? 0)) return tables;
  let holder = container;
  while (roleOf(holder) !== 'list' && holder.childElementCount === 1) holder = holder.children[0];
  const items = roleOf(holder) === 'list' ? [...holder.children] : seriesIn(holder);
  // The parts of a single card may look like a series, but they do not each hold its fields.
  const holdFields = !fields || roleOf(holder) === 'list' || fields.some(selector => (items ?? []).filter(item => fieldOf(item, selector) !== null).length > 1);
  return items && holdFields ? items : [container];
}

/** @param {Element[]} items @param {string[] | null} fields @returns {Grid} */
function itemGrid(items, fields) {
  const found = items.filter(isVisible).map(item => (fields ?? ['', 'a@href']).map(selector => fieldOf(item, selector)));
  const rows = found.map(row => row.map(cell => cell ?? ''));
  const pending = !rows.some(row => row.some(Boolean));
  if (fields) return { rows, pending, unmatched: [...fields.keys()].filter(x => found.length && found.every(row => row[x] === null)) };
  return rows.some(row => row[1]) ? { columns: ['text', 'url'], rows, pending } : { columns: ['text'], rows: rows.map(row => [row[0]]), pending };
}

exposeActions({
  /** The target is a table, a list, or a selector that matches each item. @param {{target: Target, fields: string[] | null}} request */
  extract({ target, fields }) {
    const matched = resolveAll(target).filter(isVisible);
    if (!matched.length) throw new Refusal('missing');
    if (matched.length > 1 && matched.every(isTable)) resolve(target, true);
    let items = matched.length === 1 ? contentsOf(matched[0], fields) : matched;
    const table = items.length === 1 && isTable(items[0]) && items[0];
    if (table && fields) {
      const rows = rowsOf(table);
      items = rows.slice(countHeaderRows(rows)).filter(row => row.parentElement?.localName !== 'tfoot');
    }
    const grid = table && !fields ? tableGrid(table) : itemGrid(items, fields);
    return { ...grid, pending: grid.pending || Boolean(matched[0].closest('[aria-busy="true"]')) };
  },

  /** Whether a "next" control is 'missing', 'off' or 'on'. Sites switch a link off by a class or a style. @param {{target: Target}} request */
  pagerState({ target }) {
    const matches = resolveAll(target);
    if (!matches.some(surfaceOf)) return matches.length ? 'off' : 'missing';
    const next = resolve(target);
    return isDisabled(controlOf(next)) || next.closest('.disabled') || getComputedStyle(next).pointerEvents === 'none' ? 'off' : 'on';
  },
});
