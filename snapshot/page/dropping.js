// A stock Firefox begins the browser's own drag for automated input, but never ends it. This supplies the end.

import { exposeActions } from './calls.js';
import { isFirefox } from './dom.js';

/** @typedef {{event: DragEvent, target: EventTarget}} DragOver */

/** The drag that has yet to end, and where it last was. @type {{source: EventTarget, data: DataTransfer, over?: DragOver} | undefined} */
let openDrag;

/** @param {DragEvent} event */
function follow(event) {
  if (!event.isTrusted) return;
  const path = event.composedPath();
  if (event.type === 'dragstart') {
    const { data } = (openDrag = { source: path[0], data: new DataTransfer() });
    // What the page puts in can be read only during this event, and the page may stop that anywhere on its way up.
    const copy = () => {
      for (const type of event.dataTransfer?.types ?? []) data.setData(type, event.dataTransfer?.getData(type) ?? '');
      if (event.defaultPrevented) openDrag = undefined;
    };
    for (const target of path) target.addEventListener('dragstart', copy, { signal: AbortSignal.timeout(0) });
  } else if (event.type === 'drop' || event.type === 'dragend') {
    openDrag = undefined;
  } else if (openDrag && (event.type === 'dragover' || !event.relatedTarget)) {
    openDrag.over = event.type === 'dragover' ? { event, target: path[0] } : undefined;
  }
}

for (const type of /** @type {const} */ (['dragstart', 'dragover', 'dragleave', 'drop', 'dragend'])) {
  if (isFirefox) addEventListener(type, follow, true);
}

exposeActions({
  endDrag() {
    if (!openDrag) return;
    const { source, data, over } = openDrag;
    openDrag = undefined;
    /** @param {EventTarget} target @param {string} type */
    const send = (target, type) => {
      const { clientX, clientY } = over?.event ?? {};
      const event = new DragEvent(type, { bubbles: true, cancelable: type === 'drop', composed: true, clientX, clientY });
      target.dispatchEvent(Object.defineProperty(event, 'dataTransfer', { value: data }));
    };
    data.dropEffect = over?.event.defaultPrevented ? 'move' : 'none';
    if (over) send(over.target, over.event.defaultPrevented ? 'drop' : 'dragleave');
    send(source, 'dragend');
  },
});
