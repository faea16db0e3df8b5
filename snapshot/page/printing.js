// Keeps secrets out of a PDF. A box drawn over one would leave its text in the file, and printing moves things from under it.

import { exposeActions } from './calls.js';
import { queryDeep } from './dom.js';
import { secretFields } from './fields.js';
import { elementsShowing } from './overlay.js';

/** A PDF keeps these, as the address of a link or for a screen reader. */
const printedAttributes = ['href', 'alt', 'title', 'aria-label', 'placeholder'];

/** What puts the page back as it was. @type {(() => void)[]} */
let undoing = [];

/** @param {Element} element */
function showAsDots(element) {
  // An editor would save a change to what is inside it.
  const styled = /** @type {HTMLElement} */ (element.closest('[contenteditable]:not([contenteditable=false]), select') ?? element);
  const [before, hadAttribute] = [styled.style.cssText, styled.hasAttribute('style')];
  styled.style.setProperty('-webkit-text-security', 'disc', 'important');
  undoing.push(() => (hadAttribute ? (styled.style.cssText = before) : styled.removeAttribute('style')));
}

/** @param {Element} element @param {string} name */
function blankAttribute(element, name) {
  const before = element.getAttribute(name) ?? '';
  element.setAttribute(name, name === 'href' ? 'about:blank' : '[secret]');
  undoing.push(() => element.setAttribute(name, before));
}

function blankTitle() {
  const [before, hadElement] = [document.title, document.querySelector('title')];
  document.title = '[secret]';
  undoing.push(() => (hadElement ? (document.title = before) : document.querySelector('title')?.remove()));
}

exposeActions({
  /** Withholds the secrets, given in each of their forms, until it is called with none. @param {{secrets: string[] | null}} request */
  withhold({ secrets }) {
    for (const undo of undoing.reverse()) undo();
    undoing = [];
    if (!secrets) return;
    const holds = (/** @type {unknown} */ text) => typeof text === 'string' && secrets.some(secret => text.includes(secret));
    elementsShowing(secrets, field => secretFields.has(field)).forEach(showAsDots);
    for (const element of queryDeep(document, 'body *')) {
      const held = printedAttributes.filter(name => holds(name === 'href' ? Reflect.get(element, name) : element.getAttribute(name)));
      for (const name of held) blankAttribute(element, name);
    }
    // A PDF with no title takes the address.
    if (holds(document.title || location.href)) blankTitle();
  },
});
