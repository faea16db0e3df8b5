// What is on screen: the topmost element at a point, the modal that blocks the page, and how far the page scrolls.

import { closestFlat, containsFlat, firstMatches, queryDeep, shadowOf } from './dom.js';

/** @param {number} x @param {number} y */
export function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit && containsFlat(hit, inner);) hit = inner;
  return hit;
}

/** @param {Element} element */
export function onTopOf(element) {
  const box = element.getBoundingClientRect();
  return box.width > 0 ? elementAt(box.x + box.width / 2, box.y + box.height / 2) : null;
}

/** @param {Element} element */
const isFixed = element => getComputedStyle(element).position === 'fixed';

/** @param {Element} element */
function coversScreen(element) {
  const box = element.getBoundingClientRect();
  return isFixed(element) && box.width * box.height >= 0.9 * innerWidth * innerHeight;
}

export const dialogSelector = 'dialog[open], [role=dialog], [role=alertdialog]';

/** The dialogs on screen, those that are not covered last. @param {(Document | ShadowRoot)[]} roots */
function openDialogs(roots) {
  const shown = roots.flatMap(root => [...root.querySelectorAll(dialogSelector)]).filter(dialog => {
    const box = dialog.getBoundingClientRect();
    return dialog.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && box.right > 0 &&
      box.left < innerWidth && box.bottom > 0 && box.top < innerHeight;
  });
  const uncovered = shown.filter(dialog => containsFlat(dialog, onTopOf(dialog)));
  return [...shown.filter(dialog => !uncovered.includes(dialog)), ...uncovered];
}

/** The panel that a backdrop is there for: a bar at an edge, a drawer or a box. */
function panelOverBackdrop() {
  const parts = [0.5, 0.97, 0.03, 0.85, 0.15];
  const layers = new Set(parts.flatMap(down => parts.map(across =>
    closestFlat(elementAt(innerWidth * across, innerHeight * down), outer => outer.matches(dialogSelector) || isFixed(outer)))));
  return [...layers].find(layer => layer && queryDeep(layer, 'a[href], button, input, iframe, [role=button]').length);
}

/** The modal dialog or full-screen overlay that blocks the rest of the page. */
export function findBlocker() {
  const [x, y] = [innerWidth / 2, innerHeight / 2];
  const centre = elementAt(x, y);
  // The backdrop of the topmost native modal counts as that dialog.
  const native = closestFlat(centre, outer => outer.matches('dialog:modal'));
  if (native) return native;
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (let root = centre?.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) roots.push(root);
  const dialogs = openDialogs(roots);
  const modal = dialogs.findLast(dialog => dialog.matches(':modal, [aria-modal="true"]'));
  if (modal) return modal;

  const overlay = closestFlat(centre, isFixed);
  if (!overlay || !roots.some(root => root.elementsFromPoint(x, y).some(coversScreen))) return null;
  // An application's fixed shell covers nothing.
  const covered = firstMatches(document, 'a[href], button, input, select, textarea', 50).some(control => {
    const top = !containsFlat(overlay, control) && onTopOf(control);
    return top && !containsFlat(control, top) && closestFlat(top, coversScreen);
  });
  return covered ? (dialogs.at(-1) ?? panelOverBackdrop() ?? overlay) : null;
}

/** @param {Element} element @param {boolean} vertical */
export function canScroll(element, vertical) {
  const room = vertical ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  return room > 0 && (element === document.scrollingElement ||
    /auto|scroll/.test(getComputedStyle(element)[vertical ? 'overflowY' : 'overflowX']));
}

/** The page itself or, in an application whose page is fixed, its largest scrolling panel. @param {boolean} vertical */
export function mainScroller(vertical) {
  const page = document.scrollingElement ?? document.documentElement;
  if (canScroll(page, vertical)) return page;
  const area = (/** @type {Element} */ element) => element.clientWidth * element.clientHeight;
  return queryDeep(document, '*').filter(element => canScroll(element, vertical)).sort((a, b) => area(b) - area(a))[0] ?? page;
}

/** How many pixels lie out of sight. */
export function scrollRoom() {
  const { scrollTop, scrollHeight, clientHeight } = mainScroller(true);
  return { above: scrollTop, below: Math.max(0, scrollHeight - scrollTop - clientHeight) };
}

/** Whether the document is the browser's own page for a load that failed. */
export const isErrorPage = () => /^(chrome-error:|about:(neterror|certerror|blocked))/.test(document.documentURI);

/** The extension driver puts a page with this mark in place of the browser's viewer. */
export const isPDF = () => document.contentType === 'application/pdf' || document.querySelector('meta[name=agent-browser-pdf]') !== null;
