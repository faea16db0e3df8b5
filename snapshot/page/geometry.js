// Relates a frame's coordinates to those of the page around it, and a viewport's to the page's.

import { exposeActions } from './calls.js';
import { flatParent, paddingOf } from './dom.js';
import { resolve } from './find.js';
/** @import { Target } from './find.js' */

/** How an element's own styles turn, stretch and skew it. @param {Element} element */
function ownTransform(element) {
  const { rotate, scale, transform } = getComputedStyle(element);
  const [across, down = across] = scale === 'none' ? [1] : scale.split(' ').map(Number);
  // An angle with an axis before it turns the element out of the screen's plane.
  const angle = rotate.includes(' ') ? 0 : parseFloat(rotate) || 0;
  return new DOMMatrix().rotate(angle).scale(across, down).multiply(new DOMMatrix(transform));
}

/** Maps points of a frame, whose viewport has this size, into ours. @param {Element} frame @param {number} width @param {number} height */
export function frameMatrix(frame, width, height) {
  let all = new DOMMatrix();
  for (let at = /** @type {Element | null} */ (frame); at; at = at.matches(':modal, :popover-open') ? null : flatParent(at)) {
    all = ownTransform(at).multiply(all);
  }
  const { a, b, c, d } = all;
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (frame);
  const [left, top, right, bottom] = paddingOf(frame);
  const box = frame.getBoundingClientRect();
  // What the transforms do not explain of its size is zoom. They leave its centre at that of its bounding box.
  const zoomX = box.width / (Math.abs(a) * offsetWidth + Math.abs(c) * offsetHeight);
  const zoomY = box.height / (Math.abs(b) * offsetWidth + Math.abs(d) * offsetHeight);
  return new DOMMatrix([a * zoomX, b * zoomY, c * zoomX, d * zoomY, box.x + box.width / 2, box.y + box.height / 2])
    .translate(frame.clientLeft + left - offsetWidth / 2, frame.clientTop + top - offsetHeight / 2)
    .scale((frame.clientWidth - left - right) / width, (frame.clientHeight - top - bottom) / height);
}

/** How far the page reaches to the left of where scrolling starts, as one that is read from the right does. */
function leftOverflow() {
  const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
  const page = document.scrollingElement ?? document.documentElement;
  return (writingMode === 'horizontal-tb' ? direction === 'rtl' : writingMode.endsWith('-rl')) ? page.scrollWidth - page.clientWidth : 0;
}

/** For a driver that routes input by itself. @param {Element} frame @param {number} x @param {number} y */
export function pointInFrame(frame, x, y) {
  const [left, top, right, bottom] = paddingOf(frame);
  return frameMatrix(frame, frame.clientWidth - left - right, frame.clientHeight - top - bottom).inverse().transformPoint({ x, y });
}

/** For a driver that takes pictures by itself. @param {{x: number}} box In page coordinates. */
export const fromScrollStart = box => ({ ...box, x: box.x - leftOverflow() });

exposeActions({
  metrics: () => ({
    x: scrollX + leftOverflow(), y: scrollY, width: innerWidth, height: innerHeight,
    pageWidth: Math.max(innerWidth, document.documentElement.scrollWidth),
    pageHeight: Math.max(innerHeight, document.documentElement.scrollHeight),
  }),

  /**
   * The bounds, in our viewport, of a box in a frame.
   * @param {{target: Target, box: {x: number, y: number, width: number, height: number}, width: number, height: number}} request
   */
  boxThrough({ target, box, width, height }) {
    const { x, y, width: across, height: down } = box;
    const matrix = frameMatrix(resolve(target), width || 1, height || 1);
    const corners = [[x, y], [x + across, y], [x + across, y + down], [x, y + down]].map(([x, y]) => matrix.transformPoint({ x, y }));
    const bounds = new DOMQuad(...corners).getBounds();
    return { x: bounds.x, y: bounds.y, width: bounds.width, height: bounds.height };
  },
});
