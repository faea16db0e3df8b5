// Notices when a list has given a control's element to another record, as index-keyed and virtual lists do.

const rowSelector = 'li, tr, article, [role=row], [role=listitem], [role=article]';

/** The row's text when the control was last shown in a snapshot. @type {WeakMap<Element, string>} */
const shownInRow = new WeakMap();
/** @type {WeakMap<Element, string>} */
const shownRows = new WeakMap();

/** The nearest ancestor that is one of a series. @param {Element} element */
function rowOf(element) {
  const marked = element.closest(rowSelector);
  if (marked) return marked;
  for (let at = element.parentElement, climbed = 0; at && climbed < 4; at = at.parentElement, climbed++) {
    const look = at.getAttribute('class');
    if (look && [at.previousElementSibling, at.nextElementSibling].some(other => other?.getAttribute('class') === look)) return at;
  }
  return null;
}

/** @param {Element[]} controls */
function rememberRows(controls) {
  /** @type {Map<Element, string>} */
  const texts = new Map();
  for (const control of controls) {
    const row = rowOf(control);
    if (!row) continue;
    const text = texts.get(row) ?? row.textContent ?? '';
    texts.set(row, text);
    shownRows.set(row, text);
    shownInRow.set(control, text);
  }
}

/** True if the record that the snapshot showed is now in another row, or nothing is left of it. @param {Element} control */
function rowWasReused(control) {
  const shown = shownInRow.get(control);
  const row = shown && rowOf(control);
  if (!row || row.textContent === shown) return false;
  const now = row.textContent ?? '';
  const siblings = [...(row.parentElement?.children ?? [])].filter(other => other !== row);
  const movedAway = siblings.some(other => other.textContent === shown && shownRows.get(other) !== shown);
  const movedIn = siblings.some(other => shownRows.get(other) === now && other.textContent !== now);
  const words = shown.replace(control.textContent ?? '', ' ').match(/\p{L}{2,}/gu) ?? [];
  return movedAway || movedIn || (row !== control && siblings.length > 0 && words.length > 2 && !words.some(word => now.includes(word)));
}
