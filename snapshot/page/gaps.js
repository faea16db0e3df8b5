// Finds what a page has but does not draw, so that a part is not taken for the whole.

import { expose, exposeActions } from './calls.js';
import { surfaceOf } from './controls.js';
import { closestFlat, isVisible, lineageOf, queryDeep, queryRoots, shadowOf, shadowRootsIn } from './dom.js';
import { askBridge, editorFor, editorOf, editorSelector } from './editors.js';
import { resolveAll } from './find.js';
import { watchLooks } from './looks.js';
import { editorAround, isInputProxy } from './proxies.js';
import { isErrorPage, isPDF } from './screen.js';
import { surveyed } from './survey.js';
/** @import { Target } from './find.js' */

/**
 * @typedef {object} Gap
 * @property {string} kind 'rows', 'columns', 'lines', 'editor', 'screen', 'pdf', 'error' or 'matches'.
 * @property {Element[]} parts What is drawn of it.
 * @property {number} [shown]
 * @property {number} [total] 0 if it is not known.
 * @property {boolean} [estimated]
 */

/** @param {Element[]} elements @param {string} attribute */
const distinct = (elements, attribute) => new Set(elements.map(element => element.getAttribute(attribute) ?? element)).size;

/** What a grid says of its own size. @param {Element} grid @returns {Gap[]} */
function gridGaps(grid) {
  const rows = queryDeep(grid, 'tr, [role=row]');
  const [rowCount, columnCount] = ['aria-rowcount', 'aria-colcount'].map(name => Number(grid.getAttribute(name)));
  const headers = distinct(rows.filter(row => row.querySelector('thead th, [role=columnheader]')), 'aria-rowindex');
  const [drawn, columns] = [distinct(rows, 'aria-rowindex'), distinct(queryDeep(grid, '[aria-colindex]'), 'aria-colindex')];
  const spans = grid.querySelector('[aria-colspan]:not([role=columnheader]), td[colspan]');
  return [
    ...(rowCount === -1 || rowCount > drawn
      ? [{ kind: 'rows', parts: rows, shown: drawn - headers, total: Math.max(0, rowCount - headers) }] : []),
    ...(columns && columnCount > columns && !spans ? [{ kind: 'columns', parts: rows, shown: columns, total: columnCount }] : []),
  ];
}

/** What items say of the size of their sets. @param {Element[]} items @returns {Gap[]} */
function setGaps(items) {
  const sets = Map.groupBy(items, item =>
    item.parentElement?.closest('ul, ol, [role]:not([role=none], [role=presentation], [role=listitem], [role=row])') ?? item.getRootNode());
  return [...sets.values()].flatMap(parts => {
    const sizes = parts.map(item => Number(item.getAttribute('aria-setsize')));
    const total = sizes.reduce((most, size) => Math.max(most, size), 0);
    return (total > parts.length || sizes.includes(-1)) && parts.some(isVisible)
      ? [{ kind: 'rows', parts, shown: parts.length, total }] : [];
  });
}

/** The longest run of like siblings at or a little below an element. @param {Element} holder @returns {Element[]} */
function longestRun(holder, depth = 5) {
  const children = [...holder.children];
  const own = [...Map.groupBy(children, child => child.localName + child.classList[0]).values()];
  const inner = depth && children.length < 8 ? children.map(child => longestRun(child, depth - 1)) : [];
  return [...own, ...inner].reduce((best, run) => (run.length > best.length ? run : best), []);
}

/**
 * A virtual list keeps room for the rows that it does not draw, by a size in a style attribute.
 * @param {Element} spacer
 * @returns {Gap[]}
 */
function spacerGaps(spacer) {
  const holder = spacer.textContent?.trim() ? spacer : spacer.parentElement;
  if (!holder || !isVisible(holder)) return [];
  const scroller = closestFlat(holder, outer => outer !== document.body && outer.scrollHeight > outer.clientHeight + 50 &&
    getComputedStyle(outer).overflowY !== 'visible');
  const [room, view] = [holder.scrollHeight, scroller?.clientHeight ?? innerHeight];
  if (room < view * (scroller ? 1.3 : 3)) return [];
  const parts = longestRun(holder).filter(row => row !== spacer && row.clientHeight < view * 2 && isVisible(row));
  // Tiles share a line.
  const lines = new Map(parts.map(row => row.getBoundingClientRect()).map(box => [Math.round(box.top), box.height]));
  const tops = [...lines.keys()].sort((a, b) => a - b);
  const pitch = tops.slice(1).map((top, i) => top - tops[i]).sort((a, b) => a - b)[(tops.length - 1) >> 1];
  const covered = [...lines.values()].reduce((sum, height) => sum + Math.max(height, pitch), 0);
  const others = (holder.textContent?.length ?? 0) - parts.reduce((sum, row) => sum + (row.textContent?.length ?? 0), 0);
  const [rowsFillView, hasEmptyRoom] = [lines.size >= 3 && covered >= view * 0.6, room - covered >= view / 2];
  const isMostlyRows = others * 2 <= (holder.textContent?.length ?? 0);
  if (!rowsFillView || !hasEmptyRoom || !isMostlyRows) return [];
  const inEditor = parts[0].closest('[contenteditable=true]');
  // An editor's line numbers are no gap of their own: its lines are reported.
  if (!inEditor && parts.every(row => /^\s*\d*\s*$/.test(row.textContent ?? '')) && scroller?.querySelector('[contenteditable=true]')) {
    return [];
  }
  return [{ kind: inEditor ? 'lines'
    : 'rows', parts, shown: parts.length, total: Math.round(parts.length * room / covered), estimated: true }];
}

