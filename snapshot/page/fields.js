// Gets values into form fields, and reads back what they hold.

import { exposeActions, Refusal } from './calls.js';
import { selectBehind } from './choices.js';
import { isVisible, lineageOf, queryDeep, shadowOf, shareALine } from './dom.js';
import { editorFor, editorOf, inputOf } from './editors.js';
import { resolve, sketch } from './find.js';
import { awaitFlutterFocus } from './flutter.js';
import { announceChange, hasFocus, heldText, putCaretAtEnd, requireUnlocked, selectAllOf, takeFocus } from './focus.js';
import { disarm, swallow } from './guard.js';
import { nextFrame } from './handover.js';
import { documentToken, elementOf, keyOf, pinOf } from './keys.js';
import { beginChoosing, drawnListOf } from './lists.js';
import { follow } from './model.js';
import { findMeant } from './options.js';
import { isSection, fieldParts } from './parts.js';
import { reach } from './pointer.js';
import { isInputProxy } from './proxies.js';
import {
  checkedState, controlOf, expandedState, isConcealed, isDisabled, isEditable, isTextField, passwordFields, personsFields, pickedTypes,
  rangeStates, roleOf, shownValue,
} from './roles.js';
import { drawnSwitchIsOn } from './switches.js';
import { squeeze } from './text.js';
import { armTextGuard } from './typing.js';
/** @import { Target } from './find.js' */
/** @import { Wanted } from './options.js' */

/** A custom element with one field inside stands for that field. @param {Target} target */
export function resolveField(target) {
  const element = controlOf(resolve(target, true));
  const editor = editorFor(element);
  if (editor) return inputOf(editor) ?? element;
  const inner = isEditable(element) ? [] : [...(shadowOf(element)?.querySelectorAll('input, textarea, select') ?? [])];
  return inner.length === 1 ? inner[0] : element;
}

/** The prototype's setter gets past frameworks that watch the element's own. @param {HTMLInputElement} input @param {string} value */
function setPicked(input, value) {
  const set = (/** @type {string} */ text) => Reflect.set(HTMLInputElement.prototype, 'value', text, input);
  const before = input.value;
  set(value);
  if (input.type === 'range' ? Number(input.value) !== Number(value) : input.value.toLowerCase() !== value.toLowerCase()) {
    set(before);
    throw new Refusal('bad value',
      `type=${input.type}` + (input.type === 'range' ? ` min=${input.min || 0} max=${input.max || 100} step=${input.step || 1}` : ''));
  }
  announceChange(input);
}

/** Whether a native field of some type takes a text as it is. @param {string} type @param {string} text */
function isValueOf(type, text) {
  return Object.assign(document.createElement('input'), { type, value: text }).value === text;
}

/**
 * The inpage.FieldKind of a field that cannot simply be given a text.
 * @param {Element} element @param {string} text @param {boolean} isDate @param {boolean} respelled
 */
function specialKind(element, text, isDate, respelled) {
  const [part] = fieldParts(element);
  if (part && (isSection(part) || [...text].length !== 1)) return isSection(part) ? 'sections' : 'boxes';
  if (!isEditable(element) && /^(slider|spinbutton)$/.test(roleOf(element))) {
    requireUnlocked(element);
    return 'stepper';
  }
  if (!(element instanceof HTMLInputElement)) return isDate && !isEditable(element) && element.matches(popupOwners) ? 'picker' : '';
  if (element.readOnly) return isDate ? 'picker' : '';
  if (isDate && !respelled && element.type === 'text') return 'written date';
  const type = element.type === 'range' ? 'number' : element.type;
  return !respelled && /^(date|datetime-local|month|time|number)$/.test(type) && !isValueOf(type, text) ? type : '';
}

/** The key of the field for the end of a range, which stands in one frame with that for its start. @param {Element} start */
export function partnerOf(start) {
  const frame = lineageOf(start, 4).find(outer => outer.querySelectorAll('input:not([type=hidden])').length > 1);
  const fields = frame && !frame.querySelector('label') ? queryDeep(frame, 'input').filter(isVisible) : [];
  const isPair = fields.length === 2 && fields[0] === start && shareALine(start.getBoundingClientRect(), fields[1].getBoundingClientRect());
  return isPair ? keyOf(fields[1]) : 0;
}

const popupOwners = '[aria-haspopup], [aria-expanded], [role=combobox]';

