// In a window that is not in front the focus moves, but no event says so. These supply the events, and Tab.

const focusable = 'a[href], area[href], button, input, select, textarea, summary, iframe, audio[controls], video[controls], [tabindex], ' +
  '[contenteditable]:not([contenteditable=false])';

const activeElement = () => /** @type {HTMLElement} */ (deepest(root => root.activeElement));
const isInFront = () => Document.prototype.hasFocus.call(document);

/** The element that the page was last told has the focus. @type {Element | null} */
let announced = null;
/** A field that has been typed in, with the value that it had. @type {{field: HTMLInputElement, value: string} | undefined} */
let edited;

function announceChange() {
  const { field, value } = edited ?? {};
  edited = undefined;
  if (field && field.value !== value) fire(field, Event, 'change', { cancelable: false, composed: false });
}

// Firefox sends this one itself at a blur event, even at ours.
addEventListener('change', event => event.isTrusted && event.composedPath()[0] === edited?.field && (edited = undefined), true);

function announceFocus() {
  const [before, active] = [announced, activeElement()];
  const now = active === document.body || active === document.documentElement ? null : active;
  if (now === before) return;
  announced = now;
  if (isInFront()) return void (edited = undefined);
  markState('focus', now ? [now] : []);
  markState('focus-within', lineageOf(now));
  /** @param {Element | null} target @param {string[]} types @param {Element | null} relatedTarget */
  const tell = (target, types, relatedTarget) => types.forEach((type, i) =>
    target?.isConnected && fire(target, FocusEvent, type, { relatedTarget, bubbles: i > 0, cancelable: false }));
  tell(before, ['blur', 'focusout'], now);
  announceChange();
  if (announced === now) tell(now, ['focus', 'focusin'], before);
}

// The page script's own moves are announced at once, as it goes on to look at their effect.
for (const name of /** @type {const} */ (['focus', 'blur'])) {
  const real = HTMLElement.prototype[name];
  HTMLElement.prototype[name] = function (/** @type {any} */ options = undefined) {
    real.call(this, options);
    announceFocus();
  };
}

/** @param {Element} pressed */
function focusByPointer(pressed) {
  const taker = closest(pressed, `:is(${focusable}):not(:disabled)`);
  if (taker) taker.focus({ preventScroll: true });
  else activeElement().blur();
}

/** @param {HTMLElement} element */
function isTabStop(element) {
  const isSkippedRadio = element instanceof HTMLInputElement && element.type === 'radio' && !element.checked &&
    radioGroupOf(element).some(radio => radio.checked);
  return element.matches(`:is(${focusable}):not(:disabled, [tabindex^="-"])`) && !isSkippedRadio && !closest(element, '[inert]') &&
    element.checkVisibility({ visibilityProperty: true });
}

/** @param {HTMLInputElement} radio */
function radioGroupOf(radio) {
  const all = /** @type {ParentNode} */ (radio.getRootNode()).querySelectorAll('input');
  return [...all].filter(other => other.type === 'radio' && other.name === radio.name && other.form === radio.form && !other.disabled);
}

/** @param {number} step 1, or -1 with Shift. */
function tabOn(step) {
  const [active, modal] = [activeElement(), [...document.querySelectorAll(':modal')].at(-1)];
  const rank = (/** @type {HTMLElement} */ element) => (element.tabIndex > 0 ? element.tabIndex : Number.MAX_SAFE_INTEGER);
  const stops = /** @type {HTMLElement[]} */ (allElements(modal)).filter(element => element === active || isTabStop(element))
    .sort((a, b) => rank(a) - rank(b));
  const next = active === document.body && step < 0 ? stops.at(-1) : stops[stops.indexOf(active) + step];
  if (!next && window !== window.top) throw new Unsupported('Tab cannot leave a frame');
  if (!next) return active.blur();
  next.focus();
  if (next instanceof HTMLInputElement) next.select();
}
