// Radix, cmdk and react-day-picker, composed as in shadcn/ui.
import { mdiCheck, mdiChevronDown, mdiChevronUp, mdiUnfoldMoreHorizontal } from '@mdi/js';
import { Command } from 'cmdk';
import { format } from 'date-fns';
import { Label, Popover, Select, Switch } from 'radix-ui';
import { useState } from 'react';
import { DayPicker } from 'react-day-picker';
import { createRoot } from 'react-dom/client';
import { LexicalEditor } from '../shared/lexical.jsx';
import { colours, labelsOf, save, shelves } from '../shared/order.js';
import '../shared/shadcn.tailwind.css';
import 'react-day-picker/style.css';

const Icon = ({ path, ...props }) => <svg className="icon" viewBox="0 0 24 24" aria-hidden {...props}><path d={path} /></svg>;

const Field = ({ id, label, children }) => (
  <div className="field"><Label.Root className="label" id={`${id}-label`} htmlFor={id}>{label}</Label.Root>{children}</div>
);

const Shelf = ({ value, onChange }) => (
  <Select.Root value={value} onValueChange={onChange}>
    <Select.Trigger id="shelf" className="trigger">
      <Select.Value placeholder="Select a shelf" />
      <Select.Icon><Icon path={mdiChevronDown} /></Select.Icon>
    </Select.Trigger>
    <Select.Portal>
      <Select.Content className="popup select" position="popper" sideOffset={4}>
        <Select.ScrollUpButton className="scroll"><Icon path={mdiChevronUp} /></Select.ScrollUpButton>
        <Select.Viewport className="viewport">
          {shelves.map(shelf => (
            <Select.Item key={shelf.value} value={String(shelf.value)} className="item">
              <Select.ItemText>{shelf.label}</Select.ItemText>
              <Select.ItemIndicator><Icon path={mdiCheck} /></Select.ItemIndicator>
            </Select.Item>
          ))}
        </Select.Viewport>
        <Select.ScrollDownButton className="scroll"><Icon path={mdiChevronDown} /></Select.ScrollDownButton>
      </Select.Content>
    </Select.Portal>
  </Select.Root>
);

const Colours = ({ value, onChange }) => (
  <Popover.Root>
    <Popover.Trigger id="colours" role="combobox" className="trigger">
      {labelsOf(colours, value) || 'Select colours...'}<Icon path={mdiUnfoldMoreHorizontal} />
    </Popover.Trigger>
    <Popover.Portal>
      <Popover.Content className="popup" align="start" sideOffset={4}>
        <Command className="command">
          <Command.Input className="command-input" placeholder="Search colours..." />
          <Command.List className="command-list">
            <Command.Empty>No colour found.</Command.Empty>
            <Command.Group>
              {colours.map(colour => (
                <Command.Item key={colour.value} value={colour.value} className="item"
                  onSelect={picked => onChange(value.includes(picked) ? value.filter(other => other !== picked) : [...value, picked])}>
                  {colour.label}<Icon path={mdiCheck} style={{ opacity: value.includes(colour.value) ? 1 : 0 }} />
                </Command.Item>
              ))}
            </Command.Group>
          </Command.List>
        </Command>
      </Popover.Content>
    </Popover.Portal>
  </Popover.Root>
);

const Due = ({ value, onChange }) => (
  <Popover.Root>
    <Popover.Trigger id="due" className="trigger">
      {value ? format(value, 'PPP') : 'Pick a date'}<Icon path={mdiChevronDown} />
    </Popover.Trigger>
    <Popover.Portal>
      <Popover.Content className="popup calendar" align="start" sideOffset={4}>
        <DayPicker mode="single" showOutsideDays selected={value} defaultMonth={value} onSelect={onChange} />
      </Popover.Content>
    </Popover.Portal>
  </Popover.Root>
);

function Order() {
  const [order, setOrder] = useState({ name: '', quantity: '1', shelf: '', colours: [], due: undefined, gift: false, notes: '' });
  const set = key => value => setOrder(before => ({ ...before, [key]: value }));
  function submit(event) {
    event.preventDefault();
    save({ ...order, due: order.due && format(order.due, 'yyyy-MM-dd') });
  }
  return (
    <form onSubmit={submit}>
      <Field id="name" label="Name">
        <input id="name" className="input" value={order.name} onChange={event => set('name')(event.target.value)} />
      </Field>
      <Field id="quantity" label="Quantity">
        <input id="quantity" type="number" className="input" value={order.quantity}
          onChange={event => set('quantity')(event.target.value)} />
      </Field>
      <Field id="shelf" label="Shelf"><Shelf value={order.shelf} onChange={set('shelf')} /></Field>
      <Field id="colours" label="Colours"><Colours value={order.colours} onChange={set('colours')} /></Field>
      <Field id="due" label="Due"><Due value={order.due} onChange={set('due')} /></Field>
      <div className="row">
        <Switch.Root id="gift" className="switch" checked={order.gift} onCheckedChange={set('gift')}>
          <Switch.Thumb className="thumb" />
        </Switch.Root>
        <Label.Root className="label" htmlFor="gift">Gift wrap</Label.Root>
      </div>
      <Field id="notes" label="Notes">
        <LexicalEditor id="notes" className="editor" aria-labelledby="notes-label" onChange={set('notes')} />
      </Field>
      <button type="submit" className="button">Save</button>
    </form>
  );
}

createRoot(document.getElementById('app')).render(<Order />);
