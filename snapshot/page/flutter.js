// Flutter paints on a canvas, and describes what it paints only once its button for screen readers has been pressed.

import { queryDeep } from './dom.js';
import { nextFrame } from './handover.js';

const flutterTimeout = 2000;
/** @type {WeakSet<Element>} */
const pressedButtons = new WeakSet();

export async function turnOnFlutterSemantics() {
  const [button] = document.querySelector('flt-glass-pane') ? queryDeep(document, 'flt-semantics-placeholder') : [];
  if (!(button instanceof HTMLElement) || pressedButtons.has(button)) return;
  pressedButtons.add(button);
  button.click();
  const isDescribed = () => queryDeep(document, 'flt-semantics flt-semantics').length > 0;
  for (const until = performance.now() + flutterTimeout; !isDescribed() && performance.now() < until;) await nextFrame();
}

/** Flutter takes a field over some frames after it has got the focus, and then puts its own text there. @param {Element} field */
export async function awaitFlutterFocus(field) {
  for (let frames = field.closest('flt-semantics') ? 5 : 0; frames > 0; frames--) await nextFrame(flutterTimeout / 4);
}
