const run = 'RUN';
const long = 'LONG';
const post = { method: 'POST', headers: { 'X-Note': run }, body: JSON.stringify({ query: `mutation { ${run} }` }) };
const send = path => fetch(`${path}/${run}?${run}`, post);
function compute(text, more) {
  const held = [text, more];
  return held;
}
console.log(run, { run }, [run]);
console.warn(long);
setTimeout(() => { throw new Error(run); });
localStorage.note = sessionStorage.note = run;
document.cookie = 'note=SECRET';
document.querySelector('#wrong').setCustomValidity(run);
const socket = new WebSocket(`ws://${location.host}/socket?SECRET`);
socket.onopen = () => socket.send(long);
performance.mark(run);
(document.modelContext ?? navigator.modelContext)?.registerTool({ name: 'note', description: run, execute: () => run });
(document.modelContext ?? navigator.modelContext)?.registerTool({ name: 'hang', description: run, execute: () => new Promise(() => {}) });
