// Runs among the page's own scripts in a driven tab. It stands in for what needs a person or a debugger: dialogs, popups,
// file pickers, pointer capture and the console. Each hook asks the content script, and stands aside if that does not answer.
(() => {
  const mark = Symbol.for('agent-browser-hooks');
  if (mark in window) return;
  Object.defineProperty(window, mark, {});
  const [Event, dispatch] = [CustomEvent, dispatchEvent.bind(window)];

  /** @param {string} name @param {unknown[]} values @returns {any} */
  function ask(name, ...values) {
    const detail = { name, values, answer: undefined };
    dispatch(new Event('agent-browser-hook', { detail }));
    return detail.answer;
  }

  /** @param {any} owner @param {string} name @param {(real: () => any, self: any, ...values: any[]) => unknown} standIn */
  function hook(owner, name, standIn) {
    if (!owner?.[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply: (real, self, values) => standIn(() => Reflect.apply(real, self, values), self, ...values),
    });
  }

  for (const type of ['alert', 'confirm', 'prompt']) {
    hook(window, type, (real, _, message = '', defaultPrompt = '') => {
      const answer = JSON.parse(ask('dialog', type, String(message), String(defaultPrompt)) ?? 'null');
      if (!answer) return real();
      return type === 'confirm' ? answer.accept : type === 'alert' ? undefined : answer.accept ? answer.text : null;
    });
  }

  /** @param {unknown} value */
  function describe(value) {
    try {
      return value?.constructor === Object || Array.isArray(value) ? JSON.stringify(value) : String(value);
    } catch {
      return typeof value;
    }
  }

  for (const type of ['log', 'info', 'warn', 'error', 'debug']) {
    hook(console, type, (real, _, ...values) => {
      ask('console', type === 'warn' ? 'warning' : type, values.map(describe).join(' '));
      return real();
    });
  }

  /** The stand-ins for this page's popups by their handles, and for its opener under ''. @type {Map<string, any>} */
  const windows = new Map();

  /** @param {string} handle */
  function windowNamed(handle) {
    const go = (/** @type {unknown} */ url) => void ask('moveWindow', handle, String(url));
    const location = Object.defineProperty({ assign: go, replace: go }, 'href', { set: go });
    if (!windows.has(handle)) {
      windows.set(handle, Object.defineProperties({
        closed: false,
        focus() {},
        close: () => void ask('closeWindow', handle),
        postMessage: (/** @type {unknown} */ data, /** @type {any} */ to = '/') =>
          void ask('post', handle, data, to?.targetOrigin ?? String(to)),
      }, {
        location: { get: () => location, set: go },
        // A document that nobody sees lets the page's script go on, as it may only be writing a placeholder.
        document: { get: () => (ask('unserved', 'popup'), document.implementation.createHTMLDocument()) },
      }));
    }
    return windows.get(handle);
  }

  hook(window, 'open', (real, _, url = '', target = '', features = '') => {
    const handle = ask('open', String(url), String(target || '_blank'), /noopener|noreferrer/.test(features));
    return handle === undefined ? real() : handle ? windowNamed(handle) : null;
  });
  hook(window, 'close', real => ask('close') ?? real());

  if (ask('hasOpener')) window.opener ??= windowNamed('');
  addEventListener('agent-browser-window', event => {
    const { handle, closed, isOpener, data, origin } = /** @type {CustomEvent} */ (event).detail;
    if (closed) windowNamed(handle).closed = true;
    else if (isOpener) window.opener ??= windowNamed('');
    else dispatch(Object.defineProperty(new MessageEvent('message', { data, origin }), 'source', { value: windowNamed(handle) }));
  });

  // The content script cannot hear the click of an element that is in no document.
  hook(HTMLElement.prototype, 'click', (real, element) => (!element.isConnected && ask('detachedClick', element) ? undefined : real()));
  hook(HTMLFormElement.prototype, 'submit', (real, form) => (ask('submit', form) ? undefined : real()));
  hook(HTMLInputElement.prototype, 'showPicker', (real, input) => (ask('picker', input) ? undefined : real()));
  hook(URL, 'createObjectURL', real => {
    const url = real();
    return (ask('mayDownload', url), url);
  });

  for (const name of ['focus', 'blur']) hook(HTMLElement.prototype, name, real => (real(), void ask('focusMoved')));
  hook(Document.prototype, 'hasFocus', real => ask('isDriven') ?? real());

  hook(Element.prototype, 'setPointerCapture', (real, element) => (ask('capture', element) ? undefined : real()));
  hook(Element.prototype, 'releasePointerCapture', real => (ask('capture', null) ? undefined : real()));
  hook(Element.prototype, 'hasPointerCapture', (real, element) => ask('captures', element) ?? real());

  for (const [owner, name, what] of /** @type {[unknown, string, string][]} */ ([
    [navigator.clipboard, 'writeText', 'clipboard'], [navigator.clipboard, 'write', 'clipboard'],
    [navigator.clipboard, 'readText', 'clipboard'], [Element.prototype, 'requestFullscreen', 'screen'],
  ])) hook(owner, name, real => (ask('unserved', what), real()));
  hook(Document.prototype, 'execCommand', (real, _, command) => {
    if (/^(copy|cut)$/i.test(command)) ask('unserved', 'clipboard');
    return real();
  });

  // Whether a listener reads isTrusted cannot be watched, but its source can be read.
  const source = Function.prototype.toString;
  hook(EventTarget.prototype, 'addEventListener', (real, target, type, listener) => {
    const isPress = /^(click|(pointer|mouse|key)(down|up))$/.test(type) && typeof listener === 'function';
    if (isPress && target instanceof Element && source.call(listener).includes('isTrusted')) ask('doubts', target);
    return real();
  });
})();
