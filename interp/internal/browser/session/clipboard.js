// Gives a frame its session's clipboard in place of the browser's, which all sessions share. It runs among the page's own scripts.
// The frame reports each copy through the console, and the session calls it through window[name]. Both directions carry the token.
(/** @param {{name: string, token: string, isLate: boolean}} setup */ ({ name, token, isLate }) => {
  /** Text by its media type. @typedef {Record<string, string>} Content */
  /** isLatest says that no session has copied since. @typedef {{content: Content, isLatest: boolean}} Held */

  if (name in window) return;
  const [log, later, { apply }, { stringify }] = [console.debug, setTimeout.bind(window), Reflect, JSON];
  /** A longer console message would be cut. */
  const partLength = 100000;
  const [copyTimeout, answerTimeout] = [1000, 3000];

  /** Settles when the last copy has been reported to the session. @type {Promise<unknown>} */
  let lastReport = Promise.resolve();
  /** What a step is about to paste. Without it, a paste is the person's own. @type {Held | undefined} */
  let offered;
  /** @type {((held: Held) => void)[]} */
  let readers = [];

  /** @param {Content} content */
  function reportCopy(content) {
    const text = stringify(content);
    for (let at = 0; at < text.length; at += partLength) log(`${token} ${at ? 'more' : 'first'} ${text.slice(at, at + partLength)}`);
    log(`${token} copied`);
  }

  /** @param {EventTarget | null} target */
  function selectedText(target) {
    if (!(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)) return String(getSelection());
    if (target.type === 'password') return '';
    return target.value.slice(target.selectionStart ?? 0, target.selectionEnd ?? 0) || String(getSelection());
  }

  /** What is copied is known only after the page's own listeners. @param {ClipboardEvent} event */
  function onCopy(event) {
    const [data, [target]] = [event.clipboardData, event.composedPath()];
    if (!event.isTrusted || !data) return;
    /** @type {Content} */
    const given = {};
    data.setData = (type, text) => {
      DataTransfer.prototype.setData.call(data, type, text);
      given[/^text$/i.test(type) ? 'text/plain' : type] = String(text);
    };
    let selected = selectedText(target);
    // A listener may have moved the selection to a hidden field that holds what it wants copied.
    const reselect = () => void (selected = selectedText(document.activeElement) || selected);
    addEventListener(event.type, reselect);
    lastReport = new Promise(done => later(done)).then(() => {
      removeEventListener(event.type, reselect);
      if (!event.defaultPrevented && selected) reportCopy({ 'text/plain': selected });
      else if (event.defaultPrevented && Object.keys(given).length) reportCopy(given);
    });
  }

  /** The browser lays out a selection's text in a way of its own. @param {string} [text] */
  const normalize = (text = '') => text.replace(/\s/g, '').toLowerCase();

  /** @param {ClipboardEvent} event */
  function onPaste(event) {
    if (!event.isTrusted || !offered) return;
    const { content, isLatest } = offered;
    // While the browser's clipboard still has the session's own copy, its paste keeps formatting and pictures.
    if (isLatest && normalize(event.clipboardData?.getData('text/plain')) === normalize(content['text/plain'])) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (Object.keys(content).length) paste(event.composedPath()[0], content);
  }

  /** @param {EventTarget} target @param {Content} content */
  function paste(target, content) {
    const data = new DataTransfer();
    for (const [type, text] of Object.entries(content)) data.setData(type, text);
    const spreading = { bubbles: true, cancelable: true, composed: true };
    const events = [
      Object.defineProperty(new ClipboardEvent('paste', spreading), 'clipboardData', { value: data }),
      Object.defineProperty(new InputEvent('beforeinput', { ...spreading, inputType: 'insertFromPaste' }), 'dataTransfer', { value: data }),
    ];
    const text = content['text/plain'];
    if (events.every(event => target.dispatchEvent(event)) && text) document.execCommand('insertText', false, text);
  }

  /** document.open() drops every listener. */
  function listen() {
    addEventListener('copy', onCopy, true);
    addEventListener('cut', onCopy, true);
    addEventListener('paste', onPaste, true);
  }

  /** @param {ClipboardItem[]} items */
  async function contentOf([item]) {
    const types = item.types.filter(type => type.includes('text/'));
    return Object.fromEntries(await Promise.all(types.map(async type => [type, await (await item.getType(type)).text()])));
  }

  /** @template T @param {T} real @param {(held: Held) => T | Promise<T>} fromSession @returns {Promise<T>} */
  const readInstead = (real, fromSession) => new Promise((resolve, reject) => {
    readers.push(held => resolve(fromSession(held)));
    log(`${token} read`);
    // A tab that was borrowed is the person's again when no session answers.
    later(() => (isLate ? resolve(real) : reject(new DOMException('Read permission denied.', 'NotAllowedError'))), answerTimeout);
  });

  /** @param {ClipboardItem[]} real @param {Held} held */
  async function ownItems(real, { content, isLatest }) {
    if (isLatest && real.length && normalize((await contentOf(real))['text/plain']) === normalize(content['text/plain'])) return real;
    const texts = Object.entries(content).filter(([type]) => type === 'text/plain' || type === 'text/html');
    return texts.length ? [new ClipboardItem(Object.fromEntries(texts.map(([type, text]) => [type, new Blob([text], { type })])))] : [];
  }

  /** @param {any} owner @param {string} method @param {(call: () => any, args: any[]) => unknown} instead */
  function wrap(owner, method, instead) {
    if (!owner?.[method]) return;
    owner[method] = new Proxy(owner[method], { apply: (real, self, args) => instead(() => apply(real, self, args), args) });
  }

  /** @param {Promise<void>} written @param {() => Content | Promise<Content>} content */
  function reportWhen(written, content) {
    lastReport = written.then(content).then(reportCopy).catch(() => {});
    return written.then(() => {}); // of its own, so that the page is still told of a rejection that it does not handle
  }

  // The real call comes first in each, so the browser still decides what a page may do.
  const clipboard = window.Clipboard?.prototype;
  wrap(clipboard, 'writeText', (call, [text]) => reportWhen(call(), () => ({ 'text/plain': String(text) })));
  wrap(clipboard, 'write', (call, [items]) => reportWhen(call(), () => contentOf(items)));
  wrap(clipboard, 'readText', async call => readInstead(await call(), ({ content }) => content['text/plain'] ?? ''));
  wrap(clipboard, 'read', async call => {
    const real = await call();
    return readInstead(real, held => ownItems(real, held));
  });
  wrap(Document.prototype, 'execCommand', (call, [command]) => {
    listen();
    return /^paste/i.test(command) ? false : call();
  });

  const requests = {
    listen: () => (listen(), Promise.race([lastReport, new Promise(done => later(done, copyTimeout))])),
    offer: (/** @type {Held} */ held) => void (offered = held),
    withdraw: () => void (offered = undefined),
    answer(/** @type {Held} */ held) {
      for (const reader of readers) reader(held);
      readers = [];
    },
  };
  /** @param {string} given @param {keyof requests} request @param {Held} held */
  const serve = (given, request, held) => (given === token ? requests[request](held) : undefined);
  Object.defineProperty(window, name, { value: serve });
  listen();
})
