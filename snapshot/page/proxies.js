// Editors and terminals that draw their own text, and take keys through an unseen field.

import { Refusal } from './calls.js';
import { lineageOf } from './dom.js';
import { renderedText } from './reading.js';

/** A field that only takes the keys for an editor which draws its own text. @param {Element} element */
export function isInputProxy(element) {
  if ('editContext' in element && element.editContext) return true;
  if (!(element instanceof HTMLTextAreaElement) || !element.checkVisibility()) return false;
  const unseen = (/** @type {Element} */ box) => box.clientWidth < 3 || box.clientHeight < 3 || getComputedStyle(box).opacity === '0';
  const wrapper = element.parentElement;
  // A code's boxes are drawn over an unseen field too, but that one holds their text.
  const isUnseen = unseen(element) || (wrapper !== null && getComputedStyle(wrapper).overflow === 'hidden' && unseen(wrapper));
  const isCodeField = element.autocomplete === 'one-time-code';
  return isUnseen && !isCodeField && getComputedStyle(element).position === 'absolute' && editorAround(element) !== undefined;
}

/** @param {Element} proxy */
export const editorAround = proxy => lineageOf(proxy.parentElement, 4).find(outer => outer.clientHeight > 12 && outer.clientWidth > 50);

/** What a terminal or an unknown editor shows. @param {Element} proxy */
export function drawnTextAround(proxy) {
  const editor = editorAround(proxy) ?? proxy;
  const text = renderedText(editor).replaceAll('\u00a0', ' ').replace(/ +$/gm, '').trim();
  if (!text && editor.querySelector('canvas')) throw new Refusal('canvas text');
  return text;
}
