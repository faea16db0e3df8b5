// Finds the buttons that send a form, and the validation messages of its fields.

import { exposeActions } from './calls.js';
import { formElementOf, shadowHostOf, submits } from './details.js';
import { closestFlat, containsFlat, isClipped, isVisible } from './dom.js';
import { resolve } from './find.js';
import { elementOf, keyOf, pinOf } from './keys.js';
import { pageModel } from './model.js';
import { nameOf } from './names.js';
import { flagPopup } from './nodes.js';
import { seenText } from './reading.js';
import { roleOf } from './roles.js';
import { dialogSelector, findBlocker } from './screen.js';
import { shorten, squeeze } from './text.js';
/** @import { Target } from './find.js' */
/** @import { PageNode } from './nodes.js' */

/** @param {HTMLFormElement} form */
export const sendButtons = form => [...form.elements].filter(control => submits(control) && isVisible(control) && !isClipped(control));

/** @param {Element} field */
export function validationMessageOf(field) {
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  const described = ['aria-errormessage', 'aria-describedby'].flatMap(name => (field.getAttribute(name) ?? '').split(/\s+/))
    .map(id => squeeze(root.getElementById(id)?.textContent)).find(Boolean);
  const own = 'validationMessage' in field ? String(field.validationMessage) : '';
  return shorten(`${nameOf(field) || field.getAttribute('name') || field.localName}: ${own || described || 'invalid'}`, 200);
}

/** The words that a person sees on a button. @param {Element} button */
const wordsOn = button => squeeze(button instanceof HTMLInputElement ? nameOf(button) : seenText(shadowHostOf(button) ?? button));

/** What could send a form: the buttons that have words or submit, and that open nothing. */
function pageButtons() {
  const isButton = (/** @type {PageNode} */ node) => !node.is(flagPopup) &&
    !node.attrs?.some(state => /^(expanded|pressed|type)=/.test(state)) &&
    (node.role === 'button' || (node.role === 'generic' && node.facts.leaves === 1) || /^(#|javascript:)/.test(node.url ?? ''));
  return pageModel().controls.filter(isButton).flatMap(node => node.facts.element ?? [])
    .filter(button => !isClipped(button) && !button.closest('[role=toolbar]') && (submits(button) || /\p{L}{2}/u.test(wordsOn(button))));
}

/**
 * The buttons that belong to some fields: those of their form that submit it, or else the nearest that come after them.
 * @param {Element} first @param {Element} last
 */
function buttonsFor(first, last) {
  const [form, all] = [formElementOf(last), pageButtons()];
  const own = all.filter(button => form && formElementOf(button) === form);
  if (own.some(submits)) return own.filter(button => roleOf(button) === 'button');
  const bounds = closestFlat(last, outer => outer.matches(dialogSelector) || outer === findBlocker()) ?? document.body;
  const near = all.filter(button => containsFlat(bounds, button) && (!formElementOf(button) || formElementOf(button) === form));
  // A form on the page has its own, or none.
  if (form && bounds === document.body) return own;
  const below = near.filter(button => button.getBoundingClientRect().bottom > last.getBoundingClientRect().top);
  const holder = closestFlat(last, outer =>
    containsFlat(outer, first) && (outer === bounds || below.some(button => containsFlat(outer, button))));
  return near.filter(button => containsFlat(holder ?? bounds, button));
}

/** The controls that come before the last field of a form. @param {Element | null | undefined} form */
function controlsAmongFields(form) {
  if (!form) return new Set();
  const { controls } = pageModel();
  const end = controls.findLastIndex(({ facts }) => facts.fields > 0 && facts.element && containsFlat(form, facts.element));
  return new Set(controls.slice(0, end + 1).map(node => node.facts.element));
}

/** @param {Element[]} buttons @param {Element | null} [form] */
function describeButtons(buttons, form) {
  const amongFields = controlsAmongFields(form);
  const barOf = (/** @type {Element} */ button) =>
    closestFlat(button, outer => buttons.some(other => other !== button && containsFlat(outer, other))) ?? button;
  return {
    language: document.documentElement.lang,
    buttons: buttons.map(button => ({
      ...pinOf(button), name: nameOf(button) || wordsOn(button), submits: submits(button), bar: keyOf(barOf(button)),
      diverts: button.matches('[formaction], [formmethod], [formnovalidate]'), amongFields: amongFields.has(button),
    })),
  };
}

/** The buttons of a popup, other than its entries. @param {Element | undefined} popup @param {Element[]} entries */
export const popupButtons = (popup, entries) => describeButtons(!popup ? [] : pageButtons().filter(button =>
  roleOf(button) === 'button' && containsFlat(popup, button) &&
  !entries.some(entry => containsFlat(button, entry) || containsFlat(entry, button))));

exposeActions({
  /** @param {{target: Target, first: number}} request */
  formButtons({ target, first }) {
    const last = resolve(target);
    const buttons = buttonsFor(elementOf(first)?.isConnected ? /** @type {Element} */ (elementOf(first)) : last, last);
    const form = formElementOf(last);
    return { ...describeButtons(buttons, form), inForm: Boolean(form) };
  },
});
