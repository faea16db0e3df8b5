// What a page tells only by drawing it: the icon of a nameless control, a tick, and text that is hidden from screen readers.

import { colourName } from './colours.js';
import { firstMatches, isClipped, leafText, looseText } from './dom.js';
import { iconWordsIn } from './icons.js';
import { alphanumerics, squeeze, wordSet } from './text.js';

/** Words in class and file names that say how a thing looks, not what it is. */
const styleWords = wordSet('icon icons ico svg img image png jpg gif webp btn button link fa fas far fab fal solid regular light bold ' +
  'outline outlined filled round rounded sharp small large sm md lg xl xs mini tiny fw glyphicon octicon dashicons bi mdi lucide ' +
  'material symbols feather ui js is has root wrapper container static assets primary secondary default active before medium ti ri ph');

/** The meaningful words of an identifier such as "fa-trash" or "PaperPlaneIcon". @param {string} text */
const wordsOfIdentifier = text => text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase().split(/[^a-z0-9]+/)
  .filter(word => /^[a-z]{3,}$|^(x|up)$/.test(word) && /[aeiouyx]/.test(word) && !styleWords.has(word));

/** @param {string} address */
const fileStem = address => (address.startsWith('data:') ? '' : (address.replace(/\?[^#]*/, '').split(/[/#]/).pop() ?? '').split('.')[0]);

/** A guess at what a control without a name is for. @param {Element} control */
export function guessPurpose(control) {
  const [icon] = iconWordsIn(control);
  if (icon) return icon;
  const parts = [...firstMatches(control, '*', 6), control];
  const attributes = (/** @type {string[]} */ ...names) => parts.flatMap(part => names.map(name => part.getAttribute(name) ?? ''));
  const iconClasses = (/** @type {Element} */ part) => [...part.classList]
    .filter(name => /^(fa|bi|mdi|ti|ri|ph|lucide|feather|i)-|icon[-_s]|-icon$|Icon$/.test(name));
  const background = (/** @type {Element} */ part) => /url\("(.*?)"/.exec(getComputedStyle(part).backgroundImage)?.[1] ?? '';
  const sources = [
    () => attributes('data-icon', 'icon', 'data-lucide').map(name => name.replace(/.*:/, '')),
    () => parts.flatMap(iconClasses),
    () => [...parts.filter(part => part.localName === 'use').map(use => use.getAttribute('href') ?? use.getAttribute('xlink:href') ?? ''),
      ...attributes('src')].map(fileStem),
    () => parts.map(part => leafText(part)?.trim() ?? ''),
    () => [...attributes('data-tooltip', 'data-tooltip-content', 'data-title', 'data-action', 'data-testid'), control.id],
    () => parts.map(background).map(fileStem),
  ];
  for (const source of sources) {
    const words = source().map(wordsOfIdentifier).find(found => found.length);
    if (words) return words.slice(0, 3).join(' ').slice(0, 30);
  }
  const symbol = squeeze(control.textContent).replace(/\p{Co}/gu, '');
  const isSwatch = !control.querySelector('svg, img, i') && !symbol;
  const colour = isSwatch && parts.map(part => colourName(getComputedStyle(part).backgroundColor)).find(Boolean);
  const ownClass = wordsOfIdentifier([...control.classList].find(name => actionWord.test(name)) ?? '').slice(-2).join(' ');
  return symbol.slice(0, 4) || ownClass || colour || '';
}

const actionWord = /close|delete|remove|destroy|edit|search|menu|next|prev|play|pause|toggle|add|send|share|like|clear|copy|expand|handle/i;

/** Whether an option shows a check mark that no attribute declares. @param {Element} option */
export function hasDrawnTick(option) {
  const isTick = (/** @type {Element} */ part) => /^[✓✔☑]\ufe0f?$/.test(leafText(part)?.trim() ?? '') ||
    (!part.textContent?.trim() && ['class', 'data-icon', 'data-testid', 'aria-label']
      .some(name => /(^|[^a-z])(check|tick)(mark|icon)?($|[^a-z])/i.test(part.getAttribute(name) ?? '')) &&
      (part instanceof SVGElement || /icon|fa-|bi-/i.test(part.getAttribute('class') ?? '')));
  return /^[✓✔☑]|[✓✔]\ufe0f?$/.test(looseText(option)) || firstMatches(option, 'svg, i, span, img', 8).some(part =>
    isTick(part) && part.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
      !/^rgba\(.*, 0\)$/.test(getComputedStyle(part).color) && part.closest('[role]') === option.closest('[role]'));
}

/** The text of an aria-hidden element, if a person sees it and nothing near it says the same. @param {Element} element */
export function ariaHiddenText(element) {
  const letters = element instanceof HTMLElement && !element.querySelector('a[href], button, input, select, textarea, iframe') &&
    alphanumerics(element.textContent);
  if (!letters || !element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) || isClipped(element)) return '';
  const box = element.getBoundingClientRect();
  if (!box.height || box.right + scrollX < 0 || iconWordsIn(element).length) return '';
  const around = element.parentElement?.parentElement ?? element;
  const labels = [element.parentElement, around].map(outer => outer?.getAttribute('aria-label') ?? outer?.getAttribute('title'));
  const repeated = alphanumerics(around.textContent?.slice(0, 20000) + labels.join('')).split(letters).length > 2;
  return repeated ? '' : element.innerText.replaceAll('\u00a0', ' ');
}

/** A native list that only keeps the value for a widget that is drawn over it. @param {Element} element */
export const isBackingSelect = element => element instanceof HTMLSelectElement && (element.hasAttribute('hidden') ||
  (getComputedStyle(element).opacity === '0' && getComputedStyle(element).pointerEvents === 'none'));
