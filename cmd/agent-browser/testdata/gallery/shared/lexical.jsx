import { HistoryExtension } from '@lexical/history';
import { ContentEditable } from '@lexical/react/LexicalContentEditable';
import { LexicalExtensionComposer } from '@lexical/react/LexicalExtensionComposer';
import { OnChangePlugin } from '@lexical/react/LexicalOnChangePlugin';
import { RichTextExtension } from '@lexical/rich-text';
import { $getRoot, defineExtension } from 'lexical';

const extension = defineExtension({ name: 'notes', namespace: 'notes', dependencies: [RichTextExtension, HistoryExtension] });

export function LexicalEditor({ onChange, ...props }) {
  return (
    <LexicalExtensionComposer extension={extension} contentEditable={null}>
      <ContentEditable {...props} />
      <OnChangePlugin onChange={state => onChange(state.read(() => $getRoot().getTextContent()))} />
    </LexicalExtensionComposer>
  );
}
