// Reads a page's content in bulk.

/** The page as it is rendered, as HTML without what is hidden. @param {Node} node @returns {string} */
function visibleHTML(node) {
  const escape = (/** @type {string} */ text) => text.replace(/[&<"]/g, character => `&#${character.charCodeAt(0)};`);
  if (node instanceof Text) return escape(node.data);
  if (!(node instanceof Element) || unrenderedTags.has(node.localName)) return '';
  const style = getComputedStyle(node);
  if (style.display === 'none' || style.visibility === 'hidden') return '';
  const custom = node.localName.includes('-') || node.localName === 'div' || node.localName === 'span';
  const tag = custom ? (/^(inline|contents)/.test(style.display) ? 'span' : 'div') : node.localName;
  let html = '<' + tag;
  for (const name of ['href', 'alt', 'role', 'colspan', 'start']) {
    const value = name === 'href' && node instanceof HTMLAnchorElement ? node.href : node.getAttribute(name);
    if (value) html += ` ${name}="${escape(value)}"`;
  }
  html += '>';
  eachFlatChild(node, child => (html += visibleHTML(child)));
  return tag === 'br' ? html : `${html}</${tag}>`;
}

/** @param {Element} table @returns {{columns: string[], rows: string[][]}} */
function tableRows(table) {
  const cellSelector = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
  const rows = (table instanceof HTMLTableElement ? [...table.rows] : [...table.querySelectorAll('[role=row]')]).filter(isVisible);
  /** @type {string[][]} */
  const grid = rows.map(() => []);
  let headerRows = 0;
  rows.forEach((row, y) => {
    const cells = [...(row instanceof HTMLTableRowElement ? row.cells : row.querySelectorAll(cellSelector))].filter(cell => cell.checkVisibility());
    if (y === headerRows && cells.length && (row.closest('thead') || cells.every(cell => roleOf(cell) === 'columnheader'))) headerRows++;
    let x = 0;
    for (const cell of cells) {
      while (grid[y][x] !== undefined) x++;
      const { colSpan = 1, rowSpan = 1 } = /** @type {HTMLTableCellElement} */ (cell);
      const text = squeeze(renderedText(cell));
      for (let down = y; down < Math.min(y + (rowSpan || 1), rows.length); down++) {
        for (let across = x; across < x + colSpan; across++) grid[down][across] = text;
      }
    }
  });
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const header = (/** @type {number} */ x) => [...new Set(grid.slice(0, headerRows).map(row => row[x]))].join(' ').trim();
  const widen = (/** @type {(x: number) => string} */ cell) => Array.from({ length: width }, (_, x) => cell(x));
  return { columns: widen(header), rows: grid.slice(headerRows).map(row => widen(x => row[x] ?? '')) };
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
  if (!element) return '';
  if (attribute === 'href' && element instanceof HTMLAnchorElement) return element.href;
  return attribute ? (element.getAttribute(attribute) ?? '') : squeeze(isTextField(element) ? shownValue(element, '') : renderedText(element));
}

exposeActions({
  visibleHTML: () => ({ html: visibleHTML(document.body ?? document.documentElement), contentType: document.contentType }),

  /** The target is a table, a list, or a selector that matches each item. @param {{target: Target, fields: string[] | null}} request */
  extract({ target, fields }) {
    const matched = resolveAll(target).filter(isVisible);
    if (!matched.length) throw new Refusal('missing');
    const isTable = (/** @type {Element} */ element) => /^(table|grid|treegrid)$/.test(roleOf(element));
    if (matched.length > 1 && matched.every(isTable)) resolve(target, true);
    const [first] = matched;
    if (isTable(first) && !fields) return tableRows(first);
    let items = matched;
    if (matched.length === 1 && isTable(first)) items = [...first.querySelectorAll('tr:has(td), [role=row]:has([role$=cell])')];
    else if (matched.length === 1 && !first.matches(rowSelector)) {
      const children = [...first.children];
      const alike = children.every(child => child.localName === children[0].localName);
      if (roleOf(first) === 'list' || (children.length > 1 && alike && children[0].className === children[1].className)) items = children;
    }
    const rows = items.filter(isVisible).map(item => (fields ?? ['', 'a@href']).map(selector => fieldOf(item, selector)));
    if (fields) return { rows };
    return rows.some(row => row[1]) ? { columns: ['text', 'url'], rows } : { columns: ['text'], rows: rows.map(row => [row[0]]) };
  },

  /** The clipboard's text, after writing it if asked. @param {{text?: string}} request */
  clipboard: async ({ text }) => (text === undefined ? navigator.clipboard.readText() : navigator.clipboard.writeText(text).then(() => text)),

  /** Core Web Vitals of the present document, in milliseconds. */
  vitals() {
    /** @param {string} type @returns {any[]} */
    const entries = type => {
      const observer = new PerformanceObserver(() => {});
      observer.observe({ type, buffered: true });
      const records = observer.takeRecords();
      observer.disconnect();
      return records;
    };
    const paint = entries('largest-contentful-paint').at(-1);
    const shifts = entries('layout-shift').filter(shift => !shift.hadRecentInput).map(({ value, startTime }) => ({ value, startTime }));
    // The score is that of the worst burst: shifts less than 1 s apart, for at most 5 s.
    let score = 0, burst = 0, began = 0, previous = -Infinity;
    for (const { value, startTime } of shifts) {
      if (startTime - previous > 1000 || startTime - began > 5000) [burst, began] = [0, startTime];
      score = Math.max(score, (burst += value));
      previous = startTime;
    }
    const interactions = [...entries('first-input'), ...entries('event').filter(event => event.interactionId)];
    return {
      ttfb: entries('navigation')[0]?.responseStart ?? null,
      fcp: entries('paint').find(entry => entry.name === 'first-contentful-paint')?.startTime ?? null,
      lcp: paint ? { startTime: paint.startTime, size: paint.size, element: paint.element?.localName ?? null, url: paint.url || null } : null,
      cls: { score, entries: shifts },
      inp: interactions.length ? Math.max(...interactions.map(event => event.duration)) : null,
    };
  },
});
