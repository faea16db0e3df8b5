// An element's text: as the browser renders it, as a person reads it, and as data. names.js has the names that ARIA gives.

import { eachFlatChild, leafText, shadowRootsIn, hasSpaceAround, styleOf, unrenderedTags } from './dom.js';
import { readableCSSText, withCSSText } from './generated.js';
import { iconWord, iconWordsIn } from './icons.js';
import { marksAround } from './marks.js';
import { nameOf, standInLabel } from './names.js';
import { isTextField, isToggle, roleOf, shownValue } from './roles.js';
import { squeeze } from './text.js';

/**
 * The texts that lie in an element, through shadow roots, and between them what read gives for each element in it.
 * @param {Element} element @param {(inner: Element) => string | string[]} read
 */
function partsOf(element, read) {
  /** @type {(string | string[])[]} */
  const parts = [];
  eachFlatChild(element, node => {
    if (node instanceof Text) parts.push(node.data.replace(/\s+/g, ' '));
    else if (node instanceof Element && !unrenderedTags.has(node.localName)) parts.push(read(node));
  });
  return parts.flat();
}

/** The pieces of text in an element, each by itself, drawn or not. @param {Element} element @returns {string[]} */
export const textPieces = element => partsOf(element, textPieces).map(squeeze).filter(Boolean);

/** @param {Element} element @param {(inner: Element) => string} read @param {(style: CSSStyleDeclaration) => boolean} hasOwnLine */
const textInLines = (element, read, hasOwnLine) => partsOf(element, inner => {
  if (styleOf(inner).display === 'none') return '';
  return inner.localName === 'br' || hasOwnLine(styleOf(inner)) ? `\n${read(inner)}\n` : read(inner);
}).join('');

/** Like innerText, but it follows shadow roots. @param {Element} element @returns {string} */
export function renderedText(element) {
  if (element instanceof HTMLElement && !(element instanceof HTMLSlotElement) && !element.querySelector('slot') &&
    !shadowRootsIn(element).length) {
    return element.innerText;
  }
  return textInLines(element, renderedText, ({ display }) => !/^(inline|contents)/.test(display)).replace(/ *\n\s*/g, '\n').trim();
}

/**
 * An element's text as a person reads it, in lines: without the words of icons, and also while a popup keeps it hidden.
 * @param {Element} element @returns {string}
 */
export function seenText(element) {
  if (iconWord(element)) return '';
  const isPlain = element.checkVisibility({ visibilityProperty: true }) && !iconWordsIn(element).length;
  return isPlain ? renderedText(element) : textInLines(element, seenText, hasSpaceAround);
}

/** @param {Element} element */
const isPicture = element => roleOf(element) === 'image' && (element instanceof SVGElement || !element.textContent?.trim());

/** What a control or an icon shows, which is not among its text; undefined for any other element. @param {Element} element */
export function drawnText(element) {
  if (isToggle(element)) return element.checked ? '[x]' : '[ ]';
  if (element instanceof HTMLInputElement && roleOf(element) === 'button') return nameOf(element);
  if (isTextField(element) || element instanceof HTMLSelectElement) return shownValue(element, '');
  return element.localName !== 'img' && isPicture(element) ? nameOf(element) : undefined;
}

/** A hidden checkbox still counts where its label is drawn for it. @param {Element} element @param {CSSStyleDeclaration} style */
export const isOutOfSight = (element, style) => (style.display === 'none' || style.visibility === 'hidden') && !standInLabel(element);

/**
 * Whether some controls are parked off the page, or faded out, until their row is hovered.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function showsOnlyOnHover(element, style) {
  if (!element.matches('a, button') && !element.querySelector('a, button')) return false;
  if (style.opacity === '0' || (style.position !== 'static' && parseFloat(style.left) < -2000)) return true;
  return element.matches(':hover, :hover > *') && /\bactions?\b/i.test(element.getAttribute('class') ?? '') &&
    element.closest('td') !== null;
}

/** An element's text on one line, with what its controls show; or else its pictures' names. @param {Element} element */
export function dataText(element, asHeader = false) {
  const isPlain = leafText(element) !== undefined && !withCSSText().has(element) && element.localName !== 'img';
  if (isPlain && drawnText(element) === undefined) return squeeze(renderedText(element));
  /** @type {string[]} */
  const pictures = [];
  /** @param {Element} part @returns {string} */
  const read = part => {
    const style = getComputedStyle(part);
    if (isOutOfSight(part, style) || (part !== element && showsOnlyOnHover(part, style))) return '';
    if (iconWord(part) || isPicture(part)) {
      pictures.push(iconWord(part) || nameOf(part));
      return '';
    }
    const drawn = drawnText(part);
    if (drawn !== undefined) return asHeader ? ' ' : ` ${drawn} `;
    const gap = hasSpaceAround(style) || part.localName === 'br' ? ' ' : '';
    const [before, after] = (part !== element && marksAround(part, leafText(part))) || [gap, gap];
    return before + (withCSSText().has(part) ? readableCSSText(part, '::before') : '') + partsOf(part, read).join('') + after;
  };
  const shown = squeeze(read(element)) || squeeze(pictures.join(' '));
  return shown === '[x]' || shown === '[ ]' ? String(shown === '[x]') : shown;
}