/** @param {ShadowRoot[]} roots @returns {Gap[]} */
function findGaps(roots) {
  if (isErrorPage()) return self === top ? [{ kind: 'error', parts: [document.body ?? document.documentElement] }] : [];
  if (isPDF()) return [{ kind: 'pdf', parts: [document.body ?? document.documentElement] }];
  const hinted = queryRoots(roots, '[aria-rowcount], [aria-colcount], [aria-setsize], textarea, [role=textbox], [style*=px]');
  const isSpacer = (/** @type {Element} */ element) =>
    /(?:height|padding(?:-top|-bottom)?):[^;]*\b\d{3,}(?:\.\d+)?(?:e\+\d+)?px/.test(element.getAttribute('style') ?? '');
  const editors = hinted.filter(isInputProxy).filter(proxy => !editorOf(proxy) || askBridge(editorOf(proxy) ?? proxy, 'text') === null)
    .map(proxy => ({ kind: editorOf(proxy) ? 'editor' : 'screen', parts: [editorOf(proxy) ?? editorAround(proxy) ?? proxy] }));
  /** @type {Gap[]} */
  const gaps = [
    ...editors,
    ...hinted.filter(element => element.matches('[aria-rowcount], [aria-colcount]') && isVisible(element)).flatMap(gridGaps),
    ...setGaps(hinted.filter(element => element.hasAttribute('aria-setsize') && !element.closest('[aria-rowcount]'))),
  ];
  for (const guess of hinted.filter(element => isSpacer(element) && !element.closest(editorSelector)).slice(0, 100).flatMap(spacerGaps)) {
    if (!gaps.some(known => known.kind !== 'columns' && touches(known.parts, guess.parts))) gaps.push(guess);
  }
  return gaps;
}

/**
 * Whether some elements hold, or are in, more than one of the parts, or the only one.
 * @param {Element[]} elements
 * @param {Element[]} parts
 */
function touches(elements, parts) {
  const around = new Set(elements.flatMap(element => lineageOf(element, Infinity)));
  const given = new Set(elements);
  return parts.filter(part => around.has(part) || lineageOf(part, Infinity)
    .some(outer => given.has(outer))).length >= Math.min(2, parts.length);
}

/** @param {Gap[]} gaps */
const forGo = gaps => gaps.map(gap => ({ ...gap, parts: undefined }));

expose({
  gapsWithWalk: roots => forGo(findGaps(roots)),
  /** A snapshot of the whole page is also what later looks are compared with. */
  baselineWithWalk(roots) {
    watchLooks('snapshot', roots);
    return forGo(findGaps(roots));
  },
});

exposeActions({
  gaps: () => surveyed(roots => forGo(findGaps(roots))),

  /** With each, it is about every match, not only the first. @param {{target: Target, each: boolean}} request */
  gapsOf({ target, each }) {
    const matches = resolveAll(target);
    const elements = each ? matches : [matches.find(surfaceOf) ?? matches[0]];
    const small = elements.length === 1 && !shadowOf(elements[0]) && elements[0] !== document.body && !isInputProxy(elements[0]) &&
      elements[0].querySelectorAll('*').length < 3;
    // An editor that is read by itself gives its whole text.
    const whole = !each && elements[0] && editorFor(elements[0]);
    const gaps = small || whole ? [] : findGaps(shadowRootsIn(document)).filter(gap => !elements.length || touches(elements, gap.parts));
    const visible = each ? 0 : matches.filter(surfaceOf).length;
    return forGo(visible > 1 ? [{ kind: 'matches', parts: elements, shown: 1, total: visible }, ...gaps] : gaps);
  },
});
