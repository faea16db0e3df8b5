// Answers the hooks that run among the page's scripts. The page can send the same requests, so they give it nothing new.

const signals = 'https://agent-browser.invalid/';
const maxText = 1 << 16;

/** What the page has asked for, during our input, that only a person's input could give it. */
let unserved = '';
/** @param {string} what */
const noteUnserved = what => void (unserved = what);

/** Elements with a listener that mentions isTrusted. @type {WeakSet<Element>} */
const doubters = new WeakSet();
let pageChanged = false;
const changes = new MutationObserver(records => (pageChanged ||= records.some(record => !record.attributeName?.startsWith('data-agent-'))));

/** Whether a handler around an element may ignore our input. If so, the page is watched for a sign that it did not.
 * @param {Element} element @param {boolean} begins */
function watchIfDoubted(element, begins) {
  const propsOf = (/** @type {any} */ own) => Object.keys(own).filter(name => name.startsWith('__reactProps')).map(name => own[name]);
  const handlersOf = (/** @type {any} */ own) => [own, ...propsOf(own)]
    .flatMap(holder => [holder.onclick, holder.onClick, holder.onmousedown, holder.onpointerdown, holder.onkeydown]);
  const doubted = lineageOf(element).some(outer => doubters.has(outer) ||
    handlersOf(Reflect.get(outer, 'wrappedJSObject')).some(handler => typeof handler === 'function' && `${handler}`.includes('isTrusted')));
  if (doubted && begins) {
    pageChanged = false;
    changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of ['input', 'hashchange']) addEventListener(type, () => (pageChanged = true), { capture: true, once: true });
  }
  return doubted;
}

/** Resolves when the page's script has gone on from a dialog. @type {Promise<unknown> | undefined} */
let dialogEnded;

/** Holds the page's script until the session answers. @param {string} type @param {string} message @param {string} defaultPrompt */
function holdForDialog(type, message, defaultPrompt) {
  if (isPersonsDoing()) return undefined;
  const { promise, resolve } = Promise.withResolvers();
  const shorten = (/** @type {string} */ text) => (text.length > 4000 ? text.slice(0, 4000) + '…' : text);
  const [request, query] = [new XMLHttpRequest(), { type, message: shorten(message), defaultPrompt: shorten(defaultPrompt) }];
  dialogEnded = promise;
  try {
    request.open('GET', `${signals}dialog/${port?.name}?${new URLSearchParams(query)}`, false);
    request.send();
    return request.responseText;
  } catch {
    return undefined;
  } finally {
    resolve(undefined);
  }
}

/** @param {unknown} given One of the page's values. */
const asElement = given => (given instanceof pageWindow.Element ? /** @type {Element} */ (XPCNativeWrapper(given)) : null);

/** @type {Record<string, string>} */
const needs = Object.assign(Object.create(null), {
  clipboard: 'the page asked for the clipboard', screen: 'the page asked for the full screen',
  popup: 'the page opened a tab, but could not write into it. It may still load an address there, which the command tab would show',
});

/** An answer of undefined leaves the call to the browser. @type {Record<string, (...values: any[]) => unknown>} */
const hooked = {
  dialog: (type, message, text) => holdForDialog(String(type), String(message), String(text)),
  console: (type, text) => tell('console', { type: String(type), text: String(text).slice(0, maxText), args: [] }),
  open: (url, target, noOpener) => (isPersonsDoing() || !opensWindow(String(target)) ? undefined : openPopup(String(url), noOpener)),
  hasOpener: () => hasOpener,
  close: () => tell('close', {}),
  closeWindow: handle => tell('window', { handle: String(handle), close: true }),
  moveWindow: (handle, url) => tell('window', { handle: String(handle), url: webAddress(String(url)) }),
  post: (handle, data, to) =>
    tell('window', { handle: String(handle), message: { data, origin: self.origin, to: to === '/' ? self.origin : String(to) } }),
  detachedClick: given => standInForClick(asElement(given) ?? document.documentElement),
  submit: given => standInForSubmit(asElement(given)),
  picker: given => catchPicker(asElement(given) ?? document.documentElement),
  mayDownload: url => String(url).startsWith(`blob:${self.origin}/`) && tell('mayDownload', { url: String(url) }),
  focusMoved: announceFocus,
  isDriven: () => true,
  capture: given => press && (capturePointer(asElement(given)), true),
  captures: given => press && captor === asElement(given),
  unserved: what => noteUnserved(needs[String(what)] ?? ''),
  doubts: given => void doubters.add(asElement(given) ?? document.documentElement),
};

/** @param {Event} event */
function answerHook(event) {
  const detail = Reflect.get(event, 'wrappedJSObject').detail;
  if (port && Object.hasOwn(hooked, detail.name)) detail.answer = hooked[detail.name](...Array.from(detail.values));
}
