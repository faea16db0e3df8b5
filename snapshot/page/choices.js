// Lists that a script draws: what works one, and what it holds.

import { surfaceOf } from './controls.js';
import { flatParent, isClipped, isVisible, lineageOf, queryDeep } from './dom.js';
import { hasDrawnTick, isBackingSelect } from './drawn.js';
import { iconWord } from './icons.js';
import { nameOf } from './names.js';
import { layerOf } from './popups.js';
import { seenText } from './reading.js';
import { checkedState, holdsPassword, isControl, isTextField, isToggle, roleOf, typedTypes } from './roles.js';
import { squeeze } from './text.js';

export const optionSelector = '[role=option], [role^=menuitem], [role=treeitem], [role=radio], [role=tab], input[type=radio]';

export const listOwners = '[role=combobox], [aria-haspopup]:not([aria-haspopup=false]), [aria-autocomplete]';

export const downArrows = /[▾▼▿▽⌄˅⏷∨⌵﹀🔽⇅↕]\ufe0f?/gu;

/** The lists that a control says that it opens. @param {Element} control */
export function linkedLists(control) {
  const root = control.getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return [];
  return ['aria-controls', 'aria-owns'].flatMap(name => (control.getAttribute(name) ?? '').split(/\s+/))
    .flatMap(id => root.getElementById(id) ?? []);
}

/** Whether a list's options are in it and always show. @param {Element} control */
export const isAlwaysOpen = control => /^(listbox|radiogroup|group|menu|menubar|tree|tablist)$/.test(roleOf(control)) &&
  !control.matches(`${listOwners}, [aria-expanded]`) && queryDeep(control, optionSelector).some(surfaceOf);

/** The widget that a library has drawn in place of a native list. @param {HTMLSelectElement} select */
function widgetFor(select) {
  if (isVisible(select) && !isClipped(select) && !isBackingSelect(select)) return undefined;
  const scopes = [select.nextElementSibling, ...lineageOf(select.parentElement, 2)]
    .filter(scope => scope && scope.querySelectorAll('select').length < 2);
  const owners = scopes.flatMap(scope => (scope ? [scope, ...scope.querySelectorAll(listOwners)] : []));
  return owners.find(owner => owner.matches(listOwners) && owner.checkVisibility()) ??
    scopes.find(scope => scope === select.nextElementSibling && scope && isVisible(scope) && !scope.matches('a, button, input, label'));
}

/** Whether a native list only keeps the value for a widget, which is then the one control. @param {Element} select */
export const isReplacedList = select =>
  isBackingSelect(select) || (select instanceof HTMLSelectElement && isClipped(select) && Boolean(widgetFor(select)?.matches(listOwners)));

/** The native list that a widget stands for. @param {Element} control */
export const selectBehind = control => lineageOf(control, 5)
  .flatMap(outer => [...(outer.parentElement?.querySelectorAll(':scope > select') ?? [])])
  .concat([...control.querySelectorAll('select')]).filter(select => select instanceof HTMLSelectElement)
  .find(select => (widgetFor(select)?.contains(control) ?? false));

/** The element that works a list, if the given one may be such a thing. @param {Element} element */
export function listControl(element) {
  if (element instanceof HTMLSelectElement) return widgetFor(element);
  if (element.matches(listOwners) || isAlwaysOpen(element)) return element;
  const inner = queryDeep(element, `${listOwners}, [role=listbox]`).filter(owner => owner.checkVisibility());
  if (inner.length && inner.every(owner => inner[0].contains(owner) || !owner.matches(listOwners))) return inner[0];
  if (element instanceof HTMLInputElement) return typedTypes.has(element.type) && !holdsPassword(element) ? element : undefined;
  // Clicking one of these to see whether it has options would do something else.
  if (element.matches('a[href]:not([href^="#"]), form button:not([type=button]), textarea') || checkedState(element) !== null) {
    return undefined;
  }
  return isControl(element) || element.hasAttribute('tabindex') || getComputedStyle(element).cursor === 'pointer' ? element : undefined;
}

