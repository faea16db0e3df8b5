import { useState } from 'react';
import {
  Button, Calendar, CalendarCell, CalendarGrid, ComboBox, DateInput, DatePicker, DateSegment, Dialog, Form, Group, Heading, Input, Label,
  ListBox, ListBoxItem, NumberField, Popover, Select, SelectValue, SwitchButton, SwitchField, TextField,
} from 'react-aria-components';
import { createRoot } from 'react-dom/client';
import { colours, save, shelves } from '../shared/order.js';
import { SlateEditor } from '../shared/slate.jsx';
import '../shared/react-aria.css';

const Options = ({ items }) => (
  <Popover><ListBox>{items.map(item => <ListBoxItem key={item.value} id={item.value}>{item.label}</ListBoxItem>)}</ListBox></Popover>
);

function Order() {
  const [order, setOrder] = useState({ name: '', quantity: 1, shelf: null, colours: [], due: null, gift: false, notes: '' });
  const set = key => value => setOrder(before => ({ ...before, [key]: value }));
  function submit(event) {
    event.preventDefault();
    save({ ...order, due: order.due?.toString() });
  }
  return (
    <Form onSubmit={submit}>
      <TextField value={order.name} onChange={set('name')}><Label>Name</Label><Input /></TextField>
      <NumberField minValue={1} value={order.quantity} onChange={set('quantity')}>
        <Label>Quantity</Label>
        <Group><Button slot="decrement">-</Button><Input /><Button slot="increment">+</Button></Group>
      </NumberField>
      <ComboBox value={order.shelf} onChange={set('shelf')}>
        <Label>Shelf</Label>
        <Group><Input /><Button>▼</Button></Group>
        <Options items={shelves} />
      </ComboBox>
      <Select selectionMode="multiple" value={order.colours} onChange={set('colours')}>
        <Label>Colours</Label>
        <Button><SelectValue /><span aria-hidden="true">▼</span></Button>
        <Options items={colours} />
      </Select>
      <DatePicker value={order.due} onChange={set('due')}>
        <Label>Due</Label>
        <Group><DateInput>{segment => <DateSegment segment={segment} />}</DateInput><Button>▼</Button></Group>
        <Popover>
          <Dialog>
            <Calendar>
              <header><Button slot="previous">◀</Button><Heading /><Button slot="next">▶</Button></header>
              <CalendarGrid>{date => <CalendarCell date={date} />}</CalendarGrid>
            </Calendar>
          </Dialog>
        </Popover>
      </DatePicker>
      <SwitchField isSelected={order.gift} onChange={set('gift')}>
        <SwitchButton><div className="track"><div className="handle" /></div>Gift wrap</SwitchButton>
      </SwitchField>
      <div>
        <Label id="notes-label" elementType="span">Notes</Label>
        <SlateEditor className="editor" aria-labelledby="notes-label" onChange={set('notes')} />
      </div>
      <Button type="submit">Save</Button>
    </Form>
  );
}

createRoot(document.getElementById('app')).render(<Order />);
