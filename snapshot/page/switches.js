// Reads a switch that is only drawn: a rounded track, with a knob at one of its ends.

import { boxOf, styleOf } from './dom.js';

/** Where a pseudo-element's middle is, from the left of its track, if it is a knob. @param {Element} track @param {string} pseudo */
function pseudoKnob(track, pseudo) {
  const { content, position, left, width, height, transform } = getComputedStyle(track, pseudo);
  const isKnob = content !== 'none' && position === 'absolute' && isKnobSized(parseFloat(width), parseFloat(height), boxOf(track)[3]);
  return isKnob ? parseFloat(left) + new DOMMatrix(transform).e + parseFloat(width) / 2 : undefined;
}

/** @param {number} width @param {number} height @param {number} trackHeight */
const isKnobSized = (width, height, trackHeight) =>
  Math.abs(width - height) <= 2 && height >= trackHeight / 2 && height <= trackHeight * 1.6;

/** Whether a drawn switch is on; undefined for anything else. @param {Element} element */
export function drawnSwitchIsOn(element) {
  if (element.childElementCount > 2 || element.textContent?.trim() || element.querySelector('input, svg, img')) return undefined;
  const [x, , width, height] = boxOf(element);
  if (height < 10 || height > 44 || width < 1.4 * height || width > 2.8 * height) return undefined;
  const parts = [element, ...element.querySelectorAll('*')];
  const track = parts.find(part => boxOf(part)[2] > 0.9 * width && parseFloat(styleOf(part).borderTopLeftRadius) >= boxOf(part)[3] / 3);
  if (!track) return undefined;
  const knob = parts.map(boxOf).find(box => isKnobSized(box[2], box[3], height));
  const middle = knob ? knob[0] - x + knob[2] / 2 : (pseudoKnob(track, '::before') ?? pseudoKnob(track, '::after'));
  if (middle === undefined || !(Math.abs(middle - width / 2) > width / 20)) return undefined;
  return middle > width / 2 !== (styleOf(element).direction === 'rtl');
}
