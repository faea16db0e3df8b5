// Fields that are made of parts: the sections of a date or a time, and the boxes of a code.

import { isVisible, lineageOf, queryDeep, shareALine } from './dom.js';
import { isTextField, roleOf, typedTypes } from './roles.js';
import { squeeze } from './text.js';

/** @param {Element} element */
export const isSection = element => !isTextField(element) && roleOf(element) === 'spinbutton' && element.hasAttribute('contenteditable');

/** A box for one character says so, or is nearly square and hints at it. @param {Element} element */
function isBox(element) {
  const mayBe = element.matches('input[maxlength="1"], input:not([maxlength]):is([size="1"], [autocomplete=one-time-code])');
  if (!mayBe || !(element instanceof HTMLInputElement) || !typedTypes.has(element.type) || !isVisible(element)) return false;
  return element.maxLength === 1 || element.offsetWidth < 2 * element.offsetHeight;
}

/** The parts of the field that an element is one of, or is the group of. It has none if it is no such field. @param {Element} element */
export function fieldParts(element) {
  const isGroup = roleOf(element) === 'group';
  const own = isGroup ? queryDeep(element, '[role=spinbutton], input').find(inner => isSection(inner) || isBox(inner)) : element;
  if (!own || !(isSection(own) || isBox(own))) return [];
  const [isAlike, least] = isSection(own) ? [isSection, 2] : [isBox, 4];
  const isOnLine = (/** @type {Element} */ other) => shareALine(own.getBoundingClientRect(), other.getBoundingClientRect());
  let parts = [own];
  // They may stand in smaller groups, as the two dates of a range do.
  for (const outer of lineageOf(own.parentElement, 4)) {
    // A library may keep the whole value in an input that no one can reach.
    const fields = queryDeep(outer, '[role=spinbutton], [contenteditable=true], input, select, textarea')
      .filter(field => isAlike(field) || (isVisible(field) && !field.matches('[aria-hidden=true], [tabindex="-1"]')));
    const isSeveral = outer.querySelectorAll('[role=group][aria-labelledby]').length > 1;
    if (isSeveral || !fields.every(field => isAlike(field) && isOnLine(field))) break;
    parts = fields;
  }
  return parts.length >= least ? parts : [];
}

/** @param {Element} part @param {string} name */
export const ariaNumber = (part, name) => parseFloat(part.getAttribute('aria-value' + name) ?? '');

/** What the parts hold together, as it is drawn. A section that shows only its placeholder has no value. @param {Element[]} parts */
export function textOfParts(parts) {
  if (!isSection(parts[0])) return parts.map(box => /** @type {HTMLInputElement} */ (box).value).join('');
  if (parts.every(part => Number.isNaN(ariaNumber(part, 'now')))) return '';
  const all = new Range();
  all.setStartBefore(parts[0]);
  all.setEndAfter(parts[parts.length - 1]);
  return squeeze(all.toString().replace(/\p{Cf}/gu, ''));
}
