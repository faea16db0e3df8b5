// Describes one element as a node of the model.

import { chosenIn, optionLabel, selectBehind } from './choices.js';
import { detailsOf } from './details.js';
import { boxOf, contentBox, rowsSpanned } from './dom.js';
import { guessPurpose } from './drawn.js';
import { endsInArrow, isLabelledBox, listOpeners, opensCalendar } from './dropdowns.js';
import { accessibleName } from './names.js';
import {
  cellRoles, flagClickable, flagContentName, flagControl, flagEditable, flagFirstPart, flagFrame, flagPart, flagPopup, isField, isOperable,
  nodesIn, PageNode,
} from './nodes.js';
import { fieldParts } from './parts.js';
import { controlRoles, controlStates, holdsPassword, isEditableBlock, isTextField, roleOf, shownValue } from './roles.js';
import { foldText, shorten, squeeze, wordSet } from './text.js';
/** @import { Sign } from './controls.js' */
/** @import { Popup } from './dropdowns.js' */
/** @import { WalkOptions } from './walk.js' */

const guessedRoles = wordSet('button link menuitem tab option radio');

/**
 * @param {Element} element @param {string} role @param {PageNode[]} children
 * @param {{sign?: Sign, drawnAs?: Element}} how Why it is operable without a control's role, and what is drawn in its place.
 * @param {WalkOptions} options
 */
export function capture(element, role, children, { sign, drawnAs = element }, options) {
  const node = new PageNode(role, element);
  const cell = cellRoles.has(role);
  const plainCell = cell && !element.hasAttributes();
  const { name, fromContent } = plainCell ? { name: '', fromContent: false } : accessibleName(element, role);
  node.name = name || undefined;
  node.children = children.length ? children : undefined;
  node.facts.sign = sign;
  node.mark((controlRoles.has(role) ? flagControl : sign ? flagClickable : 0) | (role === 'iframe' ? flagFrame : 0) |
    (fromContent ? flagContentName : 0));
  if (options.boxes) node.box = role === 'iframe' ? contentBox(element) : boxOf(drawnAs);
  if (cell && !plainCell && element instanceof HTMLTableCellElement && (element.colSpan > 1 || element.rowSpan !== 1)) {
    node.span = [element.colSpan, rowsSpanned(element)];
  }
  if (isOperable(node)) addControlDetails(node, element, drawnAs, options);
  if (role === 'heading') addState(node, 'level=' + (parseInt(element.getAttribute('aria-level') ?? element.localName[1]) || 2), true);
  if (role === 'row' && !sign && element.getAttribute('aria-selected') === 'true') addState(node, 'selected');
  if (role === 'progressbar' || role === 'meter') node.value = shownValue(element, role) || undefined;
  return node;
}

/** @param {PageNode} node @param {string} state @param {boolean} [first] */
const addState = (node, state, first) => (node.attrs = first ? [state, ...node.attrs ?? []] : [...node.attrs ?? [], state]);

/** @param {PageNode} node @param {Element} element @param {Element} drawnAs @param {WalkOptions} options */
function addControlDetails(node, element, drawnAs, options) {
  const { role } = node;
  const states = controlStates(element, role);
  if (states.length) node.attrs = states;
  if (options.hints) node.hints = hintsOf(element);
  if (options.details) node.details = detailsOf(element);
  // A tab or a menu's entry may be a link too.
  if (options.details && element instanceof HTMLAnchorElement) node.url = element.href;
  const parts = options.hints && /^(spinbutton|textbox)$/.test(role) ? fieldParts(element) : [];
  if (parts.length) node.mark(parts[0] === element ? flagPart | flagFirstPart : flagPart);
  if (!node.name && (node.is(flagClickable) ? !node.children?.some(child => child.name || child.children) : guessedRoles.has(role))) {
    node.guess = guessPurpose(drawnAs) || undefined;
  }
  if (role === 'link') {
    // As written, an address is enough to tell namesakes apart, and is much quicker to get.
    if (element instanceof HTMLAnchorElement) node.url = options.urls ? element.href : (element.getAttribute('href') ?? '');
    return;
  }
  const typed = element instanceof HTMLInputElement ? /^(text|search)$/.test(element.type) && !element.readOnly : isEditableBlock(element);
  node.mark((typed ? flagEditable : 0) | (element.matches('[aria-haspopup]:not([aria-haspopup=false])') ? flagPopup : 0));
  if (node.is(flagControl)) {
    const isDrawnList = role === 'combobox' && element.matches('input[role], div, span, button') && !holdsPassword(element);
    const [chosen, shown] = [isDrawnList ? chosenIn(element).join(', ') : '', shownValue(element, role)];
    // What a list shows although nothing is chosen is its placeholder, or its own label.
    if (!isDrawnList || chosen || isTextField(element)) node.value = chosen || shown || undefined;
    else if (squeeze(shown) !== node.name) node.placeholder = squeeze(shown) || undefined;
  }
}