/** A button with nothing in it is laid over what it shows. @param {Element} control */
const isBlankButton = control => control.matches('button[aria-haspopup]:empty');

/** The box that shows a list's choices. A field for filtering is often a small part of it. @param {Element} control */
export function displayOf(control) {
  let box = control;
  if (isBlankButton(control)) return flatParent(control) ?? control;
  for (const outer of isTextField(control) ? lineageOf(flatParent(control), 4) : []) {
    const others = [...outer.querySelectorAll('label, h1, h2, h3, h4, input, textarea, select, [role=combobox]')]
      .filter(other => other !== control && !other.contains(control) && isVisible(other) && !isClipped(other) && !layerOf(other, control));
    const bordered = parseFloat(getComputedStyle(box).borderBottomWidth) > 0;
    const isBeyondWidget = outer === document.body || outer.localName === 'label' || outer.clientHeight > 200;
    if (bordered || others.length || isBeyondWidget) break;
    box = outer;
  }
  return box;
}

/** @param {Element} option */
export const linesOf = option => (isToggle(option) ? nameOf(option) : seenText(option).trim() || nameOf(option))
  .split('\n').map(line => squeeze(line.replace(/^\s*[✓✔☑☐]\ufe0f?|[✓✔]\ufe0f?\s*$/gu, ''))).filter(Boolean);

/** @param {Element} option */
export const optionLabel = option => linesOf(option).join(' ');

/** Many lists use aria-selected for the option under the pointer, so that counts only where it can be trusted. @param {Element} option */
export function isChosen(option, trustSelected = false) {
  // A box that is drawn for an option may hold its tick unseen.
  if (option.hasAttribute('aria-checked')) return checkedState(option) === 'true';
  return checkedState(option) === 'true' || option.querySelector('input:checked') !== null || hasDrawnTick(option) ||
    (option.getAttribute('aria-selected') === 'true' && (trustSelected || option.closest('[aria-multiselectable=true]') !== null));
}

/** @param {Element} element */
const looksLikePlaceholder = element =>
  /placeholder/i.test(element.getAttribute('class') ?? '') || element.matches('[data-placeholder]:not([data-placeholder=false])');

/** The labels of what a list holds. @param {Element} control @returns {string[]} */
export function chosenIn(control) {
  if (isAlwaysOpen(control)) return queryDeep(control, optionSelector).filter(option => isChosen(option, true)).map(optionLabel);
  const native = selectBehind(control);
  if (native) return [...native.selectedOptions].filter(option => option.value).map(option => squeeze(option.label));
  const box = displayOf(control);
  // Some lists draw their choice in the element that has their placeholder.
  const isOffered = (/** @type {string} */ text) => linkedLists(control)
    .some(list => [...list.querySelectorAll('[aria-selected=true]')].some(option => squeeze(option.textContent) === text));
  /** @param {Element} element @returns {string[]} */
  const texts = element => {
    if (element instanceof HTMLSlotElement) return element.assignedNodes({ flatten: true }).flatMap(textsOf);
    if (isTextField(element)) return element.type === 'hidden' || element.getAttribute('aria-hidden') === 'true' ? [] : [element.value];
    const aside = element !== box && (element.matches('[role=listbox], [role=menu], [aria-live], label') ||
      (element.matches('[aria-hidden=true]') && !isBlankButton(control)));
    if (aside || (looksLikePlaceholder(element) && !isOffered(squeeze(element.textContent)))) return [];
    if (!element.checkVisibility({ visibilityProperty: true }) || isClipped(element) || iconWord(element)) return [];
    if (element.getBoundingClientRect().top >= box.getBoundingClientRect().bottom - 1) return [];
    return [...element.childNodes].flatMap(textsOf);
  };
  const textsOf = (/** @type {Node} */ node) => (node instanceof Element ? texts(node) : node instanceof Text ? [node.data] : []);
  const shown = [...new Set(texts(box).map(text => squeeze(text.replace(downArrows, ''))))].filter(text => /[\p{L}\p{N}]/u.test(text));
  // A field among the tags may hold them all once more.
  return shown.filter(text => text !== shown.filter(other => other !== text).join(', '));
}
