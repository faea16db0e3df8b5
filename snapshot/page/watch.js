// Logs what an action does to this document. Package settle makes its verdict from that.

import { exposeActions } from './calls.js';
import { changeCounts, changeListeners, lastMutation, observeChanges } from './calm.js';
import { surfaceOf } from './controls.js';
import { formElementOf } from './details.js';
import { activeElement, closestFlat, containsFlat, flatParent, isVisible, lineageOf, queryRoots, shadowRootsIn } from './dom.js';
import { askPage } from './editors.js';
import { sketch } from './find.js';
import { heldText } from './focus.js';
import { validationMessageOf, sendButtons } from './forms.js';
import { flushPendingTasks, later } from './handover.js';
import { editedFields, fieldSelector, maxMessages, messagesShown } from './messages.js';
import { beginMotion, motions, scriptAnimates } from './motion.js';
import { nameOf } from './names.js';
import { beginPass } from './pass.js';
import { rowSelector } from './records.js';
import { checkedState, controlOf, isControl, isDisabled, isEditable, roleOf } from './roles.js';
import { dialogSelector, isPDF } from './screen.js';
import { squeeze } from './text.js';
/** @import { Message } from './messages.js' */

/**
 * @typedef {object} ActionLog
 * @property {{any: number, nodes: number}} changes The page's changeCounts when it began.
 * @property {Map<Element, string>} priorMessages The messages that the page had then.
 * @property {Map<string, Message>} shown Those that it has had since, by their text.
 * @property {Element[]} filled The edited fields that held text.
 * @property {Element[]} invalid The fields that the browser has found fault with.
 * @property {number} presses
 * @property {number} until When it stops looking for messages by itself.
 * @property {boolean} [changed] Something has happened that leaves no trace in the DOM.
 * @property {boolean} [edits]
 * @property {Element} [pressed] The button that was pressed, or the field in which Enter was.
 * @property {Element | null} [form] What holds it and its fields.
 * @property {boolean} [submitted]
 * @property {{element: Element, state: string | null, label: string}} [box]
 */

const maxEditedFields = 100;
/** For how long after an action began a message that comes and goes is noticed. */
const actionLogLifetime = 30000;

/** @param {Message[]} priorMessages @returns {ActionLog} */
const newActionLog = priorMessages => ({
  changes: { ...changeCounts }, priorMessages: new Map(priorMessages.map(({ element, text }) => [element, text])), shown: new Map(),
  filled: [...editedFields].filter(field => isEditable(field) && heldText(field)), invalid: [], presses: 0, until: 0,
});

let actionLog = newActionLog([]);

/** @param {Element} field */
const fieldName = field => field.getAttribute('name') || field.id || nameOf(field);

/** The form of a button or field or, where there is none, the nearest thing around it that has a field. @param {Element} element */
export function holderOf(element) {
  return formElementOf(element) ?? closestFlat(flatParent(element), outer =>
    outer.querySelector(fieldSelector) || [...editedFields].some(field => containsFlat(outer, field)));
}

/** @param {Element} element */
function notePress(element) {
  const form = holderOf(element);
  // Where a form has a button that sends it, its other buttons do something else.
  const submitButtons = form instanceof HTMLFormElement && !isEditable(element) ? sendButtons(form) : [];
  if (submitButtons.length && !submitButtons.includes(element)) return;
  const hasEditedField = [...editedFields].some(field => form && containsFlat(form, field));
  const isSmallBox = form !== document.body && (form?.childElementCount ?? 0) < 30 && !form?.querySelector('main, nav');
  const isForm = form?.matches(`form, ${dialogSelector}`) || hasEditedField || isSmallBox;
  [actionLog.pressed, actionLog.form] = [element, isForm ? form : null];
}

/** The text that identifies a checkbox, as a list may reuse its element for another record. @param {Element} box */
const boxLabel = box => squeeze(box.closest(rowSelector)?.textContent) || nameOf(box);

/** @param {Element} target */
function notePointer(target) {
  const near = closestFlat(target, outer => isControl(outer) || outer.localName === 'label') ?? target;
  const control = controlOf(near);
  const [role, state] = [roleOf(control), checkedState(control)];
  const isBox = state !== null && /checkbox|radio|switch/.test(role) && !(role.endsWith('radio') && state === 'true');
  actionLog.box = ++actionLog.presses === 1 && isBox ? { element: control, state, label: boxLabel(control) } : undefined;
  actionLog.changed ||= target.matches('canvas, video, audio, iframe') || isEditable(control) || control.matches('input, select');
  if ((role === 'button' || !isControl(control)) && !control.matches('[aria-haspopup], [aria-expanded], summary')) notePress(control);
}

