import { useState } from 'react';
import { createEditor, Node } from 'slate';
import { Editable, Slate, withReact } from 'slate-react';

export function SlateEditor({ onChange, ...props }) {
  const [editor] = useState(() => withReact(createEditor()));
  return (
    <Slate editor={editor} initialValue={[{ type: 'paragraph', children: [{ text: '' }] }]}
      onValueChange={blocks => onChange(blocks.map(block => Node.string(block)).join('\n'))}>
      <Editable {...props} />
    </Slate>
  );
}
