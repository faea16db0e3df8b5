import { Button, Input, MantineProvider, MultiSelect, NumberInput, Select, Stack, Switch, TextInput } from '@mantine/core';
import { DatePickerInput } from '@mantine/dates';
import { RichTextEditor } from '@mantine/tiptap';
import { useEditor } from '@tiptap/react';
import StarterKit from '@tiptap/starter-kit';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { colours, save, shelves } from '../shared/order.js';
import '@mantine/core/styles.css';
import '@mantine/dates/styles.css';
import '@mantine/tiptap/styles.css';

function Order() {
  const [order, setOrder] = useState({ name: '', quantity: 1, shelf: null, colours: [], due: '2026-01-05', gift: false });
  const set = key => value => setOrder(before => ({ ...before, [key]: value }));
  const editor = useEditor({ extensions: [StarterKit], shouldRerenderOnTransaction: true });
  function submit(event) {
    event.preventDefault();
    save({ ...order, notes: editor.getText() });
  }
  return (
    <Stack component="form" onSubmit={submit}>
      <TextInput label="Name" value={order.name} onChange={event => set('name')(event.currentTarget.value)} />
      <NumberInput label="Quantity" min={1} value={order.quantity} onChange={set('quantity')} />
      <Select label="Shelf" placeholder="Pick a shelf" data={shelves} value={order.shelf} onChange={set('shelf')} />
      <MultiSelect label="Colours" placeholder="Pick colours" data={colours} value={order.colours} onChange={set('colours')} />
      <DatePickerInput label="Due" placeholder="Pick a date" value={order.due} onChange={set('due')} />
      <Switch label="Gift wrap" checked={order.gift} onChange={event => set('gift')(event.currentTarget.checked)} />
      <Input.Wrapper label="Notes">
        <RichTextEditor editor={editor}>
          <RichTextEditor.Toolbar>
            <RichTextEditor.ControlsGroup><RichTextEditor.Bold /><RichTextEditor.Italic /></RichTextEditor.ControlsGroup>
          </RichTextEditor.Toolbar>
          <RichTextEditor.Content />
        </RichTextEditor>
      </Input.Wrapper>
      <Button type="submit">Save</Button>
    </Stack>
  );
}

createRoot(document.getElementById('app')).render(<MantineProvider><Order /></MantineProvider>);
