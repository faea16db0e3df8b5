// The flat tree that shadow roots make, and where its elements are drawn.

import { squeeze, wordSet } from './text.js';

export const isFirefox = CSS.supports('-moz-appearance', 'none');

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/** Takes the closed shadow roots that a driver has found. @param {ShadowRoot[]} roots */
export const adoptRoots = (...roots) => roots.forEach(root => closedRoots.set(root.host, root));

export const shadowCount = () => shadowRootsIn(document).reduce((count, root) => count + root.querySelectorAll('*').length, 0);

/** @param {Element} element */
export function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** The shadow roots at or below scope, nested ones included. @param {ParentNode} scope @returns {ShadowRoot[]} */
export function shadowRootsIn(scope) {
  const roots = [];
  const own = scope instanceof Element && shadowOf(scope);
  if (own) roots.push(own);
  for (let i = -1; i < roots.length; i++) {
    // Every selector comes through here, and counting is several times quicker than the list's iterator.
    const all = (i < 0 ? scope : roots[i]).querySelectorAll('*');
    for (let at = 0, count = all.length; at < count; at++) {
      const root = shadowOf(all[at]);
      if (root) roots.push(root);
    }
  }
  return roots;
}

/** @param {ParentNode} scope @param {string} selector @returns {Element[]} */
export function queryDeep(scope, selector) {
  return [scope, ...shadowRootsIn(scope)].flatMap(root => [...root.querySelectorAll(selector)]);
}

/** Unlike a slice of all matches, this makes no object for the rest. @param {ParentNode} scope @param {string} selector */
export const firstMatches = (scope, selector, /** @type {number} */ count) => [...scope.querySelectorAll(selector).values().take(count)];

/**
 * Calls visit on the nodes that are rendered as an element's children, and returns the shadow root that they are in, if any.
 * @param {Element} element @param {(node: Node) => void} visit
 */
export function eachFlatChild(element, visit) {
  if (element.localName === 'slot' && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length) return void assigned.forEach(node => visit(node));
  }
  const shadow = shadowOf(element);
  for (let node = (shadow ?? element).firstChild; node; node = node.nextSibling) visit(node);
  return shadow;
}

/** @param {Element} element @returns {Element | null} */
export function flatParent(element) {
  const parent = element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const closed = closedRoots.get(parent);
  const slot = closed ? [...closed.querySelectorAll('slot')].find(s => s.assignedElements().includes(element)) : element.assignedSlot;
  return slot ?? parent;
}

/** The nearest element at or above start that passes. @param {Element | null} start @param {(element: Element) => unknown} test */
export function closestFlat(start, test) {
  let element = start;
  while (element && !test(element)) element = flatParent(element);
  return element;
}

/** @param {Element} outer @param {Element | null} inner */
export function containsFlat(outer, inner) {
  return closestFlat(inner, element => element === outer) !== null;
}

/** An element's text if it has nothing else, which spares the script an object for each text node. @param {Element} element */
export function leafText(element, tag = element.localName) {
  return element.firstElementChild || tag === 'slot' || shadowOf(element) ? undefined : (element.textContent ?? '');
}

// Looked up once, as a global is slow to reach.
const computeStyle = getComputedStyle.bind(window);

/** @type {WeakMap<Element, CSSStyleDeclaration>} */
const liveStyles = new WeakMap();

/** An element's computed style is a live object, and slow to make, so it is kept for the next walk. @param {Element} element */
export function styleOf(element) {
  let style = liveStyles.get(element);
  if (!style) liveStyles.set(element, (style = computeStyle(element)));
  return style;
}

/** @param {Pick<Element, 'getBoundingClientRect'>} subject */
export function boxOf(subject) {
  const box = subject.getBoundingClientRect();
  return [box.x, box.y, box.width, box.height];
}

/** Left, top, right and bottom. @param {Element} element */
export function paddingOf(element) {
  const style = getComputedStyle(element);
  return [style.paddingLeft, style.paddingTop, style.paddingRight, style.paddingBottom].map(parseFloat);
}

