// Finds words in an element, and selects them.

import { exposeActions, Refusal } from './calls.js';
import { activeElement } from './dom.js';
import { selectInEditor, wholeText } from './editing.js';
import { editorOf } from './editors.js';
import { resolveField } from './fields.js';
import { resolve } from './find.js';
import { heldText, selectAllOf, takeFocus } from './focus.js';
import { nextFrame } from './handover.js';
import { findOccurrences, findPassages } from './passages.js';
import { reach } from './pointer.js';
import { isConcealed, isEditable, isTextField } from './roles.js';
import { squeeze } from './text.js';
/** @import { Target } from './find.js' */

/** @template T @param {T[]} found @param {number | null} nth */
function oneOccurrence(found, nth) {
  if (found.length > 1 && nth === null) throw new Refusal('repeated words', `${found.length} times`);
  const chosen = found.at(nth ?? 0);
  if (!chosen) throw new Refusal('no words', found.length ? `they are there ${found.length} times` : undefined);
  return chosen;
}

/** Selects in a field or a code editor. @param {Element} field @param {string} words @param {number | null} nth */
async function selectInField(field, words, nth) {
  const editor = editorOf(field);
  takeFocus(field);
  const text = editor ? await wholeText(editor) : heldText(field);
  const [start, end] = words ? oneOccurrence(findOccurrences(text, words), nth) : [0, text.length];
  if (editor) await selectInEditor(editor, start, end, text.length);
  else if (!words) selectAllOf(field);
  else if (isTextField(field) && field.selectionStart !== null) field.setSelectionRange(start, end);
  else throw new Refusal('no part');
  return isConcealed(field) ? '' : text.slice(start, end);
}

/** @param {Element} element @param {string} words @param {number | null} nth */
async function selectInPage(element, words, nth) {
  if (isEditable(element)) {
    takeFocus(element);
    // An editor puts its own selection back when it gets the focus.
    await nextFrame();
  } else if (activeElement() instanceof HTMLElement) {
    /** @type {HTMLElement} */ (activeElement()).blur();
  }
  if (words) {
    const range = oneOccurrence(findPassages(element, words), nth);
    getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  } else {
    selectAllOf(element);
  }
  // Editors learn of it by an event that comes later, and may then move it.
  await nextFrame();
  await nextFrame();
  const selected = String(getSelection());
  const kept = words ? squeeze(selected).toLowerCase() === squeeze(words).toLowerCase() : selected.trim();
  if (!kept) throw new Refusal('unselected');
  return selected;
}

exposeActions({
  /** @param {{target: Target, text: string, nth: number | null}} request */
  async selectText({ target, text, nth }) {
    const field = resolveField(target);
    if (text && isConcealed(field)) throw new Refusal('no part');
    const inField = isTextField(field) || editorOf(field);
    const element = inField ? field : resolve(target, true);
    await reach(element);
    return inField ? selectInField(element, text, nth) : selectInPage(element, text, nth);
  },
});
