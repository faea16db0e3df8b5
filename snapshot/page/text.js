// The text of elements.

/** @param {string} words */
export const wordSet = words => new Set(words.split(' '));

/** Collapses white space. Passing over single spaces makes it several times faster. @param {string | null | undefined} text */
export function squeeze(text) {
  return (text ?? '').replace(/[\s\u200b]{2,}|[^\S ]|\u200b/g, ' ').trim();
}

/**
 * Cuts text that Go will get. The mark is how the redactor knows what is left of a secret.
 * @param {string} text @param {number} limit
 */
export const shorten = (text, limit) => (text.length > limit ? text.slice(0, limit) + '…' : text);

/** Text without its case, accents or spacing. @param {string} text */
export const foldText = text => squeeze(text).normalize('NFD').replace(/\p{Diacritic}/gu, '').toLowerCase();

/** Only letters and digits, so that two spellings of one text compare equal. @param {string | null} text */
export const alphanumerics = text => (text ?? '').replace(/[^\p{L}\p{N}]+/gu, '').toLowerCase();
