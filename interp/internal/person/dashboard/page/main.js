// Joins the connection to what is drawn.

/** @type {View} */
let view = { sessions: [], inbox: [] };
let problemTimer = 0;

/** @param {string} session @param {string} [tab] */
function choose(session, tab = '') {
  if (session !== chosen.session || tab !== chosen.tab) showPicture();
  Object.assign(chosen, { session, tab });
  send();
  draw();
}

function draw() {
  const { sessions, inbox } = view;
  const session = sessions.find(each => each.name === chosen.session);
  const first = sessions.find(each => each.name === inbox[0]?.session) ?? sessions.find(each => each.status !== 'ended') ?? sessions[0];
  if (!session && first) return choose(first.name);
  part('empty').hidden = sessions.length + inbox.length > 0;
  part('session').hidden = part('journal').hidden = !session;
  drawSessions(sessions);
  drawInbox(inbox);
  if (!session) return;
  drawSession(session);
  drawScreen(session);
}

/** A person who has taken over follows a popup that they open, as for a login. @param {View} next */
function showView(next) {
  const [before, after] = [view, next].map(({ sessions }) => sessions.find(each => each.name === chosen.session));
  const popup = after?.mine && after.tabs.find(tab => !before?.tabs.some(known => known.id === tab.id));
  view = next;
  if (popup) choose(chosen.session, popup.id);
  else if (before?.mine && !after?.mine) choose(chosen.session);
  else draw();
}

/** @param {string} text */
function showProblem(text) {
  Object.assign(part('problem'), { hidden: false, textContent: text[0].toUpperCase() + text.slice(1) });
  clearTimeout(problemTimer);
  problemTimer = window.setTimeout(() => (part('problem').hidden = true), 6000);
}

connect(message => {
  if (message.view) showView(message.view);
  if (message.picture?.session === chosen.session) showPicture(message.picture.jpeg);
  if (message.problem) showProblem(message.problem);
}, live => {
  Object.assign(part('connection'), { className: `pill ${live ? 'live' : 'offline'}`, textContent: live ? 'Live' : 'Disconnected' });
  [part('offline').hidden, part('board').inert] = [live, !live];
  send();
});
document.addEventListener('visibilitychange', () => send());
