// Draws the sessions and their steps. Everything is set as text, never as markup.

/** @param {string} id */
const part = id => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string | false | undefined)[]} children
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flatMap(child => child || []));
  return element;
}

/** @param {string} label @param {() => void} onclick */
const button = (label, onclick, primary = false) => make('button', { type: 'button', onclick, className: primary ? 'primary' : '' }, label);

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Gives a container one child for each value, and keeps those whose value is the same, with their focus and their text.
 * @template T @param {HTMLElement} container @param {T[]} values @param {(value: T) => HTMLElement} draw
 */
function list(container, values, draw) {
  const before = [...container.children];
  const focused = before.findIndex(child => child === document.activeElement);
  const kept = new Map(before.map(child => [drawnFrom.get(child), child]));
  const wanted = values.map(value => {
    const child = kept.get(JSON.stringify(value)) ?? draw(value);
    drawnFrom.set(child, JSON.stringify(value));
    return child;
  });
  for (const child of before) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, i) => container.children[i] === child || container.insertBefore(child, container.children[i] ?? null));
  if (focused >= 0 && !before[focused].isConnected) /** @type {HTMLElement | undefined} */ (wanted[focused])?.focus();
}

/** @type {Record<string, string>} */
const statusNames = { working: 'Working', idle: 'Idle', paused: 'Paused', taken: 'Taken over', lost: 'Browser lost', ended: 'Ended' };

/** @param {Session[]} sessions */
function drawSessions(sessions) {
  const rows = sessions.map(({ name, status, latest }) => ({ name, status, latest, current: name === chosen.session }));
  list(part('sessions'), rows, ({ name, status, latest, current }) =>
    make('button', { ariaCurrent: String(current), onclick: () => choose(name) },
      make('span', {}, name), make('span', { className: `pill ${status}` }, statusNames[status]), make('small', {}, latest)));
}

/** @param {Session} session @returns {[label: string, order: string][]} */
function controlsOf({ status, mine }) {
  if (status === 'ended') return [];
  if (status === 'lost') return [['Close', 'close']];
  if (mine) return [['Hand back', 'resume'], ['Back', 'back'], ['Reload', 'reload'], ['Close', 'close']];
  return [['Take over', 'take'], status === 'paused' || status === 'taken' ? ['Resume', 'resume'] : ['Pause', 'pause'], ['Close', 'close']];
}

/** @param {string} order */
function control(order) {
  // Handing back is how a person who has taken over says that a hand-off is done.
  const handoff = view.inbox.find(item => item.kind === 'handoff' && item.session === chosen.session);
  if (order === 'back' || order === 'reload') send({ input: { type: order } });
  else if (order === 'resume' && handoff && inControl) send({ answer: { id: handoff.id, choice: 'done' } });
  else if (order !== 'close' || confirm(`Close the session ${chosen.session}?`)) send({ control: order });
}

/** @param {Session} session */
function hintFor({ status, mine, busy }) {
  if (mine) {
    return busy ? 'The agent is finishing its step.'
      : 'Your mouse, keys and paste go to the page. The agent is not shown what you type. Shift+Escape leaves the picture.';
  }
  return { taken: 'Someone else has taken over.', paused: 'The agent’s next step waits until you resume.' }[status] ?? '';
}

/** @param {Session} session */
function drawSession(session) {
  const { name, status, tabs, mine } = session;
  part('name').textContent = name;
  Object.assign(part('status'), { className: `pill ${status}`, textContent: mine ? 'You have control' : statusNames[status] });
  part('hint').textContent = hintFor(session);
  list(part('controls'), controlsOf(session), ([label, order]) =>
    button(label, () => control(order), order === 'take' || label === 'Hand back'));
  const shown = tabs.find(tab => tab.id === chosen.tab) ?? tabs.find(tab => tab.active);
  list(part('tabs'), tabs.map(tab => ({ ...tab, current: tab === shown })), ({ id, url, active, current }) =>
    make('button', { ariaCurrent: String(current), title: url, onclick: () => choose(name, active ? '' : id) },
      `${id} · ${url.replace(/^https?:\/\//, '')}`));
  list(part('dialog'), shown?.dialog ? [{ ...shown.dialog, mine }] : [], drawDialog);
  list(part('entries'), session.entries.toReversed(), drawEntry);
}

/** @param {{type: string, message: string, mine: boolean}} dialog */
function drawDialog({ type, message, mine }) {
  const field = make('input', { ariaLabel: 'Answer' });
  const answer = (/** @type {boolean} */ accept) => () => send({ input: { type: 'dialog', accept, text: field.value } });
  return make('article', {}, make('h3', {}, `The page has opened a ${type} dialog`), make('blockquote', {}, message),
    mine && make('div', { className: 'choices' }, type === 'prompt' && field, button('OK', answer(true), true),
      button('Cancel', answer(false))));
}

/** @type {Record<string, [sign: string, meaning: string]>} */
const marks = { ok: ['✓', 'done'], running: ['…', 'running'], failed: ['✗', 'failed'], waits: ['?', 'needs an answer'],
  console: ['!', 'console error'], request: ['!', 'failed request'], decision: ['◆', 'decision'], person: ['●', 'person'] };

/** @param {Entry} entry */
function drawEntry({ kind, at, text, target, outcome = '', detail, ms, options = [] }) {
  const asks = outcome === 'confirmation_required' || outcome === 'question';
  const look = kind !== 'step' ? kind : outcome in marks ? outcome : asks ? 'waits' : 'failed';
  const took = ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
  const time = new Date(at).toLocaleTimeString([], { hour12: false });
  const [sign, meaning] = marks[look];
  return make('li', { className: look }, make('b', { role: 'img', ariaLabel: meaning, title: meaning }, sign),
    make(kind === 'decision' || kind === 'person' ? 'span' : 'code', {}, text),
    make('small', {}, look === 'ok' || look === 'failed' ? `${took} · ${time}` : time), target && make('small', {}, target),
    ...options.slice(0, 3).map(({ label, probability }) =>
      make('small', {}, make('meter', { value: probability, ariaHidden: 'true' }), `${Math.round(100 * probability)}% ${label}`)),
    detail && make('small', { className: 'detail' }, kind === 'decision' ? `by ${detail}` : detail));
}
