// Finds how a form is sent, and what the page has against it.

import { exposeActions, Refusal } from './calls.js';
import { surfaceOf } from './controls.js';
import { closestFlat, isClipped, isVisible, queryDeep } from './dom.js';
import { resolve } from './find.js';
import { pinOf } from './keys.js';
import { nameOf } from './names.js';
import { dialogSelector } from './screen.js';
import { squeeze } from './text.js';
/** @import { Target } from './find.js' */

/** The form that a field is in or, where there is none, the nearest thing around it that has a button. @param {Element} field */
export function formAround(field) {
  return formElementOf(field) ??
    closestFlat(field, outer => outer.matches(dialogSelector) || sendButtons(outer).some(isCalledSend)) ?? document.body;
}

/** The form element that a control belongs to, or lies in. @param {Element} control */
export function formElementOf(control) {
  return ('form' in control && control.form instanceof HTMLFormElement && control.form) ||
    closestFlat(control, outer => outer.localName === 'form');
}

/** @param {Element} button */
export const isCalledSend = button =>
  /^(submit|save|send|create|add|update|apply|post|comment|publish|commit|continue|next|ok|done|search|sign|log|register|confirm)\b/i
    .test(nameOf(button));

/** @param {Element} form */
export const sendButtons = form => (form instanceof HTMLFormElement
  ? [...form.elements].filter(control => control.matches('button, input') && /^(submit|image)$/.test(Reflect.get(control, 'type')))
  : queryDeep(form, 'button, input[type=submit], input[type=button], [role=button]'))
    .filter(button => isVisible(button) && !isClipped(button));

/** The buttons that may send a form. A dialog often keeps them outside it. @param {Element} form */
export function buttonsOf(form) {
  const own = sendButtons(form);
  if (own.length || !(form instanceof HTMLFormElement)) return own;
  const around = closestFlat(form, outer => outer.matches(`${dialogSelector}, .modal`)) ?? form;
  return queryDeep(around, 'button, input[type=button], [role=button]').filter(isVisible);
}

/** @param {Element} field */
export function complaintAbout(field) {
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  const told = ['aria-errormessage', 'aria-describedby'].flatMap(name => (field.getAttribute(name) ?? '').split(/\s+/))
    .map(id => squeeze(root.getElementById(id)?.textContent)).find(Boolean);
  const own = 'validationMessage' in field ? String(field.validationMessage) : '';
  return `${nameOf(field) || field.getAttribute('name') || field.localName}: ${own || told || 'invalid'}`.slice(0, 200);
}

exposeActions({
  /** The button that sends a field's form. With none, Enter does. @param {{target: Target}} request */
  submitter({ target }) {
    const form = formAround(resolve(target));
    const own = sendButtons(form);
    const buttons = own.length || !(form instanceof HTMLFormElement) ? own : buttonsOf(form).filter(isCalledSend);
    const isPrimary = (/** @type {Element} */ button) => /primary/i.test(button.getAttribute('class') ?? '');
    const choices = [form instanceof HTMLFormElement ? buttons : [], buttons.filter(isCalledSend), buttons.filter(isCalledSend)
    .filter(isPrimary),
      buttons.filter(isPrimary)];
    const [chosen] = choices.find(list => list.length && list.every(button => nameOf(button) === nameOf(list[0]))) ?? [];
    if (!chosen && (buttons.length || !(form instanceof HTMLFormElement))) {
      throw new Refusal('no submitter', buttons.slice(0, 6).map(button => JSON.stringify(nameOf(button))).join(', '));
    }
    return chosen ? pinOf(chosen) : {};
  },

  /** The fields that the page marks as wrong. */
  invalidFields: () => queryDeep(document, '[aria-invalid=true]').filter(surfaceOf).map(complaintAbout),
});
