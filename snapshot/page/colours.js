// Reads CSS colours.

/** @type {Map<string, number[]>} */
const knownColours = new Map();

/** Red, green, blue and alpha of any CSS colour, each to 255. @param {string} colour */
function channelsOf(colour) {
  const [red, green, blue, alpha = 1] = colour.startsWith('rgb') ? (colour.match(/[\d.]+/g) ?? []).map(Number) : [];
  if (red !== undefined) return [red, green, blue, alpha * 255];
  if (!knownColours.has(colour)) {
    const canvas = new OffscreenCanvas(1, 1);
    const paint = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d', { willReadFrequently: true }));
    paint.fillStyle = colour;
    paint.fillRect(0, 0, 1, 1);
    knownColours.set(colour, [...paint.getImageData(0, 0, 1, 1).data]);
  }
  return knownColours.get(colour) ?? [];
}

/** 'red', 'green', 'other' or, for one that is less strong than least, ''. @param {string} colour @param {number} least */
export function hueOf(colour, least) {
  const [red, green, blue, alpha] = channelsOf(colour);
  const strength = Math.max(red, green, blue) - Math.min(red, green, blue);
  if (!alpha || strength < least) return '';
  if (red > Math.max(green, blue) && Math.abs(green - blue) <= strength / 3) return 'red';
  return green > Math.max(red, blue) ? 'green' : 'other';
}

/** A colour's plain name. @param {string} colour As getComputedStyle gives it. */
export function colourName(colour) {
  const [red, green, blue, alpha] = channelsOf(colour);
  if (!(alpha >= 128)) return '';
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (most - least < 30) return most < 60 ? 'black' : least > 225 ? 'white' : 'grey';
  const hue = (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180 / Math.PI + 360) % 360;
  const names = { red: 15, orange: 45, yellow: 70, green: 165, cyan: 195, blue: 255, purple: 305, pink: 352 };
  return Object.entries(names).find(([, upTo]) => hue < upTo)?.[0] ?? 'red';
}