/** What else a control may be known by. @param {Element} control */
function hintsOf(control) {
  // A button or a box acts, so it goes only by what a person can read.
  const takesValue = control.matches('input, textarea, select') && (!/^(button|checkbox|radio|switch)$/.test(roleOf(control)) ||
    control.matches('[type=file]'));
  const identifiers = (takesValue ? ['autocomplete', 'name'] : [])
    .map(name => control.getAttribute(name)?.replace(/([a-z])([A-Z])/g, '$1 $2'));
  const type = control instanceof HTMLInputElement && /^(email|password|tel|url|search|date|file)$/.test(control.type) && control.type;
  const editor = (control.localName === 'textarea' || isEditableBlock(control)) && 'editor';
  const given = ['placeholder', 'aria-placeholder', 'title'].map(name => squeeze(control.getAttribute(name)));
  const hints = [...given, ...identifiers, type, !takesValue && !editor && wordsShown(control), editor];
  return /** @type {string[]} */ (hints.filter(hint => hint && !/^(on|off)$/.test(hint)));
}

/** The words on a control, where its name may differ: by ARIA, or by the keys of a shortcut. @param {Element} control */
function wordsShown(control) {
  const keys = control.querySelector('kbd');
  if (!keys && !control.hasAttribute('aria-label')) return '';
  const words = new Range();
  words.selectNodeContents(control);
  if (keys) words.setEndBefore(keys);
  return shorten(squeeze(words.toString()), 80);
}

/** An option of a list that is closed, or that the browser draws. It has no ref. @param {string} label @param {string[]} states */
const optionNode = (label, states) => Object.assign(new PageNode('option'), { name: label, attrs: states.length ? states : undefined });

/** @param {HTMLSelectElement} select */
export const nativeOptions = select => [...select.options].filter(option => !option.hidden).map(option =>
  optionNode(squeeze(option.label), [...option.selected ? ['selected'] : [], ...option.disabled ? ['disabled'] : []]));

/** Makes a list's one line of a control that shows a choice. @param {PageNode} node */
export function turnIntoList(node) {
  const element = /** @type {Element} */ (node.facts.element);
  node.value = chosenIn(element).join(', ') || undefined;
  if (node.is(flagContentName) || node.name === node.value) node.name = undefined;
  node.role = 'combobox';
  node.guess = undefined;
  node.children = node.children?.flatMap(child =>
    (child.facts.isPopup || child.role === 'option' ? [child] : nodesIn(child, inner => inner.is(flagControl))));
  node.unmark(flagClickable | flagContentName);
  node.mark(flagControl | flagPopup);
}

/**
 * Adds what a control has of a list: the options of its closed popup, or of the native list that it stands for.
 * @param {PageNode} node @param {Popup | undefined} popup
 */
export function describeList(node, popup) {
  const element = /** @type {Element} */ (node.facts.element);
  const isTrigger = node.role !== 'combobox' && !node.is(flagEditable);
  const wrapsField = isTrigger && node.children?.some(child => child.role === 'combobox' || child.children?.some(isField));
  if (wrapsField && !popup?.isOpen) return;
  if (node.role === 'generic' && !popup && isLabelledBox(element)) {
    node.facts.mayBeList = true;
    return node.mark(flagPopup);
  }
  const looksLikeList = () => popup || element.matches(listOpeners) || endsInArrow(element) || opensCalendar(element);
  if (isTrigger && ((node.children?.length ?? 0) > 4 || !looksLikeList())) return;
  const native = selectBehind(element);
  const [labels, shown] = [popup?.entries.map(optionLabel) ?? [], chosenIn(element)];
  if (isTrigger) {
    const holdsChoice = shown.length > 0 && labels.some(label => foldText(label) === foldText(shown.join(' ')));
    if (native || holdsChoice) turnIntoList(node);
    else node.facts.mayBeList = shown.length > 0;
    node.mark(flagPopup);
  }
  if (popup?.isOpen) {
    if (!element.hasAttribute('aria-expanded')) addState(node, 'expanded=true');
  } else if (element.getAttribute('aria-expanded') !== 'true') {
    const options = native ? nativeOptions(native) : labels.map(label => optionNode(label, shown.includes(label) ? ['selected'] : []));
    if (options.length) node.children = [...node.children ?? [], ...options];
  }
}
