// What we draw over a page. It lives in a closed shadow root in the top layer, out of the page's reach.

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

let handoffDone = false;

exposeActions({
  /** @param {{labels: {number: number, box: number[]}[]}} request */
  annotate({ labels }) {
    setOverlay('labels', labels.map(({ number, box }) => {
      const outline = pageBox(box, 'border: 2px solid #e11d48');
      // Beside its box, as a label above would seem to belong to the row before.
      outline.append(styled(`position: absolute; ${box[0] + scrollX < 24 ? 'left' : 'right'}: 100%; top: -2px; padding: 0 2px;
        background: #e11d48; color: #fff; font: bold 11px/14px sans-serif`, String(number)));
      return outline;
    }));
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

  /** Blacks out fields that hold secrets, and wherever the page prints one. @param {{secrets: string[] | null}} request */
  mask({ secrets }) {
    const shows = (/** @type {string} */ text) => secrets?.some(secret => text.includes(secret));
    const exposed = secrets ? queryDeep(document, 'body *').filter(element => isTextField(element)
      ? element.value && (holdsPassword(element) || shows(element.value))
      : [...element.childNodes].some(node => node instanceof Text && shows(node.data))) : [];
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
      const bar = styled(`position: fixed; right: 16px; bottom: 16px; max-width: 520px; display: flex; align-items: center; padding: 12px 12px 12px 18px;
        border-radius: 14px; background: #18181b; color: #fafafa; font: 15px/1.4 system-ui, sans-serif; box-shadow: 0 8px 30px #0006`);
      bar.append(styled('', 'Your agent asks: ' + message), done);
      setOverlay('handoff', [bar]);
    }
    return handoffDone;
  },
});
