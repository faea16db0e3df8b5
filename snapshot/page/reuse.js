// Notices when a list has given a control's element to another record, as index-keyed and virtual lists do.

import { closestFlat, containsFlat, hasTwin, lineageOf } from './dom.js';
import { editorOf } from './editors.js';
import { isField } from './nodes.js';
import { oncePerPass } from './pass.js';
import { recordAround, rowSelector } from './records.js';
/** @import { PageNode } from './nodes.js' */

/**
 * @typedef {object} Series The rows of one list, as a snapshot showed them.
 * @property {string[]} texts
 * @property {WeakMap<Element, number>} places Each row's index in texts.
 *
 * @typedef {{row: Element, depth: number, series: Series, place: number, label: string}} ShownControl Its row is depth levels up.
 */

/** @type {WeakMap<Element, ShownControl>} */
export const shownControls = new WeakMap();

/** @type {() => WeakMap<Element, string>} */
const rowTexts = oncePerPass(() => new WeakMap());

/** How many rows on each side a row is told apart from. */
const neighbourhood = 25;

/** The nearest box at or above an element that is like the one beside it. @param {Element | undefined} element */
function twinAround(element) {
  for (let box = element, climbed = 0; box && climbed < 5; box = box.parentElement ?? undefined, climbed++) {
    if (hasTwin(box, climbed === 0)) return box;
  }
  return undefined;
}

/** The record of a control. It settles for the weaker signs of a list: like boxes, or controls that are rows themselves. */
function rowOf(/** @type {PageNode} */ control) {
  const { element, outer, series } = control.facts;
  if (/^(option|treeitem|tab)$/.test(control.role)) return element;
  const around = recordAround(control)?.facts;
  const record = (around?.isLine ? undefined : around?.outer) ?? element?.closest(rowSelector);
  return record ?? (series && !isField(control) ? outer : twinAround(element));
}

/** @param {Element} row */
export function rowText(row) {
  let text = rowTexts().get(row);
  if (text === undefined) rowTexts().set(row, (text = row.textContent ?? ''));
  return text;
}

/** The text that a control's record had when it was shown, and how far up that is. @param {Element | undefined} control */
export function shownRecord(control) {
  const shown = control && shownControls.get(control);
  return shown && { text: shown.series.texts[shown.place], depth: shown.depth };
}

/** @param {PageNode[]} controls */
export function rememberRows(controls) {
  /** @type {Map<Node | null, Series>} */
  const lists = new Map();
  for (const node of controls) {
    const control = /** @type {Element} */ (node.facts.element);
    // An editor's text is expected to change, so it cannot identify a row.
    const row = !control.hasAttribute('contenteditable') && !editorOf(control) && rowOf(node);
    if (!row) continue;
    let series = lists.get(row.parentNode);
    if (!series) lists.set(row.parentNode, (series = { texts: [], places: new WeakMap() }));
    let place = series.places.get(row);
    if (place === undefined) series.places.set(row, (place = series.texts.push(rowText(row)) - 1));
    let depth = 0;
    closestFlat(control, outer => outer === row || !++depth);
    shownControls.set(control, { row, depth, series, place, label: control.textContent ?? '' });
  }
}

/** Words and numbers, also where cells run together or a script has no spaces. @param {string} text @returns {string[]} */
const tokensOf = text => text.slice(0, 2000).match(/\p{Lo}{1,2}|\p{Lu}?\p{Ll}+|\p{L}+|\d+/gu) ?? [];

/** The tokens of a text that best tell it from the texts around it. @param {string} text @param {string[]} around */
function distinctiveTokens(text, around) {
  const others = around.map(other => new Set(tokensOf(other)));
  const tokens = [...new Set(tokensOf(text))];
  const unique = tokens.filter(token => !others.some(other => other.has(token)));
  return unique.length ? unique : tokens.filter(token => !others.every(other => other.has(token)));
}

/** The share of their tokens that two texts have in common. @param {string} one @param {string} other */
function likeness(one, other) {
  const [ours, theirs] = [new Set(tokensOf(one)), new Set(tokensOf(other))];
  const shared = [...ours].filter(token => theirs.has(token)).length;
  return shared / (ours.size + theirs.size - shared || 1);
}

/** True if the record that the snapshot showed is now in another row, or too little is left of it. @param {Element} control */
export function rowWasReused(control) {
  const shown = shownControls.get(control);
  if (!shown) return false;
  const { series: { texts, places }, place, label } = shown;
  const isInRow = shown.row.contains(control) || containsFlat(shown.row, control);
  const row = isInRow ? shown.row : (lineageOf(control, shown.depth + 1).at(-1) ?? control);
  const [then, now] = [texts[place], rowText(row)];
  if (now === then || !then.trim()) return false;
  const around = [...texts.slice(Math.max(0, place - neighbourhood), place), ...texts.slice(place + 1, place + 1 + neighbourhood)];
  // Rows that read the same were never told apart by their text.
  if (around.includes(then)) return false;

  const siblings = [...(row.parentNode?.children ?? [])].filter(other => other !== row);
  const changed = siblings.filter(other => rowText(other) !== texts[places.get(other) ?? -1]);
  // The record may have changed a little on its way, as a date in it does.
  const hasItNow = (/** @type {Element} */ other) =>
    likeness(then, rowText(other)) > Math.max(0.5, likeness(then, now), likeness(then, texts[places.get(other) ?? -1] ?? ''));
  const near = changed.filter(other => Math.abs((places.get(other) ?? place) - place) <= neighbourhood).slice(0, 2 * neighbourhood);
  const movedAway = changed.some(other => rowText(other) === then) || near.some(hasItNow);
  const movedIn = texts.includes(now) && !siblings.some(other => rowText(other) === now && !changed.includes(other));
  if (movedAway || movedIn) return true;

  const lone = then.trim() === label.trim();
  const distinctive = distinctiveTokens(lone ? then : then.replace(label, ' '), around);
  // A toggle's label or a counter changes by itself, where paging changes every row. A virtual list moves one row at a time.
  const alone = !changed.some(other => places.has(other)) && getComputedStyle(row).position !== 'absolute';
  const isLabelOrCounter = lone || distinctive.every(token => /^\d/.test(token));
  if (!distinctive.length || (alone && isLabelOrCounter)) return false;
  // A row that is being edited has its words in fields.
  const present = new Set([now, ...[...row.querySelectorAll('input')].map(field => field.value)].flatMap(tokensOf));
  return !present.has(distinctive[0]) && distinctive.filter(token => present.has(token)).length <= distinctive.length / 2;
}
