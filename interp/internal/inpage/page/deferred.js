// Notices when a page has put off some of its answer to input: to a task, to its next frame, or by a timer.

/** Timers are numbered in turn, so the number of a new one tells how many the page has set since the last. */
function nextTimer() {
  const id = setTimeout(() => {});
  clearTimeout(id);
  return id;
}

/** @type {number | undefined} */
let timerAtInput;
/** The number of a frame callback that was asked for as input came, until it has run. Those are numbered in turn too. */
let callbackAtInput = 0;

function noteInput() {
  timerAtInput ??= nextTimer();
  callbackAtInput ||= requestAnimationFrame(() => (callbackAtInput = 0));
}

for (const type of ['pointerdown', 'pointerup', 'keydown', 'beforeinput', 'input']) addEventListener(type, noteInput, true);

/** Whether the page has asked for a frame callback since input came, and has not had it yet. */
function pageAwaitsFrame() {
  if (!callbackAtInput) return false;
  const before = callbackAtInput;
  cancelAnimationFrame(before);
  callbackAtInput = 0;
  const id = requestAnimationFrame(() => {});
  cancelAnimationFrame(id);
  return id > before + 1;
}

const taskQueue = new MessageChannel();
/** @type {(() => void)[]} */
const awaitingTasks = [];
taskQueue.port1.onmessage = () => awaitingTasks.shift()?.();

/** Resolves after the tasks that are queued now. @returns {Promise<void>} */
function afterQueuedTasks() {
  taskQueue.port2.postMessage(null);
  return new Promise(done => awaitingTasks.push(done));
}

/** Whether the page has set a timer since input began to arrive, or still awaits its frame. */
function takeDeferred() {
  const deferred = timerAtInput !== undefined && (pageAwaitsFrame() || nextTimer() > timerAtInput + 1);
  timerAtInput = undefined;
  return deferred;
}

/** Like takeDeferred, but it first lets run what was only handed over: to the next frame, to tasks, or to the shortest timers. */
async function awaitDeferred() {
  if (timerAtInput === undefined) return false;
  if (pageAwaitsFrame()) {
    timerAtInput++; // nextFrame sets one
    await nextFrame();
  }
  // A framework may draw in one task, and run its effects in the next.
  await afterQueuedTasks();
  await afterQueuedTasks();
  const deferred = takeDeferred();
  if (deferred) await new Promise(done => setTimeout(done, 4));
  return deferred;
}

exposeActions({
  /** Input that went to a frame may have set timers there. */
  flush: async () => (await awaitDeferred()) || activeElement() instanceof HTMLIFrameElement,
});
