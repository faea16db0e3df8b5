// ARIA roles and states.

import { hasDrawnTick } from './drawn.js';
import { drawnSwitchIsOn } from './switches.js';
import { squeeze, wordSet } from './text.js';

export const controlRoles = wordSet('button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio ' +
  'searchbox slider spinbutton switch tab textbox treeitem');
export const contentNamedRoles =
  wordSet('button checkbox heading link menuitem menuitemcheckbox menuitemradio option radio switch tab tooltip treeitem');
const otherRoles = wordSet('alert alertdialog application article banner blockquote caption cell columnheader complementary ' +
  'contentinfo definition dialog document feed figure form grid gridcell group heading image list listitem log main marquee ' +
  'math menu menubar meter navigation note progressbar radiogroup region row rowheader search status table tablist tabpanel ' +
  'term timer toolbar tooltip tree treegrid');
const unremarkableRoles = wordSet('none presentation generic paragraph rowgroup separator code emphasis strong time');
const checkableRoles = wordSet('checkbox radio switch menuitemcheckbox menuitemradio');

const tagRoles = new Map(Object.entries({
  article: 'article', aside: 'complementary', blockquote: 'blockquote', button: 'button', dialog: 'dialog', fieldset: 'group',
  figure: 'figure', form: 'form', h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading',
  iframe: 'iframe', frame: 'iframe', li: 'listitem', main: 'main', menu: 'list', meter: 'meter', nav: 'navigation', ol: 'list',
  option: 'option', output: 'status', progress: 'progressbar', search: 'search', summary: 'button', table: 'table',
  textarea: 'textbox', tr: 'row', ul: 'list', video: 'video', audio: 'audio', canvas: 'canvas',
}));
export const inputRoles = new Map(Object.entries({
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button', checkbox: 'checkbox', radio: 'radio',
  range: 'slider', number: 'spinbutton', search: 'searchbox', hidden: '',
}));

/** The role, or '' for an element that adds nothing to a snapshot. @param {Element} element */
export function roleOf(element) {
  const declared = element.getAttribute('role');
  const implicit = implicitRole(element);
  if (!declared || implicit === 'iframe') return implicit;
  for (const role of declared.toLowerCase().split(/\s+/)) {
    if (role === 'img') return 'image';
    if (controlRoles.has(role) || otherRoles.has(role)) return role;
    if (unremarkableRoles.has(role)) return controlRoles.has(implicit) ? implicit : '';
  }
  return implicit;
}

/** @param {Element} element @returns {string} */
function implicitRole(element) {
  const tag = element.localName;
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') ? 'link' : '';
    case 'input': {
      const input = /** @type {HTMLInputElement} */ (element);
      if (input.type === 'checkbox' && input.hasAttribute('switch')) return 'switch';
      return input.list && input.type !== 'range' ? 'combobox' : (inputRoles.get(input.type) ?? 'textbox');
    }
    case 'select': {
      const select = /** @type {HTMLSelectElement} */ (element);
      return select.multiple || select.size > 1 ? 'listbox' : 'combobox';
    }
    case 'img':
      return element.getAttribute('alt') === '' && !hasAuthorName(element) ? '' : 'image';
    case 'svg':
      return hasAuthorName(element) || element.querySelector(':scope > title') ? 'image' : '';
    case 'section':
      return hasAuthorName(element) ? 'region' : '';
    case 'td':
      return element.closest('table')?.matches('[role=grid], [role=treegrid]') ? 'gridcell' : 'cell';
    case 'th':
      return element.getAttribute('scope') === 'row' ? 'rowheader' : 'columnheader';
    case 'header':
    case 'footer':
      if (element.parentElement?.closest('article, aside, main, nav, section')) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
  }
  return isEditingHost(element) ? 'textbox' : (tagRoles.get(tag) ?? '');
}

/** @param {Element} element */
export function hasAuthorName(element) {
  return Boolean(element.getAttribute('aria-label')?.trim()) || element.hasAttribute('aria-labelledby');
}

/** @param {Element} element */
export function isEditingHost(element) {
  if (!element.hasAttribute('contenteditable') && !(element.localName === 'body' && document.designMode === 'on')) return false;
  return element instanceof HTMLElement && element.isContentEditable &&
    (element === document.body || !element.parentElement?.isContentEditable);
}

/** @param {Element} element @returns {element is HTMLInputElement} */
export function isToggle(element) {
  return element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio');
}

/** @param {Element} element */
export function isDisabled(element) {
  return element.matches(':disabled') || element.closest('[aria-disabled="true"]') !== null;
}

/** 'true', 'false' or 'mixed'; null for what cannot be checked. @param {Element} element */
export function checkedState(element) {
  // A library that draws the switch for a box without a size may keep only ARIA's state.
  if (isToggle(element) && element.matches('[role=switch][aria-checked=true]') && !element.offsetWidth) return 'true';
  if (isToggle(element)) return element.indeterminate ? 'mixed' : String(element.checked);
  const [declared, role] = [element.getAttribute('aria-checked'), roleOf(element)];
  return declared ?? (checkableRoles.has(role) ? 'false' : role ? null : (drawnSwitchIsOn(element)?.toString() ?? null));
}

