// Watches the input that an action sends, so that input which would go astray is swallowed and reported.

import { forgetInput } from './handover.js';

/**
 * @typedef {object} Guard
 * @property {string} hit 'unseen', 'landed', 'missed' or 'slipped'.
 * @property {string} cover What was hit instead.
 * @property {boolean} [noMenu] The page had no menu of its own for a right click.
 * @property {{event: MouseEvent, target: EventTarget}[]} [releases] Each time that the left button came up.
 * @property {number} until When it expires, so that a guard which is never disarmed does not swallow a person's input.
 * @property {(event: Event, guard: Guard) => void} [judge]
 */

/** @type {Guard | undefined} */
export let guard;

export const guardLifetime = 10000;

const guardedEvents = ['pointermove', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click',
  'dblclick', 'auxclick', 'contextmenu', 'keydown', 'beforeinput', 'input'];

/** The events that a driver without trusted input has sent as input. @type {WeakSet<Event>} */
const vouchedFor = new WeakSet();

/** @param {Event} event */
export const vouchFor = event => vouchedFor.add(event);

/** @param {Event} event */
export const isInput = event => event.isTrusted || vouchedFor.has(event);

/** @param {Event} event */
function judgeInput(event) {
  if (!guard || !isInput(event) || performance.now() > guard.until) return;
  // A listener added now runs after all of the page's.
  if (event.type === 'contextmenu') addEventListener('contextmenu', keepBrowserMenuShut, { once: true });
  if (event.type === 'mouseup' && event instanceof MouseEvent && event.button === 0) {
    (guard.releases ??= []).push({ event, target: event.composedPath()[0] });
  }
  guard.judge?.(event, guard);
}

/** A stock Firefox takes the two clicks of a double click for two single ones, so what they lack is supplied. */
function completeDoubleClick() {
  const second = guard?.hit === 'landed' ? guard.releases?.[1] : undefined;
  if (second?.event.detail !== 1) return;
  const { clientX, clientY, shiftKey, ctrlKey, altKey, metaKey } = second.event;
  const selection = getSelection();
  if (selection?.isCollapsed && second.target instanceof Node && second.target.contains(selection.anchorNode)) {
    selection.modify('move', 'backward', 'word');
    selection.modify('extend', 'forward', 'word');
  }
  const init = { bubbles: true, cancelable: true, composed: true, detail: 2, clientX, clientY, shiftKey, ctrlKey, altKey, metaKey };
  second.target.dispatchEvent(new MouseEvent('dblclick', init));
}

/** No command can use the browser's own menu, and it would hold up a headed tab. @param {Event} event */
function keepBrowserMenuShut(event) {
  if (!guard || event.defaultPrevented) return;
  guard.noMenu = true;
  event.preventDefault();
}

/** @type {Element | undefined} */
let guardedRoot;

/** The listeners stay, because each change to them costs the page a frame. document.open() drops them with the root. */
function listenToInput() {
  if (guardedRoot === document.documentElement) return;
  guardedRoot = document.documentElement;
  for (const type of guardedEvents) addEventListener(type, judgeInput, true);
}

listenToInput();

/** @param {Guard['judge']} judge */
export function arm(judge) {
  listenToInput();
  forgetInput();
  guard = { hit: 'unseen', cover: '', until: performance.now() + guardLifetime, judge };
}

/** Removes the guard, and returns what it saw. There is no guard if the input has led to another document. */
export function disarm() {
  completeDoubleClick();
  const { hit = 'replaced', cover = '', noMenu } = guard ?? {};
  guard = undefined;
  return { hit, cover, noMenu };
}

/** @param {Event} event */
export function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
