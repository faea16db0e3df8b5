// Keeps text in the field that it is meant for, when the page moves the focus.

import { exposeActions, Refusal } from './calls.js';
import { activeElement, closestFlat, containsFlat, isVisible, queryDeep } from './dom.js';
import { sketch } from './find.js';
import { hasFocus, heldText, putCaretAtEnd, takeFocus } from './focus.js';
import { arm, guard, guardLifetime, swallow } from './guard.js';
import { nextFrame } from './handover.js';
import { isEditable, isTextField } from './roles.js';
import { squeeze } from './text.js';

/**
 * @typedef {object} Typing
 * @property {Element | null} field Where keys must go, if anywhere in particular.
 * @property {number} length How many keys there are in all; 0 for text that goes in at once.
 * @property {string} entered What has been typed into the field.
 * @property {boolean} strayed The last key was on its way to another element, and was swallowed.
 * @property {boolean} movedOn The text has rightly left its first field.
 * @property {boolean} [boxed] It did so for what looks like the next box of a code.
 */

/** @type {Typing | undefined} */
let typing;

/** @param {Element} field */
const isFull = field => isTextField(field) && field.maxLength > 0 && field.value.length >= field.maxLength;

/**
 * Whether two fields are neighbours in a code that has a box for each character.
 * @param {Element} field
 * @param {Element} next
 * @param {number} length
 */
function areCodeBoxes(field, next, length) {
  const group = closestFlat(field, outer => containsFlat(outer, next));
  const around = [group, group?.parentElement].map(scope => (scope ? queryDeep(scope, 'input').filter(isVisible) : []));
  return heldText(field).length === 1 && around.some(boxes => boxes.length >= Math.max(length, 3) &&
    boxes.indexOf(next) === boxes.indexOf(field) + 1 && boxes.every(box => heldText(box).length <= 1));
}

/**
 * Whether the page moved the focus on purpose, so that typing should go on in the new field.
 * @param {Element} field @param {Typing} typing
 */
function wasFocusPassedOn(field, typing) {
  const [next, entered] = [activeElement(), typing.entered];
  if (!isEditable(next)) return false;
  // An editor that is drawn anew, or a search box that opens a larger one, takes the text along.
  const hasTakenText = entered.trim() && squeeze(heldText(next)).endsWith(squeeze(entered));
  if (hasTakenText && (!isVisible(field) || heldText(next) === entered)) return true;
  const follows = field.compareDocumentPosition(next) & (Node.DOCUMENT_POSITION_FOLLOWING | Node.DOCUMENT_POSITION_DISCONNECTED);
  typing.boxed = !isFull(field) && areCodeBoxes(field, next, typing.length);
  return Boolean(follows) && (isFull(field) || typing.boxed);
}

/** Whether a key would now reach the right place. @param {Typing} typing */
function isFocusRight(typing) {
  if (!typing.field || hasFocus(typing.field)) return true;
  if (!wasFocusPassedOn(typing.field, typing)) return false;
  [typing.field, typing.movedOn] = [activeElement(), true];
  return true;
}

/** Swallows text that would go to a field which has stolen the focus. @param {Element} element @param {number} length */
export function armTextGuard(element, length) {
  /** @type {Typing} */
  const current = { field: length && isEditable(element) ? element : null, length, entered: '', strayed: false, movedOn: false };
  typing = current;
  arm((event, armed) => {
    if (event instanceof MouseEvent) return;
    if (armed.hit === 'unseen') armed.hit = hasFocus(element) ? 'landed' : 'missed';
    if (event.type !== 'input' && !isFocusRight(current)) current.strayed = true;
    if (armed.hit === 'missed' || current.strayed) swallow(event);
  });
}

exposeActions({
  /**
   * Tells whether a key went in, and unless it was the last, sees that the next one will.
   * @param {{key: string, last: boolean}} request
   */
  async afterKey({ key, last }) {
    const current = typing;
    if (!current || !guard) throw new Refusal('gone');
    const strayed = current.strayed || guard.hit === 'missed';
    Object.assign(guard, { hit: 'landed', until: performance.now() + guardLifetime });
    current.strayed = false;
    if (!strayed) current.entered += key;
    const field = current.field;
    if (!field || (last && !strayed)) return { strayed, movedOn: current.movedOn };

    // Some pages pass the focus on only when they next draw.
    if ((isFull(field) || current.boxed) && hasFocus(field)) await nextFrame();
    // A code's box passes the focus on after one character. This field kept it, so it has stolen the focus.
    if (current.boxed && !strayed && hasFocus(field) && key !== '\n') throw new Refusal('unfocusable', sketch(field));
    if (!strayed && (key === '\t' || key === '\n')) {
      // Moving the focus is what these keys are for.
      [current.field, current.entered] = [isEditable(activeElement()) ? activeElement() : null, ''];
    } else if (!isFocusRight(current)) {
      takeFocus(field);
      if (!isTextField(field)) putCaretAtEnd(field);
    }
    return { strayed, movedOn: current.movedOn };
  },
});
