// Accessible names, after https://www.w3.org/TR/accname-1.2/.

import { eachFlatChild, leafText, unrenderedTags } from './dom.js';
import { generatedText, mayGenerateText } from './generated.js';
import { iconWord } from './icons.js';
import { oncePerPass } from './pass.js';
import { contentNamedRoles, inputRoles, isConcealed, isToggle, roleOf, shownValue } from './roles.js';
import { squeeze, wordSet } from './text.js';

/** @type {() => Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelMaps = oncePerPass(() => new Map());

/** The elements that the running walk has found to be mere text. @type {Set<Element>} */
export const plainText = new Set();

/** Unlike element.labels, this does not search the document again for each element. @param {Element} element */
export function labelsOf(element) {
  if (!('labels' in element)) return [];
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  let map = labelMaps().get(root);
  if (!map) {
    labelMaps().set(root, (map = new Map()));
    for (const label of root.querySelectorAll('label')) {
      const control = label.control;
      if (control) map.set(control, [...(map.get(control) ?? []), label]);
    }
  }
  return map.get(element) ?? [];
}

/**
 * @typedef {object} NameWalk
 * @property {Element} subject The element being named.
 * @property {Set<Element>} seen
 * @property {boolean} [referenced] Inside an aria-labelledby reference.
 * @property {boolean} [withHidden] The reference itself is hidden, so hidden content counts.
 */

/** @param {Element} element @param {string} role @returns {{name: string, fromContent?: boolean}} */
export function accessibleName(element, role) {
  /** @type {NameWalk} */
  const walk = { subject: element, seen: new Set() };
  const given = tidyName(givenName(element, walk));
  if (given) return { name: given };
  const content = contentNamedRoles.has(role) && tidyName(contentName(element, walk));
  if (content) return { name: content, fromContent: true };
  const attribute = (/** @type {string} */ name) => squeeze(element.getAttribute(name));
  return { name: attribute('title') || attribute('placeholder') || attribute('aria-placeholder') };
}

/** Unlike squeeze, this keeps inner non-breaking spaces, which the specification counts as text. @param {string} text */
function tidyName(text) {
  return text.replace(/[ \t\n\r\f]+/g, ' ').trim();
}

/** @param {Element} element */
function isHiddenFromNames(element) {
  return !element.checkVisibility({ visibilityProperty: true }) && getComputedStyle(element).display !== 'contents' ||
    element.closest('[aria-hidden="true"]') !== null;
}

/** @param {Element} element @param {NameWalk} walk */
function referencedName(element, walk) {
  const ids = !walk.referenced && element.getAttribute('aria-labelledby');
  if (!ids) return '';
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return ids.trim().split(/\s+/).map(id => {
    const source = root.getElementById(id);
    if (!source) return '';
    const text = partName(source, { ...walk, seen: new Set(), referenced: true, withHidden: isHiddenFromNames(source) });
    if (source !== element) walk.seen.add(source);
    return text;
  }).join(' ').trim();
}

/** The name that the author or the host language gives, before content is considered. @param {Element} element @param {NameWalk} walk */
function givenName(element, walk) {
  walk.seen.add(element);
  return referencedName(element, walk) || element.getAttribute('aria-label')?.trim() || nativeName(element, walk);
}

const captionTags = new Map([['fieldset', 'legend'], ['table', 'caption'], ['svg', 'title']]);

/** @param {Element} element @param {NameWalk} walk @returns {string} */
function nativeName(element, walk) {
  const labelled = labelsOf(element).map(label => partName(label, { ...walk, withHidden: isHiddenFromNames(label) })).join(' ').trim();
  if (labelled) return labelled;
  const tag = element.localName;
  if (element instanceof HTMLInputElement) {
    if (element.type === 'image') return element.alt || element.value || element.title || 'Submit';
    if (element.type === 'file') return element.title || 'Choose File';
    if (inputRoles.get(element.type) !== 'button') return '';
    return element.getAttribute('value') ?? { submit: 'Submit', reset: 'Reset' }[element.type] ?? '';
  }
  if (tag === 'img' || tag === 'area') return element.getAttribute('alt')?.trim() ?? '';
  if (tag === 'option' || tag === 'optgroup') return element.getAttribute('label') ?? '';
  const caption = captionTags.has(tag) && element.querySelector(':scope > ' + captionTags.get(tag));
  if (!caption) return '';
  return tag === 'svg' ? (caption.textContent ?? '') : partName(caption, walk);
}

const valueRoles = wordSet('textbox searchbox combobox listbox slider spinbutton');

/** What an element adds to the name of another. @param {Element} element @param {NameWalk} walk @returns {string} */
function partName(element, walk) {
  if (walk.seen.has(element) || unrenderedTags.has(element.localName)) return '';
  if (plainText.has(element) && !walk.referenced) return contentName(element, walk);
  if (element.localName === 'br') return ' ';
  const style = getComputedStyle(element);
  const display = style.display;
  if (!walk.withHidden && (display === 'none' || element.getAttribute('aria-hidden') === 'true')) return '';
  walk.seen.add(element);
  const invisible = !walk.withHidden && style.visibility !== 'visible';
  const inline = display === 'inline' || display === 'contents';

  if (!invisible && element.localName !== 'slot') {
    const role = roleOf(element);
    const given = valueRoles.has(role) && element !== walk.subject
      ? referencedName(element, walk) || embeddedValue(element, role) || ' '
      : givenName(element, walk);
    if (given) return ` ${given} `;
  }
  const content = contentName(element, walk, invisible);
  const text = content.trim() || invisible || element.getAttribute('alt') === '' ? content : (element.getAttribute('title') ?? content);
  return inline ? text : ` ${text} `;
}

/** @param {Element} element @param {string} role */
function embeddedValue(element, role) {
  if (isConcealed(element)) return '';
  if (role !== 'listbox' || element instanceof HTMLSelectElement) return shownValue(element, role);
  return [...element.querySelectorAll('[aria-selected="true"]')].map(option => option.textContent).join(' ');
}

/** @param {Element} element @param {NameWalk} walk @param {boolean} [invisible] */
function contentName(element, walk, invisible) {
  const leaf = invisible ? undefined : leafText(element);
  if (leaf && iconWord(element, leaf)) return '';
  let text = leaf ?? '';
  if (leaf === undefined) {
    eachFlatChild(element, node => {
      if (node.nodeType === 1) text += partName(/** @type {Element} */ (node), walk);
      else if (node.nodeType === 3 && !invisible) text += /** @type {Text} */ (node).data;
    });
  }
  return invisible || !mayGenerateText(element) ? text : generatedText(element, '::before') + text + generatedText(element, '::after');
}

/** @param {Element} element */
export const nameOf = element => accessibleName(element, roleOf(element)).name;

/** What a label adds to the name of its control. @param {Element} label @param {Element} control */
export const nameFrom = (label, control) => squeeze(partName(label, { subject: control, seen: new Set([control]) }));

/** The visible label that stands in for a hidden checkbox or radio button. @param {Element} element */
export function standInLabel(element) {
  return isToggle(element) ? labelsOf(element).find(label => label.checkVisibility({ visibilityProperty: true })) : undefined;
}
