// Recognises a list that has no role: by the popup that the page keeps beside it, or by the arrow at its end.

import { chosenIn, downArrows, linkedLists, listOwners, optionLabel, optionSelector } from './choices.js';
import { isLooseLabel, showsOwnHand } from './controls.js';
import { lineageOf, looseText, styleOf } from './dom.js';
import { iconWord } from './icons.js';
import { seenText } from './reading.js';
import { foldText, alphanumerics, squeeze } from './text.js';

/** @typedef {{box: Element, entries: Element[], isOpen: boolean}} Popup */

export const listOpeners = '[aria-haspopup=listbox]';
const downArrow = new RegExp(`^${downArrows.source}$`, 'u');
const maxPopupSize = 5000;

/** @param {Element} element */
const hasText = element => /\S/.test(element.textContent ?? '');

/** The children that have words, below any wrappers. @param {Element} box @returns {Element[]} */
function wordedChildren(box) {
  const children = [...box.children].filter(hasText);
  return children.length === 1 && !looseText(box) && children[0].childElementCount > 1 ? wordedChildren(children[0]) : children;
}

/** What can be chosen in a popup, whether or not it shows. @param {Element} box */
function entriesOf(box) {
  /** @param {Element} holder @returns {Element[]} */
  const marked = holder => [...holder.children].filter(hasText).flatMap(child => {
    if (child.matches(`${optionSelector}, a[href], button, label`)) return [child];
    const inner = marked(child);
    // An entry that is switched off shows no hand.
    return inner.length < 2 && (showsOwnHand(child) || styleOf(child).cursor === 'not-allowed') ? [child] : inner;
  });
  const found = marked(box);
  return found.length ? found : wordedChildren(box);
}

/** Whether a popup is drawn, and not merely there. @param {Element} box */
function isPopupOpen(box) {
  const { width, height, right } = box.getBoundingClientRect();
  return box.checkVisibility({ visibilityProperty: true }) && width > 2 && height > 2 && right + scrollX > 0 &&
    (styleOf(box).opacity !== '0' || box.getAnimations().length > 0);
}

/** Whether an open box hangs from a control, as its list would. @param {Element} box @param {Element} control */
function hangsFrom(box, control) {
  const [ours, theirs] = [control.getBoundingClientRect(), box.getBoundingClientRect()];
  return theirs.left < ours.right && theirs.right > ours.left && theirs.top < ours.bottom + 24 && theirs.bottom > ours.top - 24 &&
    theirs.height > ours.height;
}

/** Whether a box in normal flow is a list all the same: some become positioned only when they open. */
function isListInFlow(/** @type {Element} */ control, /** @type {Popup} */ { box, entries, isOpen }) {
  const shown = foldText(chosenIn(control).join(' '));
  const holdsChoice = entries.some(entry => foldText(optionLabel(entry)) === shown);
  if (isOpen) return holdsChoice;
  const isAnchored = styleOf(box.parentElement ?? box).position === 'relative';
  return !box.querySelector('a[href]') && (holdsChoice || (isAnchored && endsInArrow(control)));
}

/** The list of entries that a control opens, if the page keeps it in or straight after the control. @param {Element} control */
export function popupOf(control) {
  const outer = lineageOf(control, 3).find(box => box.parentElement?.childElementCount !== 1) ?? control;
  const linked = control.matches(listOwners) ? linkedLists(control) : [];
  const isLifted = (/** @type {Element} */ box) => /absolute|fixed/.test(styleOf(box).position);
  const mayBePopup = (/** @type {Element} */ box) => isLifted(box) || !box.checkVisibility() ||
    (box.parentElement?.childElementCount === 2 && !control.contains(box) && endsInArrow(control));
  const beside = [control.lastElementChild, outer.nextElementSibling]
    .flatMap(box => (box?.firstElementChild && mayBePopup(box) ? [box] : []));
  /** @type {Element[]} */
  const boxes = [...linked, ...beside];
  for (const box of boxes) {
    if (box.getElementsByTagName('*').length > maxPopupSize || box.querySelector('h1, h2, h3, textarea, select')) continue;
    const popup = { box, entries: entriesOf(box), isOpen: isPopupOpen(box) };
    const length = (/** @type {Element} */ element) => alphanumerics(element.textContent).length;
    // A dialog or a card has buttons too, but they are the lesser part of it.
    if (popup.entries.length < 2 || popup.entries.reduce((sum, entry) => sum + length(entry), 0) < 0.7 * length(box)) continue;
    if (linked.some(list => list === box)) return popup;
    if (isLifted(box) ? !popup.isOpen || hangsFrom(box, control) : isListInFlow(control, popup)) return popup;
  }
  return undefined;
}

