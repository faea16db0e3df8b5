// Runs among a page's own scripts, and shares no code with the page script: it finds what is in view, and tells what a click did.

Reflect.set(globalThis, 'sightProbe', Reflect.get(globalThis, 'sightProbe') ?? (() => {
  /** What the page has tried since arm. None of it is let through, so that the site stays as it is. @type {string[]} */
  let tried = [];
  /** @type {string[] | undefined} */
  let before;
  let pressed = '';

  /** @param {Element | null} element @returns {string} */
  const pathOf = element =>
    (element?.parentElement ? `${pathOf(element.parentElement)}/${[...element.parentElement.children].indexOf(element)}` : '');

  /** What a click on an element presses. All that is in a link or a button is that one thing. @param {Element} element */
  const pathPressed = element => pathOf(element.closest('a[href], button, [role=button]') ?? element);

  /** @param {string} text */
  const hash = text => [...text].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) | 0, 0).toString(36);

  /** What the page shows, in parts, less clocks and the marks that follow the pointer and the focus. */
  function appearance() {
    const parts = [...document.body.querySelectorAll('*')].filter(element => element.checkVisibility()).map(element => [
      element.localName, [...element.classList].filter(name => !/hover|focus/i.test(name)), Reflect.get(element, 'checked'),
      ...['aria-expanded', 'aria-selected', 'aria-checked', 'aria-pressed', 'open'].map(name => element.getAttribute(name)),
    ].join());
    const field = document.activeElement?.matches('input:not([type=checkbox], [type=radio], [type=button], [type=submit]), ' +
      'select, textarea, [contenteditable]');
    const lines = [location.href, ...document.body.innerText.split('\n')].map(line => line.replace(/\d{6,}|\d:\d\d(:\d\d)?/g, ''));
    return [...parts, ...lines, field ? pathOf(document.activeElement) : ''];
  }

  /** Where two appearances first differ, and the parts that came and went. @param {string[]} was @param {string[]} now */
  function difference(was, now) {
    const counts = new Map([...Map.groupBy(was, part => part)].map(([part, alike]) => [part, alike.length]));
    for (const part of now) counts.set(part, (counts.get(part) ?? 0) - 1);
    const first = now.findIndex((part, i) => part !== was[i]);
    return first + [...counts].filter(([, count]) => count).join();
  }

  Reflect.get(globalThis, 'navigation').addEventListener('navigate', (/** @type {any} */ event) => {
    if (event.destination.sameDocument || !before) return;
    tried.push(event.destination.url);
    event.preventDefault();
  });
  addEventListener('pointerdown', event => (pressed = pathPressed(/** @type {Element} */ (event.target))), true);
  addEventListener('click', event => {
    const leaving = event.target instanceof Element && event.target.closest('a[target=_blank], a[download], input[type=file]');
    if (!leaving) return;
    tried.push(pathOf(leaving));
    event.preventDefault();
  }, true);
  addEventListener('invalid', () => tried.push('invalid'), true);
  addEventListener('copy', () => tried.push('copy'), true);
  for (const name of ['alert', 'confirm', 'prompt', 'open', 'print']) Reflect.set(globalThis, name, () => void tried.push(name));
  if (navigator.clipboard) navigator.clipboard.writeText = async () => void tried.push('copy');

  const [send, open] = [fetch, XMLHttpRequest.prototype.open];
  globalThis.fetch = (input, init) => {
    const method = init?.method ?? (input instanceof Request ? input.method : 'GET');
    return method.toUpperCase() === 'GET' ? send(input, init) : new Promise(() => tried.push('write'));
  };
  XMLHttpRequest.prototype.open = function (/** @type {any[]} */ ...given) {
    if (given[0].toUpperCase() !== 'GET') this.send = () => void tried.push('write');
    Reflect.apply(open, this, given);
  };

  /** The middle of an element's first words or, if it has no content, of itself. @param {Element} element */
  function pointOf(element) {
    const words = [...element.childNodes].find(node => node instanceof Text && node.data.trim());
    if (element.parentElement?.closest('svg') && !words) return undefined;
    if (!words && element.childElementCount && !element.matches('svg, select')) return undefined;
    const range = new Range();
    range.selectNode(words ?? element);
    const [box] = words ? range.getClientRects() : element.getClientRects();
    return box?.width > 3 && box.height > 3 ? { x: Math.floor(box.x + box.width / 2), y: Math.floor(box.y + box.height / 2) } : undefined;
  }

  return {
    things: () => [...document.body.querySelectorAll('*')].flatMap(element => {
      const point = element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && pointOf(element);
      const hit = point && document.elementFromPoint(point.x, point.y);
      const name = `<${element.localName} ${element.getAttribute('class') ?? ''}> ${element.textContent?.trim().slice(0, 30)}`;
      return hit && (element.contains(hit) || hit.contains(element)) ? [{ ...point, name, path: pathPressed(hit) }] : [];
    }),
    appearance: () => hash(appearance().join()),
    arm() {
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      [tried, before, pressed] = [[], appearance(), ''];
    },
    outcome() {
      const [was, now] = [before ?? [], appearance()];
      before = undefined;
      const reacted = now.join() !== was.join() || tried.length > 0;
      return { reacted, result: hash(difference(was, now) + [...new Set(tried)].join()), pressed };
    },
  };
})());
