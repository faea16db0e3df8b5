// The live picture. For a viewer who has taken over, it passes on the mouse, and an unseen field takes the keys.

const picture = /** @type {HTMLImageElement} */ (part('picture'));
const keys = /** @type {HTMLTextAreaElement} */ (part('keys'));
const moveInterval = 30;
let inControl = false;
let lastMove = 0;
/** The last press, so that the next can count as a double click. */
let press = { at: 0, x: 0, y: 0, clicks: 0 };
/** Where a finger was last, once it has come down. @type {{y: number, scrolled: boolean} | undefined} */
let finger;

/** @param {string} [jpeg] In base64; without one, the picture is cleared. */
function showPicture(jpeg) {
  if (jpeg) picture.src = `data:image/jpeg;base64,${jpeg}`;
  [picture.hidden, part('no-picture').hidden] = [!jpeg, Boolean(jpeg)];
}

/** @param {Session} session */
function drawScreen({ status, mine, busy }) {
  const why = { ended: 'This session has ended.', lost: 'Its browser is gone. The agent can open a page again.' }[status];
  part('no-picture').textContent = why ?? 'Waiting for a picture…';
  if (why) showPicture();
  const wasInControl = inControl;
  inControl = mine && !busy;
  keys.hidden = !inControl;
  part('screen').classList.toggle('mine', inControl);
  if (inControl && !wasInControl) keys.focus({ preventScroll: true });
}

/** @param {string} type @param {MouseEvent} event @param {object} [more] */
function sendMouse(type, event, more) {
  const box = picture.getBoundingClientRect();
  const place = { x: (event.clientX - box.x) / box.width, y: (event.clientY - box.y) / box.height };
  const pressed = ['left', 'middle', 'right'][event.button] ?? 'left';
  send({ input: { type, ...place, button: pressed, clicks: press.clicks, shift: event.shiftKey, ...more } });
}

/** @param {HTMLElement} element @param {string} type @param {(event: any) => void} listener */
function whileInControl(element, type, listener) {
  element.addEventListener(type, event => inControl && listener(event), { passive: false });
}

whileInControl(picture, 'pointerdown', (/** @type {PointerEvent} */ event) => {
  const again = event.timeStamp - press.at < 400 && Math.hypot(event.clientX - press.x, event.clientY - press.y) < 4;
  press = { at: event.timeStamp, x: event.clientX, y: event.clientY, clicks: again ? press.clicks + 1 : 1 };
  picture.setPointerCapture(event.pointerId);
  finger = event.pointerType === 'touch' ? { y: event.clientY, scrolled: false } : undefined;
  if (!finger) sendMouse('down', event);
});

whileInControl(picture, 'pointermove', (/** @type {PointerEvent} */ event) => {
  if (event.timeStamp - lastMove < moveInterval) return;
  lastMove = event.timeStamp;
  if (!finger) return sendMouse('move', event);
  if (!finger.scrolled && Math.abs(event.clientY - finger.y) < 8) return;
  sendMouse('wheel', event, { deltaY: (finger.y - event.clientY) * picture.naturalHeight / picture.height });
  finger = { y: event.clientY, scrolled: true };
});

whileInControl(picture, 'pointerup', (/** @type {PointerEvent} */ event) => {
  if (finger && !finger.scrolled) sendMouse('down', event);
  if (!finger?.scrolled) sendMouse('up', event);
  finger = undefined;
  keys.focus({ preventScroll: true });
});

whileInControl(picture, 'wheel', (/** @type {WheelEvent} */ event) => {
  event.preventDefault();
  sendMouse('wheel', event, { deltaX: event.deltaX, deltaY: event.deltaY });
});
for (const type of ['mousedown', 'contextmenu']) whileInControl(picture, type, event => event.preventDefault());

whileInControl(keys, 'keydown', (/** @type {KeyboardEvent} */ event) => {
  const { key, shiftKey: shift, altKey: alt } = event;
  const shortcut = event.metaKey || (event.ctrlKey && !alt);
  const isPaste = (shortcut && key.toLowerCase() === 'v') || (shift && key === 'Insert');
  // These, and whatever Alt or AltGr types, arrive below as text.
  const isComposed = event.isComposing || ['Dead', 'Process', 'Unidentified'].includes(key) || (alt && key.length === 1);
  if (isPaste || isComposed || ['Shift', 'Control', 'Alt', 'AltGraph', 'Meta', 'CapsLock'].includes(key)) return;
  event.preventDefault();
  if (shift && key === 'Escape') part('controls').querySelector('button')?.focus();
  else send({ input: { type: 'key', key, shift, alt, shortcut } });
});

for (const type of ['input', 'compositionend']) {
  whileInControl(keys, type, (/** @type {InputEvent} */ event) => {
    if (event.isComposing || !keys.value) return;
    send({ input: { type: 'paste', text: keys.value } });
    keys.value = '';
  });
}
