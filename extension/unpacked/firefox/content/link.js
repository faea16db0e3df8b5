// The content script's port to the extension, and all that can be asked through it.

/** Unset while the tab is not driven, or the document is in the history. @type {browser.runtime.Port | undefined} */
let port;

/** @param {string} event @param {object} detail */
const tell = (event, detail) => void port?.postMessage({ event, detail });

/** Fails input that has led the page to ask for what it cannot have. @param {(input: any) => unknown} send */
const asInput = send => async (/** @type {object} */ input) => {
  unserved = '';
  announceFocus();
  const answer = await send(input);
  await nextTask();
  announceFocus();
  if (unserved) throw new Unsupported(unserved);
  return answer;
};

/** @type {WeakSet<ShadowRoot>} */
const revealed = new WeakSet();

/** @type {Record<string, (request: any) => unknown>} */
const requests = {
  call: async ({ name, argument }) => ({ json: await pageScript()?.call(name, argument) }),
  evaluate,
  mouse: asInput(mouse),
  key: asInput(input => forFocusedFrame(input) ?? key(input)),
  text: asInput(input => forFocusedFrame(input) ?? enterText(input.text)),
  child: ({ key }) => ({ frameId: frameIdOf(pageScript()?.element(key) ?? document.documentElement) }),
  reveal() {
    const roots = allElements().flatMap(element => shadowOf(element) ?? []).filter(root => root.mode === 'closed' && !revealed.has(root));
    roots.forEach(root => revealed.add(root));
    pageScript()?.adoptRoots(...roots);
  },
  scrolledBox: box => pageScript()?.fromScrollStart(box),
  go: ({ delta }) => history.go(delta),
  stop: () => window.stop(),
  afterDialog: () => dialogEnded,
  hasChanged: () => (changes.disconnect(), pageChanged),
  async signal({ path }) {
    await nextTask();
    const request = new XMLHttpRequest();
    request.open('GET', signals + path);
    request.send();
  },
  haveOpener: () => tellHooks({ isOpener: (hasOpener = true) }),
  popupClosed: ({ handle }) => tellHooks({ handle, closed: true }),
  receive: ({ to, ...message }) => (to === '*' || URL.parse(to)?.origin === self.origin ? tellHooks(message) : undefined),
};

/** @type {Record<string, (event: any) => unknown>} */
const listeners = {
  'agent-browser-hook': answerHook,
  'click': watchClick,
  'submit': watchSubmit,
  'pointerdown': event => event.isTrusted && tell('person', {}),
  'keydown': event => event.isTrusted && !['Shift', 'Control', 'Alt', 'Meta'].includes(event.key) && tell('person', {}),
  'error': event => event instanceof ErrorEvent &&
    tell('error', { text: event.message.slice(0, maxText), url: event.filename, line: event.lineno - 1, column: event.colno - 1 }),
  'unhandledrejection': event => tell('error', { text: String(event.wrappedJSObject.reason).slice(0, maxText) }),
  'pagehide': () => tell('unloaded', {}),
};

/** document.open() drops listeners, so they are added again at each request. */
function listen() {
  for (const [type, listener] of Object.entries(listeners)) addEventListener(type, listener, true);
}

Reflect.get(window, 'navigation')?.addEventListener('navigate', (/** @type {any} */ event) => void nextTask().then(() => {
  const isLeaving = !event.destination.sameDocument && !event.defaultPrevented && event.downloadRequest === null;
  if (isLeaving && !Reflect.get(window, 'navigation').transition) tell('leaving', { url: event.destination.url });
}));

function connect() {
  if (port) return;
  const opened = (port = browser.runtime.connect({ name: crypto.getRandomValues(new Uint32Array(4)).join('-') }));
  const disconnect = () => {
    if (port === opened) port = undefined;
    clearStates();
  };
  opened.onDisconnect.addListener(disconnect);
  addEventListener('pageshow', event => event.persisted && disconnect());
  opened.onMessage.addListener(async (/** @type {any} */ { id, name, request }) => {
    listen();
    try {
      opened.postMessage({ id, value: await requests[name](request) });
    } catch (error) {
      const unsupported = error instanceof Unsupported;
      opened.postMessage({ id, error: unsupported ? error.message : String(error), unsupported });
    }
  });
  listen();
}
