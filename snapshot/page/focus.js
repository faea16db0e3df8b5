// The text, focus and selection of a field.

import { Refusal } from './calls.js';
import { activeElement, closestFlat, containsFlat } from './dom.js';
import { sketch } from './find.js';
import { isDisabled, isEditable, isEditingHost, isTextField, typedTypes } from './roles.js';

/** @param {Element} element */
export const heldText = element =>
  (isTextField(element) ? element.value : /** @type {HTMLElement} */ (element).innerText.replace(/\n$/, ''));

/** @param {Element} element */
export function takeFocus(element) {
  const host = closestFlat(element, isEditingHost) ?? element;
  if (host instanceof HTMLElement || host instanceof SVGElement) host.focus();
  if (!containsFlat(host, activeElement())) {
    throw new Refusal('unfocusable', activeElement() === document.body ? undefined : sketch(activeElement() ?? element));
  }
}

/** @param {Element} element */
export function selectAllOf(element) {
  if (isTextField(element)) element.select();
  else getSelection()?.selectAllChildren(element);
}

/** @param {Element} element */
export function putCaretAtEnd(element) {
  if (!isTextField(element)) {
    selectAllOf(element);
    getSelection()?.modify('move', 'forward', 'documentboundary');
    // Firefox does not know that move.
    if (!getSelection()?.isCollapsed) getSelection()?.collapseToEnd();
  } else if (element.selectionStart !== null) {
    element.setSelectionRange(element.value.length, element.value.length);
  } else if (typedTypes.has(element.type)) {
    // Email and number fields offer no caret, but a new value puts it at the end.
    for (const text of ['', element.value]) Reflect.set(HTMLInputElement.prototype, 'value', text, element);
  }
}

/** @param {Element} element */
export function announceChange(element) {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

/** @param {Element} element */
export function requireUnlocked(element) {
  if (isDisabled(element)) throw new Refusal('disabled');
  if ((isTextField(element) && element.readOnly) || element.getAttribute('aria-readonly') === 'true') throw new Refusal('readonly');
}

/** @param {Element} field */
export function hasFocus(field) {
  const active = activeElement();
  return containsFlat(closestFlat(field, isEditingHost) ?? field, active) || (isEditable(active) && containsFlat(active, field));
}