/** @param {Event} event */
function noteEvent(event) {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return void (actionLog.changed = true);
  if (event instanceof MouseEvent) {
    if (event.button === 0) notePointer(target);
  } else if (event instanceof KeyboardEvent) {
    const pressesButton = ['Enter', ' '].includes(event.key) && roleOf(target) === 'button';
    if (pressesButton || (event.key === 'Enter' && target.matches('input'))) notePress(target);
  } else if (event.type === 'submit') {
    [actionLog.submitted, actionLog.form] = [true, target];
  } else if (event.type === 'invalid') {
    actionLog.invalid.push(target);
  } else if (event.type === 'input') {
    actionLog.edits = actionLog.changed = true;
    if (editedFields.size >= maxEditedFields) editedFields.delete(/** @type {Element} */ (editedFields.values().next().value));
    editedFields.add(target);
  } else {
    actionLog.changed ||= event.type !== 'focusin' || isEditable(target);
  }
}

/** These do not leave their shadow root. */
const formEvents = ['submit', 'invalid', 'reset', 'toggle'];

/** @param {ShadowRoot[]} roots */
function listenForAction(roots) {
  for (const type of [...formEvents, 'pointerdown', 'keydown', 'input', 'focusin', 'scroll', 'copy', 'play', 'pause', 'fullscreenchange']) {
    addEventListener(type, noteEvent, { capture: true, passive: true });
  }
  for (const root of roots) for (const type of formEvents) root.addEventListener(type, noteEvent, true);
}

/** The last search for messages, which holds until the page changes. */
let lastSearch = { at: -1, cost: 0, roots: /** @type {ShadowRoot[]} */ ([]), messages: /** @type {Message[]} */ ([]) };

function searchForMessages() {
  if (lastSearch.at !== changeCounts.any) {
    const [began, roots] = [performance.now(), shadowRootsIn(document)];
    roots.forEach(observeChanges);
    const messages = messagesShown(roots);
    // A transition shows or hides things without another change.
    const at = document.getAnimations().length ? -1 : changeCounts.any;
    lastSearch = { at, roots, messages, cost: performance.now() - began };
  }
  for (const message of lastSearch.messages) if (actionLog.shown.size < 4 * maxMessages) actionLog.shown.set(message.text, message);
  return lastSearch.messages;
}

let searchIsDue = false;

/** A message may be gone again before anyone asks. The search takes no more than a twentieth of the page's time. */
function lookForMessagesSoon() {
  if (searchIsDue || performance.now() > actionLog.until) return;
  searchIsDue = true;
  later(() => {
    searchIsDue = false;
    beginPass();
    searchForMessages();
  }, Math.max(100, 20 * lastSearch.cost));
}

/** The form that the input may have sent, also if it has been drawn anew. @param {string[]} names Those of its edited fields. */
function formNow(names) {
  if (actionLog.form?.isConnected) return actionLog.form;
  const field = names.length && queryRoots(lastSearch.roots, fieldSelector)
    .find(each => names.includes(fieldName(each)) && surfaceOf(each));
  return field ? holderOf(field) : null;
}

/** @param {Element | null} form */
function describeSentForm(form) {
  const { pressed, submitted, invalid } = actionLog;
  const heldNow = (/** @type {Element} */ field) => (field.isConnected ? [field]
    : [...form?.querySelectorAll(fieldSelector) ?? []].filter(other => fieldName(other) === fieldName(field)));
  const filled = actionLog.filled.flatMap(heldNow).filter(field => form && containsFlat(form, field));
  const emptied = filled.length > 0 && filled.every(field => !heldText(field));
  // A script may call checkValidity() at any time. Only a refused submit also moves the focus to an invalid field, if one is visible.
  const hasFocus = invalid.some(field => field === activeElement() && field.matches(':invalid'));
  const wasRefused = submitted ? hasFocus && !emptied : pressed && (hasFocus || !invalid.some(isVisible));
  // A button that has gone, while the fields beside it stay, has done its work.
  const isButtonGone = pressed && !submitted && !isVisible(pressed) && actionLog.filled.every(field => field.isConnected);
  const shown = form ?? pressed;
  return {
    submitted, pressed: Boolean(pressed), hasFields: Boolean(form), present: Boolean(shown && !isButtonGone && isVisible(shown)),
    emptied, locked: Boolean(pressed && isDisabled(pressed) && isVisible(pressed) && !emptied),
    unsent: wasRefused ? [...new Set(invalid.map(validationMessageOf))] : [],
  };
}

