// Finds the words that an icon font draws as pictures, such as "expand_more".

import { firstMatches, flatParent, leafText, looseText, styleOf } from './dom.js';
import { oncePerPass } from './pass.js';

const iconSpelling = /^[a-z][a-z0-9_]{1,39}$/;
const genericFamily = /(^|, )(serif|sans-serif|monospace|cursive|fantasy|math|emoji|system-ui|ui-[a-z-]+)(,|$)/;

/** @type {() => Map<string, boolean>} */
const judgedClasses = oncePerPass(() => new Map());

/**
 * Whether a class is for icons whose font did not load. Each element of it then has one bare word, some are all that a button
 * has, and some have an underscore.
 * @param {string} name
 */
function isIconClass(name) {
  let judged = judgedClasses().get(name);
  if (judged === undefined) {
    const members = () => document.getElementsByClassName(name)[Symbol.iterator]().take(500);
    const wordOf = (/** @type {Element} */ member) => leafText(member)?.trim() ?? '';
    judged = members().every(member => iconSpelling.test(wordOf(member))) && members().some(member => wordOf(member).includes('_')) &&
      members().some(member => member.parentElement?.localName === 'button' && member.parentElement.childElementCount === 1 &&
        !looseText(member.parentElement) && !member.closest('code'));
    judgedClasses().set(name, judged);
  }
  return judged;
}

/** Whether a word takes no more room than one square letter. @param {Element} element @param {string} word */
function isOneGlyph(element, word) {
  const range = new Range();
  range.selectNodeContents(element);
  const [{ width }, size] = [range.getBoundingClientRect(), parseFloat(styleOf(element).fontSize)];
  return word.length > 3 && Math.abs(width - size) <= size / 20;
}

/** The word of an element that is drawn as an icon, or ''. @param {Element} element @param {string | undefined} [leaf] Its text. */
export function iconWord(element, leaf = leafText(element)) {
  const word = leaf && leaf.length < 80 ? leaf.trim() : '';
  if (!iconSpelling.test(word) || element.closest('code, pre, kbd, samp, textarea, option')) return '';
  const { fontFamily } = styleOf(element);
  const isOwnFont = fontFamily !== styleOf(flatParent(element) ?? element).fontFamily;
  // Text has a font to fall back on. An icon has none, as no other font could draw it.
  const mayBeIconFont = /^(i|span|div)$|-/.test(element.localName) && !genericFamily.test(fontFamily);
  if (isOwnFont && ((mayBeIconFont && !drawsLetters(fontFamily)) || isOneGlyph(element, word))) return word;
  return element.classList.length > 0 && isIconClass(element.classList[0]) ? word : '';
}

/** @type {() => Map<string, boolean>} */
const judgedFonts = oncePerPass(() => new Map());

/** Whether a font is at hand and has letters of its own, of which "i" is narrower than "m". @param {string} family */
function drawsLetters(family) {
  let judged = judgedFonts().get(family);
  if (judged === undefined) {
    const paint = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));
    paint.font = `20px ${family}, monospace`;
    judgedFonts().set(family, (judged = paint.measureText('i').width < paint.measureText('m').width));
  }
  return judged;
}

/** The icons' words in a control, with spaces for their underscores. @param {Element} control */
export const iconWordsIn = control => [control, ...firstMatches(control, '*', 6)]
  .flatMap(part => iconWord(part).replaceAll('_', ' ') || []);