/**
 * The options of a native list for some choices, each of which is the first of its alternatives that is there.
 * @param {HTMLSelectElement | HTMLDataListElement} list @param {Wanted[][]} choices
 */
function findNative(list, choices) {
  const options = [...list.options]
    .map(option => ({ option, label: squeeze(option.label || option.value), parts: [], values: [option.value] }));
  const found = choices.map(alternatives => alternatives.values().map(wanted => findMeant(options, wanted)?.found[0]).find(Boolean));
  const missing = found.indexOf(undefined);
  if (missing >= 0) return { chosen: /** @type {HTMLOptionElement[]} */ ([]), labels: options.map(({ label }) => label), missing };
  const chosen = found.map(one => /** @type {HTMLOptionElement} */ (one?.option));
  const disabled = chosen.find(option => option.matches(':disabled'));
  if (disabled) throw new Refusal('disabled', sketch(disabled));
  return { chosen, labels: found.map(one => one?.label), values: chosen.map(option => option.value) };
}

/** Chooses from the suggestions that the browser itself would draw. @param {HTMLInputElement} input @param {Wanted[][]} choices */
async function takeSuggestion(input, choices) {
  if (choices.length > 1 || !input.list) throw new Refusal('one only');
  requireUnlocked(input);
  const { chosen, ...outcome } = findNative(input.list, choices);
  await reach(input);
  if (chosen.length) setPicked(input, chosen[0].value);
  return outcome;
}

/** The fields that hold a secret, which are never read out, and the text that it made there. @type {WeakMap<Element, string>} */
export const secretFields = new WeakMap();

/** @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} secret */
function enterSecret(field, secret) {
  passwordFields.add(field);
  secretFields.delete(field);
  document.execCommand('insertText', false, secret);
  secretFields.set(field, field.value);
  for (const type of ['copy', 'cut', 'dragstart', 'beforeinput', 'input']) field.addEventListener(type, keepSecretWhole, true);
}

/** A secret can be added to or replaced, but not taken out or edited into something that redaction would miss. @param {Event} event */
function keepSecretWhole(event) {
  const field = /** @type {HTMLInputElement} */ (event.currentTarget);
  const secret = secretFields.get(field);
  if (!(event instanceof InputEvent)) {
    if (secret && event.type !== 'input') swallow(event);
  } else if (event.type === 'beforeinput') {
    if (event.inputType.startsWith('history')) swallow(event);
  } else if (secret !== undefined && !(secret && field.value.includes(secret))) {
    // The prototype's setter leaves it to the event to tell a framework.
    if (field.value !== event.data) Reflect.set(Object.getPrototypeOf(field), 'value', event.data ?? '', field);
    secretFields.delete(field);
  }
}

/**
 * The drawn switch that was read last, with a way to find it again after a redraw.
 * @type {{element: Element, find: () => Element} | undefined}
 */
let drawnSwitch;

/** @param {Element} element */
const pressedOrChecked = element => checkedState(element) ?? element.getAttribute('aria-pressed');

