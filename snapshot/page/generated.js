// The text that CSS adds before and after elements.

import { shadowOf } from './dom.js';
import { oncePerPass } from './pass.js';

/** @type {WeakMap<CSSStyleSheet, {count: number, selectors: string[]}>} */
const generatingRules = new WeakMap();

/** Selectors of the elements that rules give text to; '*' where that cannot be told. @param {CSSRuleList} rules @returns {string[]} */
function generatingSelectors(rules) {
  return [...rules].flatMap(rule => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? selectorsOfSheet(rule.styleSheet) : [];
    const nested = 'cssRules' in rule ? generatingSelectors(/** @type {CSSRuleList} */ (rule.cssRules)) : [];
    if (!(rule instanceof CSSStyleRule)) return nested.length && 'start' in rule ? ['*'] : nested;
    if (nested.length) return ['*'];
    if (!/::(before|after)/.test(rule.selectorText) || /^(|""|none|normal)$/.test(rule.style.content)) return [];
    const selector = rule.selectorText.replace(/::(before|after)/g, ':is(*)');
    return [/&|::|\|/.test(selector) ? '*' : selector];
  });
}

/** @param {CSSStyleSheet} sheet */
function selectorsOfSheet(sheet) {
  try {
    let known = generatingRules.get(sheet);
    if (known?.count !== sheet.cssRules.length) {
      generatingRules.set(sheet, (known = { count: sheet.cssRules.length, selectors: generatingSelectors(sheet.cssRules) }));
    }
    return known.selectors;
  } catch {
    return ['*']; // another origin's
  }
}

/** Matches every element of the document that can have generated text. */
const generating = oncePerPass(() => {
  const selectors = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap(selectorsOfSheet);
  return selectors.length > 200 || selectors.includes('*') ? '*' : selectors.join() || ':not(*)';
});

const asked = oncePerPass(() => ({ times: 0 }));

/** Asking for a pseudo-element's style is slow, so on a large page the style sheets rule most elements out. @param {Element} element */
export function mayGenerateText(element) {
  return ++asked().times < 300 || element.matches(generating()) || element.getRootNode() !== document ||
    Boolean(shadowOf(element) ?? element.assignedSlot);
}

/** Text from CSS that says something, unlike a separator, a quotation mark or an icon. */
const tellingSymbols = /[\p{L}\p{N}✓✔✗✘★☆]|^\s*[+−-]\s*$/u;

/** @type {WeakMap<CSSStyleSheet, {count: number, selectors: string[]}>} */
const tellingRules = new WeakMap();

/** @param {CSSRuleList} rules @returns {string[]} */
function tellingSelectors(rules) {
  return [...rules].flatMap(rule => {
    if (!(rule instanceof CSSStyleRule)) return 'cssRules' in rule ? tellingSelectors(/** @type {CSSRuleList} */ (rule.cssRules)) : [];
    if (!/::(before|after)/.test(rule.selectorText)) return [];
    const { content } = rule.style;
    const tells = content.includes('attr(') || [...content.matchAll(/(?<!url\()"([^"]*)"/g)].some(([, text]) => tellingSymbols.test(text));
    return tells ? [rule.selectorText.replace(/::(before|after)/g, ':is(*)')] : [];
  });
}

/** The elements that CSS may give words to. Asking each element would be slow, so the style sheets are asked. */
export function wordedByStyle() {
  const selectors = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap(sheet => {
    try {
      let known = tellingRules.get(sheet);
      if (known?.count !== sheet.cssRules.length) {
        tellingRules.set(sheet, (known = { count: sheet.cssRules.length, selectors: tellingSelectors(sheet.cssRules) }));
      }
      return known.selectors;
    } catch {
      return ['td:empty, td > span:first-child']; // another origin's, which may well mark the lines of a diff
    }
  });
  // :is() passes over a selector that is not valid here.
  return new Set(selectors.length ? document.querySelectorAll(`:is(${selectors.join()})`) : []);
}

/** @param {Element} element @param {string} pseudo */
export function tellingText(element, pseudo) {
  const text = generatedText(element, pseudo);
  return tellingSymbols.test(text) && getComputedStyle(element, pseudo).opacity !== '0' ? text : '';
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