/** Whether an element is drawn as an arrow that points down. @param {Element} element */
function isDownArrow(element) {
  if (element instanceof SVGSVGElement) {
    const { width, height } = element.getBBox();
    return height > 0 && width > 1.4 * height && width < 2.6 * height && element.querySelectorAll('*').length < 3;
  }
  return downArrow.test(element.textContent?.trim() ?? '') || (!hasText(element) && drawsArrow(styleOf(element)));
}

/** Whether a style makes a triangle or a tilted corner of its borders, or has an arrow for content. @param {CSSStyleDeclaration} style */
function drawsArrow(style) {
  const [top, right, bottom] = [style.borderTopWidth, style.borderRightWidth, style.borderBottomWidth].map(parseFloat);
  const isTriangle = top > 2 && right > 2 && !bottom;
  const isTiltedCorner = () => right > 0 && bottom > 0 && !top && new DOMMatrix(style.transform).b > 0;
  return downArrow.test(style.content.slice(1, -1).trim()) || isTriangle || isTiltedCorner();
}

/** Whether a box without a role takes the focus and follows a label. Having no field to type in, it can only be a list. */
export function isLabelledBox(/** @type {Element} */ box) {
  const holder = lineageOf(box, 4).find(outer => outer.parentElement?.firstElementChild !== outer);
  return Boolean(holder && isLooseLabel(holder.previousElementSibling)) && !holder?.querySelector('input, textarea, button, a[href]') &&
    holder?.querySelectorAll('[tabindex="0"]').length === 1 && box.querySelector('[tabindex="0"]') !== null;
}

/** Whether a button shows a date and opens something, which is then its calendar. @param {Element} control */
export function opensCalendar(control) {
  const text = control.matches('[aria-expanded], [aria-haspopup]') ? squeeze(seenText(control)) : '';
  return text.length < 30 && /^\D*\d\d?\D+(\d\d?\D+)?\d{4}$|^\d{4}\D+\d\d?\D+\d\d?\D*$/.test(text);
}

/** Whether a control has one line of text, and after it the arrow of a list. @param {Element} control */
export function endsInArrow(control) {
  const text = control.getElementsByTagName('*').item(12) ? '' : (control.textContent?.trim() ?? '');
  if (text.length > 200 || !alphanumerics(text)) return false;
  if (downArrow.test([...text].at(-1) ?? '')) return true;
  let last = control.lastElementChild;
  while (last && !(last instanceof SVGSVGElement) && last.lastElementChild) last = last.lastElementChild;
  const isFramed = parseFloat(styleOf(control).borderLeftWidth) > 0 && parseFloat(styleOf(control).borderTopWidth) > 0;
  // What a font's icon shows cannot be told, but at the end of a framed box it is seldom anything else.
  const isIcon = last && (isDownArrow(last) || (isFramed && control.localName !== 'button' && iconWord(last)));
  if (last && isIcon && !last.nextSibling?.textContent?.trim()) return true;
  return isFramed && getComputedStyle(control, '::after').content !== 'none' && drawsArrow(getComputedStyle(control, '::after'));
}
