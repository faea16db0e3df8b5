// What the dashboard needs of a page: where its secrets are, and which field a person is typing in.

import { exposeActions } from './calls.js';
import { activeElement, boxOf, isVisible, queryDeep } from './dom.js';
import { secretFields } from './fields.js';
import { documentToken, keyOf } from './keys.js';
import { elementsShowing } from './overlay.js';
import { holdsPassword, isEditable, isTextField, personsFields } from './roles.js';

/** The field that had the focus before the person's last key. @type {Element | null} */
let personsField = null;

/** A site prints the name of an account all over its pages, so that text can be hidden only in its field. @param {Element} field */
function isAccountName(field) {
  if (!(field instanceof HTMLInputElement) || holdsPassword(field)) return false;
  const fields = queryDeep(field.form ?? document, 'input').filter(each => isTextField(each) && isVisible(each));
  const next = fields[fields.indexOf(field) + 1];
  return field.autocomplete.includes('username') || Boolean(next && holdsPassword(next));
}

exposeActions({
  /** Nothing is drawn on the page for these, so watching cannot change what a step sees. @param {{secrets: string[]}} request */
  secretBoxes: ({ secrets }) => elementsShowing(secrets, field => secretFields.has(field)).map(boxOf)
    .map(([x, y, width, height]) => ({ x, y, width, height })).filter(box => box.width && box.height),

  /** Conceals the field that has the focus, if this document has it. */
  concealFocused() {
    const active = activeElement();
    personsField = active && document.hasFocus() && isEditable(active) ? active : null;
    if (!personsField) return null;
    personsFields.add(personsField);
    return { key: keyOf(personsField), document: documentToken, accountName: isAccountName(personsField) };
  },

  concealedText: () => (personsField && isTextField(personsField) ? personsField.value : ''),
});
