// What a person can tell is operable, whatever its role.

import { closestFlat, firstMatches, flatParent, hasTwin, isClipped, isVisible, leafText, styleOf } from './dom.js';
import { editorOf } from './editors.js';
import { standInLabel } from './names.js';
import { oncePerPass } from './pass.js';
import { controlRoles, roleOf } from './roles.js';
import { anyOf, elementsMatching, selectorSearch } from './sheets.js';
import { wordSet } from './text.js';
/** @import { Around } from './walk.js' */

/**
 * @typedef {'hand' | 'listener' | 'focus'} Sign What shows that an element is operable: a pointer (hand) cursor, a listener for clicks
 * or drags, or that it takes the focus.
 */

/** @type {WeakSet<Node>} */
let listening = new WeakSet();
/** The selectors that listeners look for around what was clicked. @type {string[]} */
let delegated = [];

/** Takes what only a driver can see: the nodes that have click listeners. @param {Node[]} nodes */
export const adoptListeners = (...nodes) => void (listening = new WeakSet(nodes));

/** Takes the source of those listeners, to find the elements that they act for. @param {string[]} sources */
export function adoptHandlers(sources) {
  // Skip negated calls, as in !target.closest('.x'): they name what the listener ignores.
  const call = /\.(?<!![\w.?]{0,40})(?:(closest|matches)|classList\.contains)\(\s*(['"`])((?:(?!\2)[^\\$]){1,200})\2\s*\)/;
  const sought = new RegExp(`${call.source}|target\\.dataset\\.(\\w+)`, 'g');
  delegated = [...new Set(sources.flatMap(source => [...source.matchAll(sought)]).map(([, method, , text, data]) =>
    (data ? `[data-${data.replace(/[A-Z]/g, '-$&').toLowerCase()}]` : method ? text : '.' + CSS.escape(text))))]
    .filter(selector => CSS.supports(`selector(:is(${selector}))`));
}

const delegates = oncePerPass(() => new Set([...elementsMatching(delegated)]
  .filter(element => listening.has(document) || closestFlat(flatParent(element), outer => listening.has(outer)))));

const handRules = selectorSearch(rule => rule.style.cursor === 'pointer' && rule.selectorText);
const handSelector = oncePerPass(() => anyOf(handRules()));
/** The elements that show a hand only once the pointer is over them. */
const handOnHover = oncePerPass(() =>
  elementsMatching(handRules().filter(selector => /:hover$/.test(selector)).map(selector => selector.replaceAll(':hover', ':is(*)'))));

/** Whether an element has a hand by a rule of its own, and not only as a part of something that has. @param {Element} element */
export const showsOwnHand = element => styleOf(element).cursor === 'pointer' &&
  (styleOf(flatParent(element) ?? element).cursor !== 'pointer' || Reflect.get(element, 'style')?.cursor === 'pointer' ||
    element.matches(handSelector()));

/** Whether an element is a shape with its words on it, among others of its kind. @param {Element} element */
function isDiagramNode(element) {
  if (element.localName !== 'g' || !hasTwin(element, true)) return false;
  const shape = element.querySelector(':scope > :is(rect, circle, ellipse, polygon, path)')?.getBoundingClientRect();
  const words = shape && !element.querySelector('g > :is(rect, circle, ellipse, polygon) ~ g > :is(circle, ellipse, polygon)') &&
    element.querySelector('text, foreignObject')?.getBoundingClientRect();
  return Boolean(shape && words && words.width > 0 && words.left >= shape.left - 1 && words.right <= shape.right + 1 &&
    words.top >= shape.top - 1 && words.bottom <= shape.bottom + 1);
}

/** The few elements that a rule for :hover or a listener around them may mark. */
const otherwiseMarked = oncePerPass(() => new Set([...handOnHover(), ...delegates()]));

/** A label that the markup ties to no control. @param {Element | null} element */
export const isLooseLabel = element => element instanceof HTMLLabelElement && !element.control;

const typedInto = 'select, textarea, [contenteditable=true], input:not([type=checkbox], [type=radio], [type=file], [type=hidden])';

/** Such a label may have a hand or a listener, but is only the label of what follows it. @param {Element} label */
const leadsToField = ({ nextElementSibling: next }) => Boolean(next?.matches(typedInto) || next?.querySelector(typedInto));

/** @param {Element} element @param {string} cursor @param {Around} around @returns {Sign | undefined} */
export function signOf(element, cursor, around) {
  const mayShowHand = !around.inControl && (cursor === 'pointer' || cursor !== around.cursor);
  const hasOwnListener = listening.has(element) || element.hasAttribute('onclick');
  if (!mayShowHand && !hasOwnListener && element.localName !== 'g' && !otherwiseMarked().has(element)) return undefined;
  const hasHand = !around.inControl && (cursor === 'pointer' ? around.cursor !== cursor || showsOwnHand(element)
    : cursor === 'auto' && handOnHover().has(element));
  const isDragged = !around.inControl && ((cursor !== around.cursor && /^(grab|move)$/.test(cursor)) || isDiagramNode(element));
  const listens = hasOwnListener || (!around.inControl && delegates().has(element));
  if (!hasHand && !listens && !isDragged) return undefined;
  if (element === document.body || element === document.documentElement) return undefined;
  if (element instanceof HTMLLabelElement && element.control && surfaceOf(element.control)) return undefined;
  if (isLooseLabel(element) && leadsToField(element)) return undefined;
  if (!controlRoles.has(roleOf(element)) && (styleOf(element).pointerEvents === 'none' || !isVisible(element))) return undefined;
  return hasHand ? 'hand' : 'listener';
}

/** What a person would click to work an element, if anything is drawn for it. @param {Element} element */
export function surfaceOf(element) {
  return isVisible(element) && !editorOf(element) ? element : standInFor(element);
}

/** What is drawn in place of a control that is itself hidden or tiny. @param {Element} element */
export function standInFor(element) {
  if (element instanceof HTMLInputElement && element.type === 'range' && isClipped(element)) return element.parentElement ?? undefined;
  return standInLabel(element) ?? editorOf(element);
}

export const containerRoles = wordSet('alert alertdialog application dialog document form grid group iframe list log main navigation ' +
  'region table tablist tabpanel toolbar tree treegrid radiogroup menubar banner complementary contentinfo');

export const innerControls =
  'a[href], button, input, select, textarea, [tabindex], [role^=menuitem], [role=option], [role=tab], [role=treeitem]';

const gridParts = wordSet('row gridcell columnheader rowheader');

/** Whether something that is no control takes the focus to be used, or can be dragged. @param {Element} element @param {string} role */
export function takesInput(element, role) {
  if (element.getAttribute('draggable') === 'true') return !containerRoles.has(role) || role === 'group';
  const index = parseInt(element.getAttribute('tabindex') ?? '');
  // A node of a diagram is a group.
  const isContainer = containerRoles.has(role) && (role !== 'group' || index < 0);
  if (Number.isNaN(index) || isContainer || element === document.body) return false;
  if (gridParts.has(role)) return true;
  // Only a script can give the focus to these: to a calendar's days or a list's rows as keys move it, but also to a heading after a jump.
  const isEntry = (element.hasAttribute('aria-label') && leafText(element) !== undefined) || element.closest('li') !== null;
  if (index < 0 && (role !== '' || !isEntry)) return false;
  if (element.matches('[role=separator], [role=presentation], [role=none]') && !element.textContent?.trim()) return false;
  if (role === 'listitem' || role === 'article') return true;
  // What only scrolls, or holds what is really used, takes the focus too.
  const isHolder = firstMatches(element, innerControls, 20).some(inner => inner.checkVisibility());
  return !isHolder && !element.matches('pre, code') && (element instanceof HTMLElement ? element.innerText : '').length < 150;
}