exposeActions({
  /**
   * Readies a field for text: focused, with all of it selected or the caret at its end.
   * With origin, the text is a secret, and goes in at once so that nothing can move the focus first.
   * @param {{target: Target, text: string, replace: boolean, origin?: string, isDate: boolean, respelled: boolean}} request
   */
  async beginText({ target, text, replace, origin, isDate, respelled }) {
    const element = resolveField(target);
    const kind = origin ? '' : editorOf(element) ? 'editor' : replace && specialKind(element, text, isDate, respelled);
    if (kind) {
      if (isDisabled(element)) throw new Refusal('disabled');
      await reach(element);
      return { kind, ...pinOf(element), pattern: element.getAttribute('placeholder') ?? '', partner: partnerOf(element) };
    }
    if (replace && isInputProxy(element)) throw new Refusal('drawn editor');
    if (replace && !isEditable(element)) throw new Refusal('not editable', sketch(element));
    if (origin && !isTextField(element)) throw new Refusal('not for secrets', sketch(element));
    requireUnlocked(element);
    await reach(element);
    if (origin && origin !== self.origin) throw new Refusal('gone');
    const field = { key: keyOf(element), document: documentToken, password: isConcealed(element),
      editable: isEditable(element) && !isInputProxy(element), done: false, before: '' };
    if (replace && isTextField(element)) {
      if (element.maxLength >= 0 && text.length > element.maxLength) throw new Refusal('too long', `maxlength=${element.maxLength}`);
      if (element.type === 'number' && text.trim() && Number.isNaN(Number(text))) throw new Refusal('bad value', 'type=number');
    }
    takeFocus(element);
    if (!origin) await awaitFlutterFocus(element);
    if (replace && element instanceof HTMLInputElement && pickedTypes.has(element.type)) {
      setPicked(element, text);
      return { ...field, done: true };
    }
    if (field.editable) {
      field.before = heldText(element);
      if (replace) personsFields.delete(element);
      if (replace) selectAllOf(element);
      else putCaretAtEnd(element);
    }
    if (origin) {
      enterSecret(/** @type {HTMLInputElement} */ (element), text);
      return { ...field, done: true };
    }
    armTextGuard(element, replace ? 0 : [...text].length);
    return field;
  },

  /** @param {{target: Target}} request */
  endText({ target }) {
    const { hit } = disarm();
    const element = target.document === documentToken && elementOf(target.key ?? 0);
    if (!element) throw new Refusal('gone');
    return { hit, text: isEditable(element) ? heldText(element) : '' };
  },

  /** @param {{target: Target}} request */
  focus({ target }) {
    const element = resolveField(target);
    if (!isVisible(element)) throw new Refusal('hidden');
    if (element.matches(':disabled')) throw new Refusal('disabled');
    takeFocus(element);
  },

  /** @param {{target: Target, choices: Wanted[][]}} request */
  async select({ target, choices }) {
    const select = resolveField(target);
    if (select instanceof HTMLInputElement && select.list) return takeSuggestion(select, choices);
    const drawn = drawnListOf(select);
    if (drawn) {
      if (choices.length > 1 && selectBehind(drawn)?.multiple === false) throw new Refusal('one only');
      beginChoosing(drawn);
      return { drawn: true, ...pinOf(drawn) };
    }
    if (!(select instanceof HTMLSelectElement)) throw new Refusal('not a select', sketch(select));
    if (choices.length > 1 && !select.multiple) throw new Refusal('one only');
    requireUnlocked(select);
    await reach(select);
    const { chosen, ...outcome } = findNative(select, choices);
    if (!chosen.length) return outcome;
    for (const option of select.options) option.selected = chosen.includes(option);
    announceChange(select);
    await Promise.resolve();
    const undone = () => chosen.some(option => option.isConnected && !option.selected);
    // A framework puts the old choice back until it has drawn the new one.
    for (const until = performance.now() + 500; undone() && performance.now() < until;) await nextFrame();
    if (undone()) throw new Refusal('reverted', shownValue(select, ''));
    return outcome;
  },

  /** Gives a slider or spin button the focus, and reads it once it has drawn. @param {{target: Target}} request */
  async stepperState({ target }) {
    const control = resolve(target);
    if (!hasFocus(control)) takeFocus(control);
    await nextFrame();
    await nextFrame();
    const [now, min, max] = ['now', 'min', 'max'].map(name => parseFloat(control.getAttribute('aria-value' + name) ?? ''));
    return { now: Number.isNaN(now) ? parseFloat(control.textContent ?? '') || 0 : now, min, max, range: rangeStates(control).join(' ') };
  },

  /**
   * Reads a toggle, even one that its own click has removed.
   * @param {{target: Target, after?: boolean, expanding?: boolean, itself?: boolean}} request
   */
  toggleState({ target, after, expanding, itself }) {
    let found = after ? target.document === documentToken && elementOf(target.key ?? 0) : resolve(target, true);
    if (!found) throw new Refusal('gone');
    // A drawn switch can be read only while it is drawn.
    if (after && drawnSwitch?.element === found) found = drawnSwitch.find();
    else if (drawnSwitchIsOn(found) !== undefined) drawnSwitch = { element: found, find: follow(found) };
    const stateOf = expanding ? expandedState : pressedOrChecked;
    const own = expanding ? found.closest('summary') ?? found : controlOf(found);
    const kinds = expanding ? 'summary, [aria-expanded]' : 'input[type=checkbox], input[type=radio]';
    const inner = stateOf(own) === null && !itself ? queryDeep(found, kinds) : [];
    const element = inner.length === 1 ? inner[0] : own;
    const state = stateOf(element);
    if (state === null) throw new Refusal(expanding ? 'not expandable' : 'not checkable', sketch(element));
    return { state, radio: roleOf(element).endsWith('radio'), removed: !element.isConnected, key: keyOf(element), document: documentToken };
  },
});
