// Says what a step would act on, for the person who approves it: the element, its record, and the fields that go with it.

import { exposeActions } from './calls.js';
import { formElementOf, loads } from './details.js';
import { activeElement, closestFlat, queryDeep } from './dom.js';
import { resolve, sketch } from './find.js';
import { heldText } from './focus.js';
import { fieldSelector } from './messages.js';
import { recordOf } from './model.js';
import { nameOf } from './names.js';
import { seenText } from './reading.js';
import { checkedState, isConcealed, isControl, isEditable } from './roles.js';
import { textAround, tokenName } from './situation.js';
import { squeeze } from './text.js';
import { holderOf } from './watch.js';

/** A longer text around an element is the page's own, and not about it. */
const maxAround = 1000;

/** A record's texts, cell by cell, without those of the element itself. @param {Element} record @param {Element} element */
function textOfRecord(record, element) {
  const hasOwnText = [...record.childNodes].some(node => node instanceof Text && squeeze(node.data));
  const own = squeeze(seenText(element));
  const texts = (hasOwnText ? [record] : [...record.children]).map(part => squeeze(seenText(part)));
  return texts.filter(text => text && text !== own).join(' | ');
}

/** @param {Element} field */
function valueOf(field) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(option => option.label).join(', ');
  if (field instanceof HTMLInputElement && field.files) return [...field.files].map(file => file.name).join(', ');
  if (checkedState(field) !== null) return checkedState(field) === 'true' ? 'yes' : '';
  if (field instanceof HTMLInputElement) return field.value;
  return isEditable(field) ? heldText(field) : squeeze(seenText(field));
}

/** Its form's fields or, without a form, those of its record or those near it. @param {Element} element @param {Element} [record] */
function fieldsWith(element, record) {
  if (loads(element)) return [{ name: 'leads to', value: Reflect.get(element, 'href') }];
  const form = formElementOf(element);
  const holder = form ?? record ?? holderOf(element);
  const own = form instanceof HTMLFormElement ? [...form.elements].filter(field => field.matches('input, select, textarea')) : [];
  const fields = [...new Set([...own, ...holder ? queryDeep(holder, `${fieldSelector}, input`) : []])];
  // A token is the site's own, and may be renewed at any time.
  const isToken = (/** @type {Element} */ field) => field.matches('[type=hidden]') && tokenName.test(field.getAttribute('name') ?? '');
  return fields.filter(field => !isToken(field) && !field.matches('[type=submit], [type=button], [type=reset], [type=image]'))
    .map(field => ({
      name: nameOf(field) || field.getAttribute('name') || field.id, value: valueOf(field), concealed: isConcealed(field),
    }));
}

/** An inpage.Subject. @param {Element} given */
function describeSubject(given) {
  const element = closestFlat(given, isControl) ?? given;
  const [name, record] = [nameOf(element) || sketch(element), recordOf(element)];
  const around = record ? textOfRecord(record, element) : textAround(element);
  return { name, record: record || around.length <= maxAround ? around : '', fields: fieldsWith(element, record) };
}

exposeActions({
  /** @param {{target: import('./find.js').Target}} request */
  subject: ({ target }) => describeSubject(resolve(target)),
  focusedSubject() {
    const focused = activeElement();
    return focused && focused !== document.body ? describeSubject(focused) : {};
  },
});
