// Tells a task what a snapshot does not: which fields and buttons make a form, where links lead, and what the page has to say.

import { exposeActions } from './calls.js';
import { closestFlat, isClipped, isVisible, lineageOf, queryDeep } from './dom.js';
import { buttonsOf, formAround, isCalledSend } from './forms.js';
import { elementOf, keyOf } from './keys.js';
import { nameOf } from './names.js';
import { renderedText } from './reading.js';
import { checkedState, holdsPassword, isConcealed, isTextField, looksDisabled } from './roles.js';
import { dialogSelector } from './screen.js';
import { squeeze } from './text.js';

const maxSituationFields = 400, maxSituationLinks = 1500, maxSituationText = 30000;

/** @param {Element} element */
export const marksOf = element => `${element.id} ${element.getAttribute('class') ?? ''}`.replace(/([a-z])([A-Z])/g, '$1 $2');

/** The address that a link loads, unless it only runs a script or saves a file. @param {Element} link */
export function addressOf(link) {
  if (!(link instanceof HTMLAnchorElement) || !/^https?:/.test(link.href) || /^(#!?)?$/.test(link.getAttribute('href') ?? '')) return '';
  return link.matches('[download], [data-method], [data-turbo-method], [hx-post], [hx-delete]') ? '' : link.href;
}

/** The words on what opens the menu that a link is in. @param {Element} link */
function menuOf(link) {
  for (const list of lineageOf(link.parentElement, 5).filter(outer => outer.matches('ul, ol, [role=menu], [role=listbox], .menu'))) {
    const label = squeeze(list.getAttribute('aria-label') ?? list.parentElement?.getAttribute('aria-label') ??
      [...list.parentElement?.childNodes ?? []].filter(node => node !== list && !(node instanceof Comment))
        .map(node => node.textContent).join(' '));
    if (label && label.length <= 40 && !list.parentElement?.matches('nav, body, [role=navigation], .menu')) return label;
  }
  return '';
}

/** Whether a control is in a layer over the page that speaks of cookies. @param {Element} control */
function isInConsentBox(control) {
  const box = closestFlat(control, outer => outer.matches(dialogSelector) || /fixed|sticky/.test(getComputedStyle(outer).position) ||
    /cookie|consent/i.test(marksOf(outer)) && outer !== document.body) ?? (window === top ? undefined : document.body);
  return Boolean(box && !box.querySelector('main') && /cookie|consent|tracking/i.test(renderedText(box)));
}

/** @param {Element} form */
function describeForm(form) {
  const buttons = form === document.body ? [] : buttonsOf(form).filter(button => !button.matches('[aria-haspopup], [aria-expanded]'));
  const scripted = queryDeep(form, 'button[type=button], input[type=button]').filter(isVisible).filter(isCalledSend);
  return {
    key: keyOf(form), posts: form.getAttribute('method')?.toLowerCase() === 'post',
    searches: form.closest('search, [role=search]') !== null,
    buttons: [...new Set([...buttons, ...form === document.body ? [] : scripted])].map(keyOf),
    primary: buttons.filter(button => /primary/i.test(marksOf(button))).map(keyOf),
  };
}

/** @param {Element} control @param {Element} [form] */
function describeControl(control, form) {
  const value = isTextField(control) || control instanceof HTMLSelectElement ? control.value : '';
  const [ticked, name] = [checkedState(control), nameOf(control)];
  const empty = ticked === null ? (control instanceof HTMLElement && control.isContentEditable ? !squeeze(control.textContent) : !value)
    : ticked !== 'true';
  return {
    key: keyOf(control), form: form && keyOf(form), address: addressOf(control), menu: control.localName === 'a' ? menuOf(control) : '',
    value: control instanceof HTMLSelectElement ? squeeze(control.selectedOptions[0]?.label)
      : isConcealed(control) ? '' : value.slice(0, 200),
    empty, password: holdsPassword(control), disabled: lineageOf(control, control.localName === 'a' ? 2 : 1).some(looksDisabled),
    turnsPage: control.matches('[rel~=next]'), posts: Reflect.get(control, 'form')?.getAttribute?.('method')?.toLowerCase() === 'post',
    lacksValue: control.matches(':required') ? Reflect.get(control, 'validity').valueMissing
      : control.matches('input[aria-required=true], textarea[aria-required=true]') && empty,
    multiline: control.matches('textarea, [contenteditable]'), expanded: control.getAttribute('aria-expanded') ??
      (control.localName === 'summary' ? String(control.parentElement?.hasAttribute('open')) : ''),
    submits: 'form' in control && control.form !== null && /^(submit|image)$/.test(Reflect.get(control, 'type')),
    consent: !form && name.length < 50 && /accept|agree|allow|reject|declin|refus|deny|necessary|essential|manage|without|prefer/i
      .test(name) && isInConsentBox(control),
  };
}

/** What stands in a box for messages, with the mood that its marks give it. */
function messagesNow() {
  const boxes = queryDeep(document, '[role=alert], [role=status], [aria-live], output, [class], [id]').filter(box =>
    (box.matches('[role=alert], [role=status], [aria-live], output') ||
      /(^|[\s_-])(errors?|alert|notice|flash|message|toast|snackbar|success|invalid-feedback)($|[\s_-])/i.test(marksOf(box))) &&
    !box.matches('body, main, form, input, textarea, button, h1, h2, h3, h4') && isVisible(box) && !isClipped(box) &&
    !box.querySelector('textarea, select'));
  return boxes.map(box => ({
    text: squeeze(renderedText(box)), good: /success|positive/i.test(marksOf(box)),
    bad: /error|danger|negative|invalid/i.test(marksOf(box)),
  })).filter(({ text }) => text && text.length < 400).slice(0, 30);
}

function showsCaptcha() {
  const proofs = queryDeep(document, '[name$=captcha-response], [name=cf-turnstile-response]');
  if (proofs.some(field => Reflect.get(field, 'value'))) return false;
  const names = /captcha|turnstile|challenges\.cloudflare/i;
  return queryDeep(document, 'iframe, img, input, .g-recaptcha, .h-captcha, .cf-turnstile').filter(isVisible).some(part => {
    const marks = ['src', 'title', 'alt', 'name', 'class'].map(name => part.getAttribute(name)?.slice(0, 300)).join(' ');
    return names.test(marks) && !marks.includes('size=invisible') && !part.matches('button, [type=submit]');
  });
}

exposeActions({
  /** @param {{fields: number[], others: number[]}} request The keys of the snapshot's controls in this frame. */
  situation({ fields, others }) {
    const elementsOf = (/** @type {number[]} */ keys) => keys.flatMap(key => elementOf(key) ?? []);
    const forms = new Map(elementsOf(fields).slice(0, maxSituationFields).map(field => [field, formAround(field)]));
    const shown = new Set(elementsOf(others).slice(0, maxSituationLinks));
    const hidden = queryDeep(document, 'a[href]').filter(link => !shown.has(link) && addressOf(link)).slice(0, maxSituationLinks);
    const headings = queryDeep(document, 'h1, h2, h3, h4').filter(heading => isVisible(heading) && !isClipped(heading));
    return {
      origin: location.origin, title: document.title, captcha: showsCaptcha(), messages: messagesNow(),
      heading: squeeze((headings.find(heading => heading.localName === 'h1') ?? headings[0])?.textContent).slice(0, 200),
      text: document.body ? renderedText(document.body).slice(0, maxSituationText) : '',
      forms: [...new Set(forms.values())].map(describeForm),
      controls: [...[...forms].map(([field, form]) => describeControl(field, form)), ...[...shown].map(other => describeControl(other))],
      hiddenLinks: hidden.map(link => ({ name: squeeze(link.textContent).slice(0, 120), address: addressOf(link), menu: menuOf(link) })),
    };
  },
});
