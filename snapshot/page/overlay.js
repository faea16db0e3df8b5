// What we draw over a page. It lives in a closed shadow root in the top layer, out of the page's reach.

import { exposeActions, Refusal } from './calls.js';
import { surfaceOf } from './controls.js';
import { boxOf, queryDeep } from './dom.js';
import { resolve } from './find.js';
import { isConcealed, isTextField } from './roles.js';
/** @import { Target } from './find.js' */

/** @type {Map<string, HTMLElement>} */
const overlays = new Map();

/** @param {string} style @param {string} [text] @param {string} [tag] */
function styled(style, text = '', tag = 'div') {
  const element = document.createElement(tag);
  element.style.cssText = style;
  element.textContent = text;
  return element;
}

/** Replaces the overlay of this name; with no content, removes it. @param {string} name @param {Element[]} content */
function setOverlay(name, content) {
  overlays.get(name)?.remove();
  overlays.delete(name);
  if (!content.length) return;
  const host = document.createElement('div');
  const root = host.attachShadow({ mode: 'closed' });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(':host { all: initial !important; position: absolute !important; top: 0 !important; left: 0 !important }');
  root.adoptedStyleSheets = [sheet];
  root.append(...content);
  host.popover = 'manual';
  host.setAttribute('aria-hidden', 'true');
  document.documentElement.append(host);
  host.showPopover();
  overlays.set(name, host);
}

/** @param {number[]} box In the viewport. @param {string} style */
function pageBox([x, y, width, height], style) {
  return styled(`position: absolute; box-sizing: border-box; pointer-events: none; left: ${x + scrollX}px; top: ${y + scrollY}px;
    width: ${width}px; height: ${height}px; ${style}`);
}

/** The cells of 4 px that lie within a box. @param {number[]} box */
function cellsUnder([x, y, width, height]) {
  const along = (/** @type {number} */ start, /** @type {number} */ length) =>
    Array.from({ length: Math.max(0, Math.floor((start + length) / 4) - Math.ceil(start / 4)) }, (_, i) => Math.ceil(start / 4) + i);
  return along(x, width).flatMap(across => along(y, height).map(down => `${across},${down}`));
}

/**
 * The first place beside a box that is on the page, and clear of other labels and of small controls such as icons.
 * Its left is best: in a dense
 * list, a label above would seem to belong to the row before.
 * @param {number[]} box @param {number} size The label's width. @param {Set<string>} taken Cells of the page.
 */
function labelPlace([x, y, width, height], size, taken) {
  const cells = (/** @type {number[]} */ at) => cellsUnder([...at, size, 14]);
  const places = [[x - size, y], [x, y - 14], [x + width, y], [x, y + height], [x, y - 28], [x, y + height + 14]];
  const place = places.find(at => at[0] + scrollX >= 0 && at[1] + scrollY >= 0 && !cells(at).some(cell => taken.has(cell))) ??
    [x, y + height];
  for (const cell of cells(place)) taken.add(cell);
  return [...place, size, 14];
}

/** @param {string[]} secrets @param {(field: Element) => boolean} isHidden Says which fields count whatever they hold. */
export function elementsShowing(secrets, isHidden) {
  const shows = (/** @type {string} */ text) => secrets.some(secret => text.includes(secret));
  return queryDeep(document, 'body, body *').filter(element => isTextField(element)
    ? element.value && (isHidden(element) || shows(element.value))
    : [...element.childNodes].some(node => node instanceof Text && shows(node.data)));
}

let handoffDone = false;

exposeActions({
  /** @param {{labels: {number: number, box: number[]}[] | null}} request */
  annotate({ labels }) {
    labels ??= [];
    const outlines = labels.map(({ box }) => pageBox(box, 'outline: 2px solid #e11d48'));
    const taken = new Set(labels.filter(({ box }) => box[2] <= 48 && box[3] <= 48).flatMap(({ box }) => cellsUnder(box)));
    setOverlay('labels', [...outlines, ...labels.map(({ number, box }) => {
      const label = pageBox(labelPlace(box, 7 * String(number).length + 4, taken),
        'background: #e11d48; color: #fff; font: bold 11px/14px sans-serif; text-align: center');
      label.textContent = String(number);
      return label;
    })]);
  },

  /** @param {{target: Target}} request */
  highlight({ target }) {
    const surface = surfaceOf(resolve(target, true));
    if (!surface) throw new Refusal('hidden');
    surface.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    setOverlay('highlight', [pageBox(boxOf(surface), 'outline: 3px solid #e11d48; background: #e11d4822')]);
    const drawn = overlays.get('highlight');
    setTimeout(() => drawn?.remove(), 3000);
  },

  /**
   * Blacks out fields that hold secrets, and wherever the page prints one.
   * @param {{secrets: string[] | null, allFields: boolean}} request
   */
  mask({ secrets, allFields }) {
    const exposed = secrets ? elementsShowing(secrets, field => allFields || isConcealed(field)) : [];
    setOverlay('mask', exposed.map(element => pageBox(boxOf(element), 'background: #111')));
  },

  /** Shows the message, again if the page removed it, and tells whether the person pressed Done. @param {{message: string}} request */
  handoff({ message }) {
    if (!message) {
      handoffDone = false;
      setOverlay('handoff', []);
    } else if (!handoffDone && !overlays.get('handoff')?.matches(':popover-open')) {
      const done = styled(`margin-left: 16px; padding: 8px 20px; border: 0; border-radius: 8px; background: #4f46e5; color: #fff;
        font: inherit; font-weight: 600; cursor: pointer`, 'Done', 'button');
      done.addEventListener('click', event => (handoffDone ||= event.isTrusted));
      const bar = styled(`position: fixed; right: 16px; bottom: 16px; max-width: 520px; display: flex; align-items: center;
        padding: 12px 12px 12px 18px; border-radius: 14px; background: #18181b; color: #fafafa;
        font: 15px/1.4 system-ui, sans-serif; box-shadow: 0 8px 30px #0006`);
      bar.append(styled('', 'Your agent asks: ' + message), done);
      setOverlay('handoff', [bar]);
    }
    return handoffDone;
  },
});
