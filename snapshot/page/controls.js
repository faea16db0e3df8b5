// What a person can tell is operable, whatever its role.

import { isClipped, isVisible, leafText } from './dom.js';
import { editorOf } from './editors.js';
import { standInLabel } from './names.js';
import { wordSet } from './text.js';

/** @type {WeakSet<Node>} */
export let listening = new WeakSet();

/** Takes the nodes that have click listeners, which only a driver can see. @param {Node[]} nodes */
export const adoptListeners = (...nodes) => void (listening = new WeakSet(nodes));

/** What a person would click to work an element, if anything is drawn for it. @param {Element} element */
export function surfaceOf(element) {
  return isVisible(element) && !editorOf(element) ? element : standInFor(element);
}

/** What is drawn in place of a control that is itself hidden or tiny. @param {Element} element */
export function standInFor(element) {
  if (element instanceof HTMLInputElement && element.type === 'range' && isClipped(element)) return element.parentElement ?? undefined;
  return standInLabel(element) ?? editorOf(element);
}

const containerRoles = wordSet('alert alertdialog application dialog document form grid group iframe list log main navigation region ' +
  'table tablist tabpanel toolbar tree treegrid radiogroup menubar');

const innerControls = 'a[href], button, input, select, textarea, [tabindex], [role^=menuitem], [role=option], [role=tab], [role=treeitem]';

const gridParts = wordSet('row gridcell columnheader rowheader');

/** Whether something that is no control takes the focus to be used, or can be dragged. @param {Element} element @param {string} role */
export function takesInput(element, role) {
  if (element.getAttribute('draggable') === 'true') return !containerRoles.has(role) || role === 'group';
  const index = parseInt(element.getAttribute('tabindex') ?? '');
  if (Number.isNaN(index) || containerRoles.has(role) || element === document.body) return false;
  if (gridParts.has(role)) return true;
  // Only a script can give the focus to these: to a calendar's days or a list's rows as keys move it, but also to a heading after a jump.
  const isEntry = (element.hasAttribute('aria-label') && leafText(element) !== undefined) || element.closest('li') !== null;
  if (index < 0 && (role !== '' || !isEntry)) return false;
  if (element.matches('[role=separator], [role=presentation], [role=none]') && !element.textContent?.trim()) return false;
  if (role === 'listitem' || role === 'article') return true;
  // What only scrolls, or holds what is really used, takes the focus too.
  const isHolder = [...element.querySelectorAll(innerControls)].slice(0, 20).some(inner => inner.checkVisibility());
  return !isHolder && !element.matches('pre, code') && (element instanceof HTMLElement ? element.innerText : '').length < 150;
}

/**
 * Whether a non-control answers a click, leaving out containers that merely listen for their children.
 * @param {Element} element
 * @param {boolean} pointer
 */
export function isClickable(element, pointer) {
  if (element === document.body || (element instanceof HTMLLabelElement && element.control)) return false;
  if (pointer || element.hasAttribute('onclick')) return !element.parentElement?.closest('a[href], button');
  return (listening.has(element) || element.getAttribute('tabindex') === '0') && element.querySelectorAll('*').length < 20;
}
