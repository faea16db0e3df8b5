// Says what a step would act on, for the person who approves it: the element, its record, and the fields that go with it.
// It also tells which texts are passwords, so that a question can mask them.

import { exposeActions } from './calls.js';
import { formElementOf, loads } from './details.js';
import { activeElement, closestFlat, queryDeep } from './dom.js';
import { resolve, sketch } from './find.js';
import { heldText } from './focus.js';
import { editedFields, fieldSelector } from './messages.js';
import { recordOf } from './model.js';
import { nameOf } from './names.js';
import { seenText } from './reading.js';
import { checkedState, isConcealed, isControl, isEditable } from './roles.js';
import { textAround } from './situation.js';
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

/** A token against forgery is the site's own, and may be renewed at any time. @param {Element} field */
const isToken = field => field.matches('[type=hidden]') &&
  /nonce|[cx]srf|sectok|viewstate|^(_|authenticity_|__requestverification)?token$/i.test(field.getAttribute('name') ?? '');

/**
 * Its form's fields or, without a form, those of its record or near it; and any other that has been edited.
 * @param {Element} element @param {Element} [record]
 */
function fieldsWith(element, record) {
  const form = formElementOf(element);
  const holder = form ?? record ?? holderOf(element);
  const own = form instanceof HTMLFormElement ? [...form.elements].filter(field => field.matches('input, select, textarea')) : [];
  const near = holder ? queryDeep(holder, `${fieldSelector}, input`) : [];
  return [...new Set([...own, ...near, ...[...editedFields].filter(field => field.isConnected)])]
    .filter(field => !isToken(field) && !field.matches('[type=submit], [type=button], [type=reset], [type=image]'));
}

/** Where a link leads, or a form goes. @param {Element} element */
function destinationOf(element) {
  if (loads(element)) return [{ name: 'leads to', value: Reflect.get(element, 'href') }];
  const address = element.getAttribute('formaction') ?? formElementOf(element)?.getAttribute('action');
  return address ? [{ name: 'sent to', value: address }] : [];
}

/** An inpage.Subject. @param {Element} given */
function describeSubject(given) {
  const element = closestFlat(given, isControl) ?? given;
  const [name, record] = [nameOf(element) || sketch(element), recordOf(element)];
  const around = record ? textOfRecord(record, element) : textAround(element);
  const fields = loads(element) ? [] : fieldsWith(element, record);
  return {
    name, record: around !== name && (record || around.length <= maxAround) ? around : '',
    fields: [...destinationOf(element), ...fields.map(field => ({
      name: nameOf(field) || field.getAttribute('name') || field.id, value: valueOf(field), concealed: isConcealed(field),
    }))],
    // A handler may read any field, and sends an option's value and not its label.
    unshown: [element, ...fields, ...queryDeep(document, fieldSelector)].map(field => `${Reflect.get(field, 'value')} ${valueOf(field)}`),
  };
}

exposeActions({
  passwords: () => ({
    values: queryDeep(document, 'input').filter(isConcealed).map(heldText).filter(Boolean),
    hasFocus: isConcealed(activeElement() ?? document.documentElement),
  }),
  /** @param {{target: import('./find.js').Target}} request */
  subject: ({ target }) => describeSubject(resolve(target)),
  focusedSubject() {
    const focused = activeElement();
    return focused && focused !== document.body ? describeSubject(focused) : {};
  },
});
