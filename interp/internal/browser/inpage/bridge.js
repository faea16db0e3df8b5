// The bridge runs among the page's own scripts, and does what the page script cannot from its isolated world:
// it asks a code editor's library for its text, and stands in for the browser's file pickers.
// Requests and answers are events, with JSON as their detail.
(() => {
  /** @typedef {{text: () => string, readOnly: () => boolean, select: (start: number, end: number) => void,
   *   insert?: (text: string) => void}} Editor */

  /** Monaco keeps no link on its element, so it is sought in its registry and among the page's globals. @param {Element} root */
  function findMonaco(root) {
    const globals = Object.values(Object.getOwnPropertyDescriptors(window)).flatMap(({ value }) => value);
    return [...(Reflect.get(window, 'monaco')?.editor?.getEditors?.() ?? []), ...globals].find(candidate => {
      try {
        return typeof candidate?.getModel === 'function' && candidate.getDomNode() === root;
      } catch {
        return false; // another origin's window
      }
    });
  }

  /** @param {any} root @returns {Editor | undefined} */
  function editorAt(root) {
    const [mirror5, ace, content] = [root.CodeMirror, root.env?.editor, root.querySelector('.cm-content')];
    const mirror6 = (content?.cmTile?.root ?? content?.cmView?.rootView)?.view;
    const monaco = root.matches('.monaco-editor') && findMonaco(root);
    const lineAndColumn = (/** @type {string} */ text, /** @type {number} */ offset) => {
      const lines = text.slice(0, offset).split('\n');
      return [lines.length - 1, lines[lines.length - 1].length];
    };
    if (mirror5) {
      return {
        text: () => mirror5.getValue('\n'),
        readOnly: () => mirror5.isReadOnly(),
        select: (start, end) => mirror5.setSelection(mirror5.posFromIndex(start), mirror5.posFromIndex(end)),
      };
    }
    if (mirror6) {
      return {
        text: () => mirror6.state.doc.toString(),
        readOnly: () => mirror6.state.readOnly || !content.isContentEditable,
        select: (anchor, head) => mirror6.dispatch({ selection: { anchor, head }, scrollIntoView: true }),
      };
    }
    if (ace) {
      const text = () => ace.session.getDocument().getAllLines().join('\n');
      return {
        text,
        readOnly: () => ace.getReadOnly(),
        select(...offsets) {
          const [start, end] = offsets.map(offset => lineAndColumn(text(), offset)).map(([row, column]) => ({ row, column }));
          ace.selection.setRange({ start, end });
        },
      };
    }
    if (!monaco) return undefined;
    const text = () => monaco.getModel().getLinesContent().join('\n');
    return {
      text,
      insert: text => monaco.executeEdits('paste', [{ range: monaco.getSelection(), text }]),
      readOnly: () => Boolean(monaco.getRawOptions().readOnly),
      select(...offsets) {
        const [startLineNumber, startColumn, endLineNumber, endColumn] = offsets.flatMap(at => lineAndColumn(text(), at)).map(n => n + 1);
        monaco.setSelection({ startLineNumber, startColumn, endLineNumber, endColumn });
      },
    };
  }

  /** What a handle from a picker has, whatever its file. @param {string} name */
  const handleNamed = name => ({ kind: 'file', name, queryPermission: async () => 'granted', requestPermission: async () => 'granted' });

  /** Opens an ordinary file input instead, which the driver can answer. @param {{multiple?: boolean}} [options] */
  function showOpenFilePicker(options) {
    const input = Object.assign(document.createElement('input'), { type: 'file', multiple: Boolean(options?.multiple) });
    input.click();
    return new Promise(done => input.addEventListener('change', () =>
      done([...(input.files ?? [])].map(file => ({ ...handleNamed(file.name), getFile: async () => file })))));
  }

  /** Gives a file that becomes an ordinary download when it is closed. @param {{suggestedName?: string}} [options] */
  async function showSaveFilePicker(options) {
    const name = options?.suggestedName || 'download';
    let [content, position] = [new Blob(), 0];
    const resized = (/** @type {number} */ size) => new Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]);
    /** @param {any} chunk */
    const write = async chunk => {
      const order = chunk instanceof Blob || !chunk?.type ? { type: 'write', data: chunk } : chunk;
      position = order.position ?? position;
      if (order.type === 'truncate') [content, position] = [resized(order.size), Math.min(position, order.size)];
      if (order.type !== 'write') return;
      const data = new Blob([order.data]);
      content = new Blob([resized(position), data, content.slice(position + data.size)]);
      position += data.size;
    };
    const close = async () => Object.assign(document.createElement('a'), { href: URL.createObjectURL(content), download: name }).click();
    const createWritable = async () => Object.assign(new WritableStream({ write, close }), {
      write,
      seek: (/** @type {number} */ to) => write({ type: 'seek', position: to }),
      truncate: (/** @type {number} */ size) => write({ type: 'truncate', size }),
    });
    return { ...handleNamed(name), createWritable, getFile: async () => new File([content], name) };
  }

  const standIns = { showOpenFilePicker, showSaveFilePicker };
  /** Until when a picker is ours to answer. After that it is the person's again. */
  let standInUntil = 0;
  /** @type {Set<string>} */
  const replaced = new Set();

  /** @type {Record<string, (element: Element, ...values: any[]) => unknown>} */
  const requests = {
    text: root => editorAt(root)?.text(),
    insert: (root, text) => (editorAt(root)?.insert?.(text), editorAt(root)?.insert !== undefined),
    readOnly: root => editorAt(root)?.readOnly(),
    select: (root, start, end) => (editorAt(root)?.select(start, end), editorAt(root) !== undefined),

    standInForPickers(_, milliseconds) {
      standInUntil = performance.now() + milliseconds;
      for (const [name, standIn] of Object.entries(standIns)) {
        const real = Reflect.get(window, name);
        if (!real || replaced.has(name)) continue;
        replaced.add(name);
        Reflect.set(window, name, new Proxy(real, {
          apply: (_, self, values) => Reflect.apply(performance.now() < standInUntil ? standIn : real, self, values),
        }));
      }
    },

    /** The files of a folder are made with their paths as names, which is how a form sends them. */
    nameFolderFiles(input) {
      for (const file of /** @type {HTMLInputElement} */ (input).files ?? []) {
        Object.defineProperties(file, { webkitRelativePath: { value: file.name }, name: { value: file.name.split('/').pop() } });
      }
    },
  };

  addEventListener('agent-browser-request', event => {
    const { name, values } = JSON.parse(/** @type {CustomEvent} */ (event).detail);
    let answer;
    try {
      answer = requests[name](/** @type {Element} */ (event.composedPath()[0]), ...values);
    } finally {
      event.stopImmediatePropagation();
      dispatchEvent(new CustomEvent('agent-browser-answer', { detail: JSON.stringify([answer ?? null]) }));
    }
  }, true);
})();
