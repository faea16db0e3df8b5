import {
  Box, Button, ChakraProvider, createListCollection, DatePicker, defaultSystem, Field, HStack, Icon, IconButton, Input, NumberInput,
  Portal, Select, Stack, Switch,
} from '@chakra-ui/react';
import { mdiCalendar, mdiFormatBold, mdiFormatItalic } from '@mdi/js';
import { EditorContent, useEditor } from '@tiptap/react';
import StarterKit from '@tiptap/starter-kit';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { colours, save, shelves } from '../shared/order.js';

const shelfList = createListCollection({ items: shelves, itemToValue: shelf => String(shelf.value) });
const colourList = createListCollection({ items: colours });

const Glyph = ({ path }) => <Icon size="sm"><svg viewBox="0 0 24 24"><path fill="currentColor" d={path} /></svg></Icon>;

function Choice({ label, placeholder, ...props }) {
  return (
    <Select.Root {...props}>
      <Select.HiddenSelect />
      <Select.Label>{label}</Select.Label>
      <Select.Control>
        <Select.Trigger><Select.ValueText placeholder={placeholder} /></Select.Trigger>
        <Select.IndicatorGroup><Select.Indicator /></Select.IndicatorGroup>
      </Select.Control>
      <Portal>
        <Select.Positioner>
          <Select.Content>
            {props.collection.items.map(item => (
              <Select.Item key={item.value} item={item}>{item.label}<Select.ItemIndicator /></Select.Item>
            ))}
          </Select.Content>
        </Select.Positioner>
      </Portal>
    </Select.Root>
  );
}

// Chakra's editor is not in its package: it is a snippet that puts Tiptap in a Box under a toolbar, as this does.
function RichTextEditor({ editor }) {
  const control = (label, mark, path) => (
    <IconButton aria-label={label} size="2xs" variant={editor.isActive(mark) ? 'subtle' : 'ghost'}
      onClick={() => editor.chain().focus().toggleMark(mark).run()}><Glyph path={path} /></IconButton>
  );
  return (
    <Box width="full" borderWidth="1px" rounded="l2" css={{ '& .ProseMirror': { outline: 'none', padding: '5' } }}>
      <HStack gap="1" px="3" py="1.5" borderBottomWidth="1px">
        {control('Bold', 'bold', mdiFormatBold)}
        {control('Italic', 'italic', mdiFormatItalic)}
      </HStack>
      <EditorContent editor={editor} />
    </Box>
  );
}

function Order() {
  const [order, setOrder] = useState({ name: '', quantity: '1', shelf: [], colours: [], due: [], gift: false });
  const set = (key, value) => setOrder(before => ({ ...before, [key]: value }));
  const bind = key => ({ value: order[key], onValueChange: details => set(key, details.value) });
  const editor = useEditor({ extensions: [StarterKit], shouldRerenderOnTransaction: true });
  function submit(event) {
    event.preventDefault();
    save({ ...order, shelf: order.shelf[0], due: order.due[0]?.toString(), notes: editor.getText() });
  }
  return (
    <Stack as="form" gap="4" onSubmit={submit}>
      <Field.Root>
        <Field.Label>Name</Field.Label>
        <Input value={order.name} onChange={event => set('name', event.currentTarget.value)} />
      </Field.Root>
      <Field.Root>
        <Field.Label>Quantity</Field.Label>
        <NumberInput.Root min={1} {...bind('quantity')}><NumberInput.Control /><NumberInput.Input /></NumberInput.Root>
      </Field.Root>
      <Choice label="Shelf" placeholder="Select a shelf" collection={shelfList} {...bind('shelf')} />
      <Choice label="Colours" placeholder="Select colours" collection={colourList} multiple {...bind('colours')} />
      <DatePicker.Root {...bind('due')}>
        <DatePicker.Label>Due</DatePicker.Label>
        <DatePicker.Control>
          <DatePicker.Input />
          <DatePicker.IndicatorGroup><DatePicker.Trigger><Glyph path={mdiCalendar} /></DatePicker.Trigger></DatePicker.IndicatorGroup>
        </DatePicker.Control>
        <Portal>
          <DatePicker.Positioner>
            <DatePicker.Content>
              <DatePicker.View view="day"><DatePicker.Header /><DatePicker.DayTable /></DatePicker.View>
              <DatePicker.View view="month"><DatePicker.Header /><DatePicker.MonthTable /></DatePicker.View>
              <DatePicker.View view="year"><DatePicker.Header /><DatePicker.YearTable /></DatePicker.View>
            </DatePicker.Content>
          </DatePicker.Positioner>
        </Portal>
      </DatePicker.Root>
      <Switch.Root checked={order.gift} onCheckedChange={details => set('gift', details.checked)}>
        <Switch.HiddenInput />
        <Switch.Control />
        <Switch.Label>Gift wrap</Switch.Label>
      </Switch.Root>
      <Field.Root>
        <Field.Label>Notes</Field.Label>
        <RichTextEditor editor={editor} />
      </Field.Root>
      <Button type="submit">Save</Button>
    </Stack>
  );
}

createRoot(document.getElementById('app')).render(<ChakraProvider value={defaultSystem}><Order /></ChakraProvider>);