function unchangedBox() {
  const { element, state, label = '' } = actionLog.box ?? {};
  const now = element?.isConnected ? element : element?.id && document.getElementById(element.id);
  return now && surfaceOf(now) && checkedState(now) === state && boxLabel(now).includes(label) ? sketch(now) : '';
}

function showsNothing() {
  if (!/^(http|file)/.test(location.protocol) || document.contentType !== 'text/html' || lastSearch.roots.length || isPDF()) return false;
  const walker = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode());) {
    const holder = node instanceof Element ? node.matches('img, svg, canvas, video, audio, iframe, frame, embed, object, button, input, ' +
      'textarea, select, [contenteditable], :not(:defined)') && node : node.nodeValue?.trim() && node.parentElement;
    if (holder && holder.checkVisibility()) return false;
  }
  return true;
}

/** A sign-in page asks for one password, and has an empty field for the name beside it. */
function describePasswords() {
  const passwords = queryRoots(lastSearch.roots, 'input[type=password]').filter(isVisible);
  const others = passwords.length === 1 ? [...holderOf(passwords[0])?.querySelectorAll(fieldSelector) ?? []]
    .filter(field => field !== passwords[0] && isEditable(field) && isVisible(field)) : [];
  return { hasPassword: passwords.length > 0,
    signIn: others.length === 1 && !heldText(others[0]) && !passwords[0].matches('[autocomplete~=new-password]') };
}

/** What timers.js has pending, or undefined if the frame lacks it. @param {boolean} following @param {number} [tail] */
function askTimers(following, tail) {
  return askPage(self, 'agent-browser-timers', { following, tail });
}

/** An inpage.Activity. @param {object[] | undefined} work @param {string[] | null} [editedBefore] */
function describeActivity(work, editedBefore) {
  const showing = searchForMessages();
  const edited = [...editedFields].map(fieldName).filter(Boolean);
  const form = formNow(editedBefore ?? (actionLog.form ? [...editedFields].filter(field => !field.isConnected).map(fieldName) : []));
  const surroundings = lineageOf(form, 3).at(-1);
  actionLog.changed ||= scriptAnimates();
  return {
    origins: [self.origin], untimed: work === undefined, work: [...work ?? [], ...motions()], edited,
    quietFor: performance.now() - lastMutation,
    changed: actionLog.changed || changeCounts.any > actionLog.changes.any, redrawn: changeCounts.nodes > actionLog.changes.nodes,
    edits: actionLog.edits, form: describeSentForm(form), box: unchangedBox(), blank: showsNothing(), ...describePasswords(),
    messages: [...actionLog.shown.values()].map(({ element, ...message }) => ({
      ...message, showing: showing.some(other => other.text === message.text), anew: actionLog.priorMessages.get(element) !== message.text,
      near: Boolean(surroundings && containsFlat(surroundings, element)), inForm: Boolean(form && containsFlat(form, element)),
    })),
  };
}

changeListeners.push(lookForMessagesSoon);

exposeActions({
  watch() {
    const last = describeActivity(askTimers(true));
    listenForAction(lastSearch.roots);
    actionLog = { ...newActionLog(lastSearch.messages), until: performance.now() + actionLogLifetime };
    beginMotion();
    return last;
  },

  /**
   * The action's log so far, once the page has run the tasks that the input queued.
   * @param {{patience: number, following: boolean, tail: number, edited: string[] | null}} request
   */
  async report({ patience, following, tail, edited }) {
    await flushPendingTasks(patience);
    beginPass();
    return describeActivity(askTimers(following, tail), edited);
  },

  hasUnsaved() {
    const event = /** @type {BeforeUnloadEvent} */ (document.createEvent('BeforeUnloadEvent'));
    event.initEvent('beforeunload', false, true);
    if (!dispatchEvent(event) || event.returnValue) return true;
    // The page may have saved something as it was asked, so it is not asked again as it is left.
    const stop = (/** @type {Event} */ again) => again.stopImmediatePropagation();
    addEventListener('beforeunload', stop, { capture: true, once: true, signal: AbortSignal.timeout(actionLogLifetime / 10) });
    return false;
  },
});
