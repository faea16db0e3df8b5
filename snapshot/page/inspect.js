// Reads elements and scrolls them.

import { exposeActions, Refusal } from './calls.js';
import { chosenIn } from './choices.js';
import { surfaceOf } from './controls.js';
import { activeElement, boxOf, closestFlat, isVisible, queryDeep } from './dom.js';
import { wholeText } from './editing.js';
import { editorFor, editorOf, editorSelector } from './editors.js';
import { secretFields } from './fields.js';
import { resolve, resolveAll, sketch } from './find.js';
import { heldText } from './focus.js';
import { isSection, fieldParts, textOfParts } from './parts.js';
import { drawnTextAround, isInputProxy } from './proxies.js';
import { renderedText } from './reading.js';
import { checkedState, controlOf, holdsPassword, isDisabled, isEditable, personsFields, roleOf, shownValue } from './roles.js';
import { canScroll, mainScroller } from './screen.js';
import { surveyed } from './survey.js';
import { squeeze } from './text.js';
/** @import { Target } from './find.js' */

/** @param {Element} element */
export function readableValue(element) {
  if ((secretFields.has(element) || personsFields.has(element)) && heldText(element)) return '[secret]';
  const editor = editorFor(element);
  if (editor) return wholeText(editor);
  const proxy = [element, ...element.querySelectorAll('textarea')].find(isInputProxy);
  if (proxy) return drawnTextAround(proxy);
  if (element instanceof HTMLSelectElement) return element.value;
  if (/^(combobox|listbox|radiogroup)$/.test(roleOf(element))) return chosenIn(element).join(', ');
  if (roleOf(element) === 'group' && fieldParts(element).length) return textOfParts(fieldParts(element));
  if (isSection(element)) return element.getAttribute('aria-valuenow') ?? '';
  if (isEditable(element)) return heldText(element);
  const now = element.getAttribute('aria-valuenow') ?? element.getAttribute('aria-valuetext');
  if (now !== null) return String(Number.isNaN(Number(now)) ? now : Number(now));
  if ('value' in element) return String(element.value);
  throw new Refusal('no value', sketch(element));
}

/**
 * What scrolls an element: itself, a panel that is most of it, as in a grid, or one around it.
 * @param {Element} element
 * @param {boolean} vertical
 */
function scrollerFor(element, vertical) {
  const isMost = (/** @type {Element} */ inner) => inner.clientWidth * inner.clientHeight > element.clientWidth * element.clientHeight / 3;
  const inner = canScroll(element, vertical) ? element : queryDeep(element, '*').find(each => canScroll(each, vertical) && isMost(each));
  return inner ?? closestFlat(element, outer => canScroll(outer, vertical));
}

/**
 * Scrolls an element, and returns how far it went.
 * @param {Element | null} element @param {number} x @param {number} y @param {boolean} screen
 */
function scrollElement(element, x, y, screen) {
  if (!element) throw new Refusal('not scrollable');
  if (screen) [x, y] = [Math.sign(x) * element.clientWidth * 0.8, Math.sign(y) * element.clientHeight * 0.8];
  const position = () => (x ? element.scrollLeft : element.scrollTop);
  const before = position();
  element.scrollBy({ left: x, top: y, behavior: 'instant' });
  return Math.round(Math.abs(position() - before));
}

exposeActions({
  /** @param {{target: Target}} request */
  text({ target }) {
    const element = resolve(target);
    const editor = element.matches(editorSelector) ? element : editorOf(element);
    if (editor) return wholeText(editor);
    const text = renderedText(element);
    const proxy = !text.trim() && [element, ...element.querySelectorAll('textarea')].find(isInputProxy);
    return proxy ? drawnTextAround(proxy) : text;
  },
  /** @param {{target: Target}} request */
  html: ({ target }) => resolve(target).innerHTML,
  /** @param {{target: Target}} request */
  value: ({ target }) => readableValue(controlOf(resolve(target))),
  /** Like value, but a native list gives what it shows. @param {{target: Target}} request */
  label({ target }) {
    const element = controlOf(resolve(target));
    return element instanceof HTMLSelectElement ? shownValue(element, '') : readableValue(element);
  },
  /** @param {{target: Target, name: string}} request */
  attribute: ({ target, name }) => resolve(target).getAttribute(name),
  /** @param {{target: Target}} request */
  enabled: ({ target }) => !isDisabled(controlOf(resolve(target))),
  /** @param {{target: Target}} request */
  checked({ target }) {
    const element = resolve(target);
    const state = checkedState(controlOf(element));
    if (state === null) throw new Refusal('not checkable', sketch(element));
    return state === 'true';
  },
  /** @param {{target: Target}} request */
  box({ target }) {
    const element = resolve(target);
    if (!isVisible(element)) throw new Refusal('hidden');
    const [x, y, width, height] = boxOf(element);
    return { x, y, width, height };
  },
  /** @param {{target: Target, names: string[] | null}} request */
  styles({ target, names }) {
    const style = getComputedStyle(resolve(target));
    return Object.fromEntries((names?.length ? names : [...style]).map(name => [name, style.getPropertyValue(name)]));
  },
  /** @param {{target: Target}} request */
  linkAddress({ target }) {
    const element = resolve(target, true);
    const link = closestFlat(element, outer => outer instanceof HTMLAnchorElement && outer.href);
    if (!(link instanceof HTMLAnchorElement)) throw new Refusal('not a link', sketch(element));
    return link.href;
  },
  origin: () => self.origin,
  status: () => Reflect.get(performance.getEntriesByType('navigation')[0] ?? {}, 'responseStatus') ?? 0,
  /** @param {{target: Target}} request */
  sketch: ({ target }) => sketch(resolve(target)),
  /** @param {{target: Target}} request */
  secrecy: ({ target }) => ({ password: holdsPassword(controlOf(resolve(target))), origin: self.origin }),
  /** @param {{target: Target}} request */
  count({ target }) {
    const all = resolveAll(target);
    return { attached: all.length, visible: all.filter(surfaceOf).length };
  },
  title: () => document.title,
  onMac: () => navigator.platform.startsWith('Mac'),
  editing: () => isEditable(activeElement()) || isInputProxy(activeElement() ?? document.body),
  /** @param {{text: string}} request */
  showsText: ({ text }) => squeeze(renderedText(document.documentElement)).includes(squeeze(text)),
  frames: () => surveyed(() => []).frames,

  /** @param {{x: number, y: number, screen: boolean}} request */
  scrollPage: ({ x, y, screen }) => scrollElement(mainScroller(!x), x, y, screen),
  /** @param {{target: Target, x: number, y: number, screen: boolean}} request */
  scrollAround: ({ target, x, y, screen }) => scrollElement(scrollerFor(resolve(target, true), !x), x, y, screen),

  /** @param {{target: Target}} request */
  scrollIntoView({ target }) {
    const surface = surfaceOf(resolve(target, true));
    if (!surface) throw new Refusal('hidden');
    surface.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    const box = surface.getBoundingClientRect();
    if (box.bottom < 0 || box.right < 0 || box.top > innerHeight || box.left > innerWidth) throw new Refusal('offscreen');
  },
});
