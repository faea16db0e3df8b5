// The text that CSS adds before and after elements.

import { shadowOf } from './dom.js';
import { oncePerPass } from './pass.js';
import { anyOf, elementsMatching, selectorSearch } from './sheets.js';

/** The selector of the elements that a rule gives text to, before or after them. @param {CSSStyleRule} rule */
const hostsOf = rule => /::(before|after)/.test(rule.selectorText) && rule.selectorText.replace(/::(before|after)/g, ':is(*)');

const generatingRules = selectorSearch(rule => !/^(|""|none|normal)$/.test(rule.style.content) && hostsOf(rule), ['*']);

/** Matches every element of the document that can have generated text. */
const generating = oncePerPass(() => {
  const selectors = generatingRules();
  return selectors.length > 200 || selectors.some(selector => /^\*$|&|::|\||:scope/.test(selector)) ? '*' : anyOf(selectors);
});

const asked = oncePerPass(() => ({ times: 0 }));

/** Asking for a pseudo-element's style is slow, so on a large page the style sheets rule most elements out. @param {Element} element */
export function mayGenerateText(element) {
  return ++asked().times < 300 || element.matches(generating()) || element.getRootNode() !== document ||
    Boolean(shadowOf(element) ?? element.assignedSlot);
}

/** Text from CSS that says something, unlike a separator, a quotation mark or an icon. */
const readableSymbols = /[\p{L}\p{N}✓✔✗✘★☆]|^\s*[+−-]\s*$/u;

/** @param {string} content */
const isReadable = content =>
  content.includes('attr(') || [...content.matchAll(/(?<!url\()"([^"]*)"/g)].some(([, text]) => readableSymbols.test(text));

// Another origin's sheet may well mark the lines of a diff.
const readableRules = selectorSearch(rule => isReadable(rule.style.content) && hostsOf(rule), ['td:empty, td > span:first-child']);

/** The elements that CSS may give words to. */
export const withCSSText = oncePerPass(() => elementsMatching(readableRules()));

/** @param {Element} element @param {string} pseudo */
export function readableCSSText(element, pseudo) {
  const text = generatedText(element, pseudo);
  return readableSymbols.test(text) && getComputedStyle(element, pseudo).opacity !== '0' ? text : '';
}

/** The text of CSS generated content, or its alternative after a slash. @param {Element} element @param {string} pseudo */
export function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  // Firefox leaves attr() as it was written.
  const content = style.content.replace(/attr\(([\w-]+)\)/g, (_, name) => JSON.stringify(element.getAttribute(name) ?? ''));
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return '';
  let text = '';
  let apart = style.display !== 'inline';
  for (const [token, quoted] of content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|\//g)) {
    if (token === '/') [text, apart] = ['', true];
    else text += (quoted ?? '')
      .replace(/\\([0-9a-f]{1,6}) ?|\\(.)/gi, (_, hex, literal) => literal ?? String.fromCodePoint(parseInt(hex, 16)));
  }
  // Icon fonts draw private-use characters, which say nothing to a reader.
  text = text.replace(/\p{Co}/gu, '');
  return apart && text ? ` ${text} ` : text;
}