/** Where a frame element draws its document. @param {Element} frame */
export function contentBox(frame) {
  const box = frame.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (frame);
  const [scaleX, scaleY] = [box.width / (offsetWidth || 1), box.height / (offsetHeight || 1)];
  const [left, top, right, bottom] = paddingOf(frame);
  return [box.x + (frame.clientLeft + left) * scaleX, box.y + (frame.clientTop + top) * scaleY,
    (frame.clientWidth - left - right) * scaleX, (frame.clientHeight - top - bottom) * scaleY];
}

/** @param {Element} element @returns {boolean} */
export function isVisible(element) {
  if (!element.checkVisibility({ visibilityProperty: true })) {
    return getComputedStyle(element).display === 'contents' && drawnBoxes(element).length > 0;
  }
  return drawnBoxes(element).length > 0;
}

/** The boxes of an element or, if it has no area itself, of its content. @param {Element} element */
export function drawnBoxes(element) {
  const withArea = (/** @type {DOMRectList} */ boxes) => [...boxes].filter(box => box.width > 0 && box.height > 0);
  const own = withArea(element.getClientRects());
  if (own.length || getComputedStyle(element).overflow !== 'visible') return own;
  const range = new Range();
  range.selectNodeContents(shadowOf(element) ?? element);
  return withArea(range.getClientRects());
}

/** Whether an element is cut down to nothing, as text for screen readers alone is. @param {Element} element */
export function isClipped(element) {
  const { width, height } = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  return (width <= 1 && height <= 1 && style.overflow !== 'visible') || /^rect\((\dpx,? ?){4}\)$/.test(style.clip) ||
    style.clipPath === 'inset(50%)';
}

/** An element and some above it, up to the body. @param {Element | null} element @returns {Element[]} */
export const lineageOf = (element, levels = 5) =>
  (element && levels ? [element, ...(element === document.body ? [] : lineageOf(flatParent(element), levels - 1))] : []);

export function activeElement() {
  let active = document.activeElement;
  for (let inner; active && (inner = shadowOf(active)?.activeElement);) active = inner;
  return active;
}

export const unrenderedTags = wordSet('script style template noscript head title');

/** Like queryDeep on the document, for shadow roots that are known. @param {ShadowRoot[]} roots @param {string} selector */
export const queryRoots = (roots, selector) => [document, ...roots].flatMap(root => [...root.querySelectorAll(selector)]);

/** The text that lies directly in an element, as beside an icon. @param {Element} element */
export const looseText = element => squeeze([...element.childNodes].map(node => (node instanceof Text ? node.data : '')).join(''));

/** How many of the rows on show a cell is in. It reaches no further than its row group. @param {HTMLTableCellElement} cell */
export function rowsSpanned(cell) {
  let shown = 1;
  for (let left = Math.min(cell.rowSpan || Infinity, 1000) - 1, row = cell.parentElement?.nextElementSibling; row &&
    left > 0; row = row.nextElementSibling) {
    if (row.localName !== 'tr') continue;
    left--;
    if (styleOf(row).display !== 'none') shown++;
  }
  return shown;
}

/** Whether there is room between a box and its neighbours, whatever the source has. @param {CSSStyleDeclaration} style */
export function hasSpaceAround(style) {
  if (!style.display.startsWith('inline-')) return style.display !== 'inline' && style.display !== 'contents';
  return [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight].some(length => parseFloat(length) > 0);
}

/** @param {Element} element @param {boolean} [classless] Whether having no class makes two elements alike. */
export function hasTwin(element, classless) {
  const look = element.getAttribute('class');
  const isTwin = (/** @type {Element | null} */ other) => other?.localName === element.localName && other.getAttribute('class') === look;
  return Boolean(look || classless) && (isTwin(element.previousElementSibling) || isTwin(element.nextElementSibling));
}

/** @param {DOMRect} one @param {DOMRect} other */
export const shareALine = (one, other) => one.top < other.bottom && other.top < one.bottom;
