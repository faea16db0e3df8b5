// Gives the page as a person sees it, as HTML for `read`.

import { exposeActions } from './calls.js';
import { eachFlatChild, isVisible, leafText, rowsSpanned, hasSpaceAround, unrenderedTags } from './dom.js';
import { readableCSSText, withCSSText } from './generated.js';
import { documentToken, keyOf } from './keys.js';
import { isStruck, struckTags } from './marks.js';
import { drawnText, isOutOfSight } from './reading.js';
import { roleOf } from './roles.js';
import { findBlocker, isErrorPage, isPDF } from './screen.js';
import { wordSet } from './text.js';

/** @param {string} text */
const escapeHTML = text => text.replace(/[&<"]/g, character => `&#${character.charCodeAt(0)};`);

const plainContainers = wordSet('div span');

/** The tag that says what an element looks like. @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} nested */
function tagAsDrawn(element, style, nested) {
  const tag = element.localName;
  if (nested && (tag === 'main' || tag === 'article')) return 'div';
  if (!tag.includes('-') && !plainContainers.has(tag)) return tag;
  if (/^(inline|contents)/.test(style.display)) return 'span';
  return style.whiteSpace.startsWith('pre') && /\S\n[ \t]+\S/.test(leafText(element) ?? '') ? 'pre' : 'div';
}

/**
 * The document without what is hidden. Each large frame is left as a comment with its key.
 * @param {boolean} nested The document is in a frame, so its landmarks are not the page's.
 */
function visibleHTML(nested) {
  const blocker = nested ? null : findBlocker();
  /** @type {number[]} */
  const frames = [];
  const worded = withCSSText();

  /** @param {Element} element @returns {string} */
  function write(element) {
    if (unrenderedTags.has(element.localName)) return '';
    const style = getComputedStyle(element);
    if (isOutOfSight(element, style)) return '';
    const drawn = drawnText(element);
    if (drawn !== undefined) return ` ${escapeHTML(drawn)} `;
    if (roleOf(element) === 'iframe') {
      if (!isVisible(element)) return '';
      if (element.clientWidth >= innerWidth / 3 && element.clientHeight >= 150) {
        frames.push(keyOf(element));
        return `<div><!--frame ${keyOf(element)}--></div>`;
      }
    }

    const tag = tagAsDrawn(element, style, nested);
    let html = '<' + tag + (element === blocker ? ' data-agent-browser-blocking' : '');
    for (const name of ['href', 'alt', 'title', 'role', 'aria-level', 'colspan', 'start', 'class', 'id']) {
      const value = name === 'href' && element instanceof HTMLAnchorElement ? element.href : element.getAttribute(name);
      if (value && !(nested && value === 'main')) html += ` ${name}="${escapeHTML(value)}"`;
    }
    if (element instanceof HTMLTableCellElement && element.rowSpan !== 1) html += ` rowspan="${rowsSpanned(element)}"`;
    if (tag === 'br') return html + '>';
    const keepsLines = style.whiteSpace.startsWith('pre');
    let content = '';
    eachFlatChild(element, node => {
      if (node instanceof Element) content += write(node);
      else if (node instanceof Text) content += keepsLines ? escapeHTML(node.data).replaceAll('\n', '<br>') : escapeHTML(node.data);
    });
    if (worded.has(element)) {
      content = escapeHTML(readableCSSText(element, '::before')) + content + escapeHTML(readableCSSText(element, '::after'));
    }
    if (!struckTags.has(tag) && isStruck(element, leafText(element))) content = `<del>${content}</del>`;
    const gap = hasSpaceAround(style) && tag !== 'div' && !keepsLines ? ' ' : '';
    return `${gap}${html}>${content}</${tag}>${gap}`;
  }

  const html = isErrorPage() && self !== top ? '[frame: failed to load]' : write(document.body ?? document.documentElement);
  return { html, frames, document: documentToken, contentType: isPDF() ? 'application/pdf' : document.contentType };
}

exposeActions({
  /** @param {{nested: boolean}} request */
  visibleHTML: ({ nested }) => visibleHTML(nested),
});
