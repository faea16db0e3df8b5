// Firefox blocks the popups and file pickers that synthetic input asks for, so the extension opens or answers them instead.

/** While a person works in the tab, everything is left to the browser. */
const isPersonsDoing = () => navigator.userActivation.isActive;

/** @param {string} url @returns {string} The whole address, or "" for one that we may not open for a page. */
function webAddress(url) {
  const address = URL.parse(url, document.baseURI);
  return url && address?.protocol.startsWith('http') ? address.href : '';
}

/** @param {string} target */
function opensWindow(target) {
  const isFrame = () => [...document.querySelectorAll('iframe, frame')].some(frame => frame.getAttribute('name') === target);
  return !/^(_self|_top|_parent|)$/i.test(target) && target !== window.name && !isFrame();
}

/** Returns the page's handle on the popup, which is "" if it gets none. @param {string} url @param {boolean} noOpener */
function openPopup(url, noOpener) {
  const isBlank = !url || url === 'about:blank';
  if (!isBlank && !webAddress(url)) return (noteUnserved('the page opened a popup that is no web page'), '');
  const handle = noOpener ? '' : crypto.getRandomValues(new Uint32Array(2)).join('-');
  tell('popup', { url: isBlank ? '' : webAddress(url), handle });
  return handle;
}

/** Tells whether the element was a file input. @param {Element} input */
function catchPicker(input) {
  if (!(input instanceof HTMLInputElement) || input.type !== 'file' || isPersonsDoing()) return false;
  tell('chooser', { key: pageScript()?.keyOf(input) });
  return true;
}

/** Stands in for what a click would open, and tells whether it did. @param {Element} element */
function standInForClick(element, newTab = false) {
  const link = closest(element, 'a[href], area[href]');
  if (!(link instanceof HTMLAnchorElement || link instanceof HTMLAreaElement) || isPersonsDoing()) return catchPicker(element);
  if (link.hasAttribute('download')) return (tell('mayDownload', { url: link.href }), false);
  if (!newTab && !opensWindow(link.target || (document.querySelector('base[target]')?.getAttribute('target') ?? ''))) return false;
  if (link.protocol === 'javascript:') return false;
  openPopup(link.href, !link.relList.contains('opener'));
  return true;
}

/** @param {Event} event @param {() => boolean} standIn */
function replaceDefault(event, standIn) {
  if (!port) return;
  // A listener added now runs after all of the page's, at the last place that the event reaches.
  const last = (/** @type {Event} */ seen) => {
    const isLast = seen === event && (seen.cancelBubble || seen.currentTarget === window);
    if (isLast && !seen.defaultPrevented && standIn()) seen.preventDefault();
  };
  const path = event.composedPath();
  for (const place of path) place.addEventListener(event.type, last);
  void nextTask().then(() => path.forEach(place => place.removeEventListener(event.type, last)));
}

/** @param {MouseEvent} event */
function watchClick(event) {
  const target = Reflect.get(event, 'originalTarget') ?? event.target;
  if (target instanceof Element) replaceDefault(event, () => standInForClick(target, event.ctrlKey || event.metaKey));
}

/** Stands in for a form's new window, and tells whether it did. @param {unknown} form @param {HTMLElement | null} [submitter] */
function standInForSubmit(form, submitter) {
  if (!(form instanceof HTMLFormElement) || isPersonsDoing()) return false;
  const setting = (/** @type {string} */ name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? '';
  if (!opensWindow(setting('target'))) return false;
  const address = new URL(setting('action'), document.baseURI);
  address.search = String(new URLSearchParams(/** @type {any} */ (new FormData(form, submitter))));
  if (setting('method').toLowerCase() === 'post') noteUnserved('the page sent a form to a new window');
  else openPopup(address.href, true);
  return true;
}

/** @param {SubmitEvent} event */
const watchSubmit = event => replaceDefault(event, () => standInForSubmit(event.target, event.submitter));

/** Kept for hooks that are installed after the news of it. */
let hasOpener = false;

/** Tells the hooks of the opener or a popup. @param {object} detail */
const tellHooks = detail => void dispatchEvent(new CustomEvent('agent-browser-window', { detail: cloneInto(detail, window) }));