/** @param {Element} element */
export function expandedState(element) {
  return element.localName === 'summary' ? String(element.parentElement?.hasAttribute('open')) : element.getAttribute('aria-expanded');
}

/** @type {WeakSet<Element>} */
export const passwordFields = new WeakSet();

/** Stays true when a "show password" button has turned the field into plain text. @param {Element} element */
export function holdsPassword(element) {
  // A list's field may call itself a new password, only to keep the browser's suggestions away.
  const isCalledOne = (/** @type {HTMLInputElement} */ input) => input.autocomplete.includes('password') && input.role !== 'combobox';
  if (element instanceof HTMLInputElement && (element.type === 'password' || isCalledOne(element))) {
    passwordFields.add(element);
  }
  return passwordFields.has(element);
}

/** The fields in which a person who took over has typed. @type {WeakSet<Element>} */
export const personsFields = new WeakSet();

/** Whether a field's text is kept from the agent. @param {Element} element */
export const isConcealed = element => holdsPassword(element) || personsFields.has(element);

/** A control's value as a snapshot may show it. @param {Element} element @param {string} role */
export function shownValue(element, role) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(option => squeeze(option.label)).join(', ');
  if (element instanceof HTMLInputElement && element.type === 'file') return [...(element.files ?? [])].map(file => file.name).join(', ');
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (role === 'button' || isToggle(element)) return '';
    return isConcealed(element) && element.value ? '••••' : element.value;
  }
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return element.hasAttribute('value') ? String(element.value) : '';
  }
  if (role === 'textbox' || role === 'searchbox' || role === 'combobox') {
    return personsFields.has(element) ? '••••' : element instanceof HTMLElement ? element.innerText.trim() : '';
  }
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? '';
}

/** The bracketed attributes of a control's line. @param {Element} element @param {string} role */
export function controlStates(element, role) {
  const states = [];
  const aria = (/** @type {string} */ name) => element.getAttribute('aria-' + name);
  const checked = checkableRoles.has(role) && checkedState(element);
  if (checked === 'true' || checked === 'mixed') states.push('checked=' + checked);
  const expanded = expandedState(element);
  if (expanded === 'true' || expanded === 'false') states.push('expanded=' + expanded);
  if (aria('pressed') === 'true' || aria('pressed') === 'mixed') states.push('pressed=' + aria('pressed'));
  if (aria('level') && role !== 'heading') states.push('level=' + parseInt(aria('level') ?? ''));
  const isEntry = /^(option|menuitem|generic)$/.test(role) || (role === 'link' && element.closest('[aria-expanded=true]') !== null);
  if (!checked && isEntry && aria('selected') !== 'true' && hasDrawnTick(element)) states.push('ticked');
  // A file list, say, moves the focus among its rows, and marks those that are selected only by a class.
  const isMarked = element.hasAttribute('tabindex') && aria('selected') === null && role !== 'link' &&
    /(^|[\s_-])selected\b/.test(element.closest('li')?.getAttribute('class') ?? '');
  if (aria('selected') === 'true' || isMarked) states.push('selected');
  if (aria('current') && aria('current') !== 'false') states.push('current');
  if (isDisabled(element)) states.push('disabled');
  if (role === 'link') return states;

  const field = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element : null;
  if (field?.readOnly || aria('readonly') === 'true') states.push('readonly');
  if (element.hasAttribute('required') || aria('required') === 'true') states.push('required');
  const isMarkedInvalid = aria('invalid') && aria('invalid') !== 'false';
  const hasBadValue = field?.value && !field.validity.valid;
  if (isMarkedInvalid || hasBadValue || element.matches(':user-invalid')) states.push('invalid');
  if (field && /^(date|time|month|week|color|file|password)/.test(field.type)) states.push('type=' + field.type);
  return role === 'slider' || role === 'spinbutton' ? [...states, ...rangeStates(element)] : states;
}

/** @param {Element} element */
export function rangeStates(element) {
  return ['min', 'max'].flatMap(end => {
    const limit = parseFloat(element.getAttribute('aria-value' + end) ?? element.getAttribute(end) ?? '');
    return Math.abs(limit) < 1e15 ? [`${end}=${limit}`] : [];
  });
}

/** @param {Element} element */
export const isControl = element => controlRoles.has(roleOf(element));

/** @param {Element} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
export const isTextField = element => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

/** @param {Element | null} element @returns {element is HTMLElement} */
export function isEditable(element) {
  if (element instanceof HTMLInputElement) return typedTypes.has(element.type) || pickedTypes.has(element.type);
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable);
}

export const typedTypes = wordSet('text search url tel email password number');

export const pickedTypes = wordSet('date time datetime-local month week color range');

/** A label stands for its control. @param {Element} element */
export function controlOf(element) {
  return controlRoles.has(roleOf(element)) ? element : (element.closest('label')?.control ?? element);
}

/** @param {Element} element */
export const isEditableBlock = element =>
  element instanceof HTMLElement && element.hasAttribute('contenteditable') && element.isContentEditable;

/** Whether a control is switched off, also by a class as many widgets do it. @param {Element} element */
export const looksDisabled = element => isDisabled(element) || element.matches('[data-disabled]:not([data-disabled=false])') ||
  /(^|[\s_-])(disabled|unselectable)\b/i.test(element.getAttribute('class') ?? '');
