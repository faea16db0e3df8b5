// Tells a task what a snapshot does not: the page's own text and name, the links of closed menus, and what a button would send.

import { exposeActions } from './calls.js';
import { formElementOf, loads } from './details.js';
import { closestFlat, isClipped, isVisible, queryDeep } from './dom.js';
import { elementOf } from './keys.js';
import { renderedText, seenText } from './reading.js';
import { isConcealed } from './roles.js';
import { dialogSelector, findBlocker } from './screen.js';
import { shorten, squeeze } from './text.js';

const maxHiddenLinks = 300, maxSituationText = 30000;
const tokenName = /token|nonce|csrf|xsrf|sectok|viewstate/i;

function showsCaptcha() {
  const proofs = queryDeep(document, '[name$=captcha-response], [name=cf-turnstile-response]');
  if (proofs.some(field => Reflect.get(field, 'value'))) return false;
  const names = /captcha|turnstile|challenges\.cloudflare/i;
  return queryDeep(document, 'iframe, img, input, .g-recaptcha, .h-captcha, .cf-turnstile').filter(isVisible).some(part => {
    const marks = ['src', 'title', 'alt', 'name', 'class'].map(name => part.getAttribute(name)?.slice(0, 300)).join(' ');
    return names.test(marks) && !marks.includes('size=invisible') && !part.matches('button, [type=submit]');
  });
}

/** The text of a control's dialog, or else of its nearest ancestor that has text besides links and buttons. @param {Element} control */
export function textAround(control) {
  const size = (/** @type {Element} */ part) => squeeze(seenText(part)).length;
  const saysMore = (/** @type {Element} */ outer) =>
    size(outer) > queryDeep(outer, 'a, button').reduce((sum, part) => sum + size(part) + 1, 0);
  const holder = closestFlat(control, outer => outer.matches(dialogSelector) || outer === findBlocker()) ?? closestFlat(control, saysMore);
  return holder ? shorten(squeeze(seenText(holder)), maxSituationText) : '';
}

/**
 * What a form sends that does not show: hidden fields, and those of a closed section.
 * @param {Element | null} form @param {number[]} shown
 */
function unseenFields(form, shown) {
  if (!(form instanceof HTMLFormElement)) return [];
  const seen = new Set(shown.map(key => elementOf(key)?.getAttribute('name')));
  // A token is the site's own, and differs with each load.
  const isKept = (/** @type {string} */ name) => tokenName.test(name) ||
    queryDeep(form, `[name="${CSS.escape(name)}"]`).some(isConcealed);
  return [...new FormData(form)].map(([name, value]) => ({ name, value: typeof value === 'string' ? value : value.name }))
    .filter(({ name, value }) => value && !seen.has(name)).map(({ name, value }) => ({ name, value: isKept(name) ? '••••' : value }));
}

exposeActions({
  situation() {
    const hidden = queryDeep(document, 'a[href]').filter(link => loads(link) && !isVisible(link) && !link.closest('tr, [role=row]'));
    const headings = queryDeep(document, 'h1, h2, h3, h4').filter(heading => isVisible(heading) && !isClipped(heading));
    return {
      title: document.title, captcha: showsCaptcha(),
      heading: shorten(squeeze((headings.find(heading => heading.localName === 'h1') ?? headings[0])?.textContent), 200),
      text: document.body ? shorten(renderedText(document.body), maxSituationText) : '',
      hiddenLinks: hidden.slice(0, maxHiddenLinks)
        .map(link => ({ name: shorten(squeeze(link.textContent), 120), url: Reflect.get(link, 'href') })),
    };
  },

  /** @param {{texts: string[]}} request */
  areStored: ({ texts }) => texts.every(text => Object.values(localStorage)
    .some(kept => kept.includes(text) || kept.includes(JSON.stringify(text).slice(1, -1)))),

  /** @param {{control: number, fields: number[] | null}} request */
  payload({ control, fields }) {
    const element = elementOf(control);
    if (!element) return {};
    return { around: textAround(element), unseen: unseenFields(loads(element) ? null : formElementOf(element), fields ?? []) };
  },
});
