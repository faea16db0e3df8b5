// Leaves a field as a person does, and reads what it then holds.

import { exposeActions } from './calls.js';
import { chosenIn } from './choices.js';
import { surfaceOf } from './controls.js';
import { activeElement } from './dom.js';
import { partnerOf, resolveField } from './fields.js';
import { hasFocus } from './focus.js';
import { nextFrame } from './handover.js';
import { readableValue } from './inspect.js';
import { elementOf } from './keys.js';
import { fieldParts, textOfParts } from './parts.js';
import { checkedState, isConcealed, isEditable, isTextField, roleOf, shownValue } from './roles.js';
/** @import { Target } from './find.js' */

/** What had the focus before the field was left. @type {HTMLElement | undefined} */
let left;

/** @param {Element} field */
function stateOf(field) {
  if (field instanceof HTMLSelectElement) return shownValue(field, '');
  if (fieldParts(field).length) return textOfParts(fieldParts(field));
  const partner = isTextField(field) && /\d{4}/.test(field.value) && elementOf(partnerOf(field));
  if (partner && isTextField(partner) && /\d{4}/.test(partner.value)) return `${field.value} – ${partner.value}`;
  const isValue = isEditable(field) || /^(slider|spinbutton|textbox)$/.test(roleOf(field));
  return checkedState(field) ?? (isValue && roleOf(field) !== 'combobox' ? readableValue(field) : chosenIn(field).join(', '));
}

exposeActions({
  /** @param {{target: Target}} request */
  async leaveField({ target }) {
    const [field, active] = [resolveField(target), activeElement()];
    const parts = [field, ...fieldParts(field), elementOf(partnerOf(field)) ?? field];
    left = parts.some(hasFocus) && active instanceof HTMLElement ? active : undefined;
    left?.blur();
    // A framework takes the value in when it next draws, and some a frame after that.
    await nextFrame();
    await nextFrame();
  },

  /** Gives the focus back for keys, unless it has gone somewhere since. */
  returnToField() {
    if (activeElement() === document.body) left?.focus();
    left = undefined;
  },

  /** @param {{target: Target}} request */
  async fieldState({ target }) {
    const field = resolveField(target);
    const text = await stateOf(field);
    // A field for tags makes one of its text, and is empty again.
    const pieces = fieldParts(field).length ? [await readableValue(field)] : !text && isTextField(field) ? chosenIn(field) : [];
    return { text, pieces, hidden: !surfaceOf(field), concealed: isConcealed(field) };
  },
});
