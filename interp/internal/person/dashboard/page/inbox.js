// Draws what waits for an answer.

/** @type {Record<string, string>} */
const kindNames = { confirmation: 'Approve this step?', question: 'A task asks', handoff: 'The agent needs you', host: 'Allow this host?' };

/** @param {Item} item @param {Choice} choice @param {boolean} primary */
function drawChoice(item, { id, label, needsText }, primary) {
  const field = make('input', { ariaLabel: label });
  const answer = () => send({ answer: { id: item.id, choice: id, text: field.value } });
  if (!needsText) return button(label, answer, primary);
  field.addEventListener('keydown', event => event.key === 'Enter' && answer());
  return make('div', { className: 'typed' }, field, button(label, answer));
}

/** @param {Item & {mine: boolean}} item */
function drawItem(item) {
  const { id, session, kind, text, quote, choices, expires, mine } = item;
  const picture = make('img', { alt: `The page of ${session}`, src: addressOf('picture', { session, item: id }) });
  picture.onerror = () => picture.remove();
  const takeOver = () => {
    choose(session);
    control('take');
  };
  const until = expires ? ` · until ${new Date(expires).toLocaleTimeString([], { hour12: false })}` : '';
  // The choices come first, so that they do not move under the pointer when the picture arrives.
  return make('article', {}, make('h3', {}, kindNames[kind]), make('small', {}, session + until),
    make(kind === 'confirmation' ? 'code' : 'p', {}, text), quote && make('blockquote', {}, quote),
    make('div', { className: 'choices' }, kind === 'handoff' && !mine && button('Take over to do it', takeOver, true),
      ...choices.map((choice, i) => drawChoice(item, choice, i === 0 && (kind === 'confirmation' || mine)))), picture);
}

/** @param {Item[]} items */
function drawInbox(items) {
  part('inbox').hidden = !items.length;
  document.title = items.length ? `(${items.length}) agent-browser` : 'agent-browser';
  const isMine = (/** @type {Item} */ item) => view.sessions.some(({ name, mine }) => mine && name === item.session);
  list(part('items'), items.map(item => ({ ...item, mine: item.kind === 'handoff' && isMine(item) })), drawItem);
}
