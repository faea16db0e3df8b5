// Reads and focuses the parts of a field, while a date or a code is spread over them.

import { exposeActions, Refusal } from './calls.js';
import { resolve } from './find.js';
import { hasFocus, requireUnlocked } from './focus.js';
import { nextFrame } from './handover.js';
import { pinOf } from './keys.js';
import { ariaNumber, fieldParts, textOfParts } from './parts.js';
import { isConcealed, isTextField } from './roles.js';
import { squeeze } from './text.js';
/** @import { Target } from './find.js' */

exposeActions({
  /** @param {{target: Target}} request */
  readParts({ target }) {
    const parts = fieldParts(resolve(target));
    if (!parts.length) throw new Refusal('gone');
    return {
      text: textOfParts(parts), concealed: parts.some(isConcealed),
      parts: parts.map(part => ({
        ...pinOf(part), now: ariaNumber(part, 'now'), max: ariaNumber(part, 'max'),
        text: squeeze(part.textContent?.replace(/\p{Cf}/gu, '')), isNumber: part.getAttribute('inputmode') === 'numeric',
      })),
    };
  },

  /** @param {{target: Target}} request */
  async focusPart({ target }) {
    const part = resolve(target);
    requireUnlocked(part);
    if (part instanceof HTMLElement) part.focus();
    await nextFrame();
    if (!fieldParts(part).some(hasFocus)) throw new Refusal('unfocusable');
    if (isTextField(part) && hasFocus(part)) part.select();
  },
});
