// The facts of a control that a task needs and a snapshot does not print. See snapshot.Details.

import { closestFlat, lineageOf } from './dom.js';
import { holdsPassword, looksDisabled } from './roles.js';

/** The form element that a control belongs to, or lies in. @param {Element} control */
export function formElementOf(control) {
  return ('form' in control && control.form instanceof HTMLFormElement && control.form) ||
    closestFlat(control, outer => outer.localName === 'form');
}

/** @param {Element} element */
export const shadowHostOf = element => /** @type {ShadowRoot} */ (element.getRootNode()).host;

/** @param {Element} button */
export const submits = button => (button.matches('button, input') && formElementOf(button)
  ? /^(submit|image)$/.test(Reflect.get(button, 'type')) : shadowHostOf(button)?.getAttribute('type') === 'submit');

/** Whether an element is a link that only loads its address, and neither runs a script nor saves a file. @param {Element} link */
export const loads = link => link instanceof HTMLAnchorElement && /^https?:/.test(link.href) &&
  !/^(#!?)?$/.test(link.getAttribute('href') ?? '') &&
  !link.matches('[download], [data-method], [data-turbo-method], [hx-post], [hx-delete]');

/** @param {Element} control */
export const detailsOf = control => ({
  origin: location.origin, loads: loads(control), turnsPage: control.matches('[rel~=next]'),
  opens: control.matches('[aria-expanded], summary, [role=tab]'), submits: submits(control),
  posts: formElementOf(control)?.getAttribute('method')?.toLowerCase() === 'post', password: holdsPassword(control),
  disabled: lineageOf(control, control.localName === 'a' ? 2 : 1).some(looksDisabled),
  lacksValue: control.matches(':required') && Reflect.get(control, 'validity').valueMissing,
});
