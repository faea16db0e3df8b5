import {
  Button, Dropdown, Field, FluentProvider, Input, makeStyles, Option, SpinButton, Switch, Textarea, tokens, webLightTheme,
} from '@fluentui/react-components';
import { DatePicker } from '@fluentui/react-datepicker-compat';
import { format } from 'date-fns';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { colours, labelsOf, save, shelves } from '../shared/order.js';

const useStyles = makeStyles({ form: { display: 'flex', flexDirection: 'column', rowGap: tokens.spacingVerticalL } });

// An option's value has to be a string.
const shelfOptions = shelves.map(shelf => ({ ...shelf, value: String(shelf.value) }));

function Choice({ options, selected, onSelect, ...props }) {
  return (
    <Dropdown {...props} value={labelsOf(options, selected)} selectedOptions={selected}
      onOptionSelect={(_, data) => onSelect(data.selectedOptions)}>
      {options.map(option => <Option key={option.value} value={option.value}>{option.label}</Option>)}
    </Dropdown>
  );
}

function Order() {
  const styles = useStyles();
  const [order, setOrder] = useState({ name: '', quantity: 1, shelf: [], colours: [], due: null, gift: false, notes: '' });
  const set = key => value => setOrder(before => ({ ...before, [key]: value }));
  // A step gives a value; typing gives only the text.
  function changeQuantity(_, data) {
    const quantity = data.value ?? parseFloat(data.displayValue);
    if (!Number.isNaN(quantity)) set('quantity')(quantity);
  }
  function submit(event) {
    event.preventDefault();
    save({ ...order, shelf: order.shelf[0], due: order.due && format(order.due, 'yyyy-MM-dd') });
  }
  return (
    <form className={styles.form} onSubmit={submit}>
      <Field label="Name"><Input value={order.name} onChange={(_, data) => set('name')(data.value)} /></Field>
      <Field label="Quantity"><SpinButton min={1} value={order.quantity} onChange={changeQuantity} /></Field>
      <Field label="Shelf">
        <Choice placeholder="Select a shelf" options={shelfOptions} selected={order.shelf} onSelect={set('shelf')} />
      </Field>
      <Field label="Colours">
        <Choice multiselect placeholder="Select colours" options={colours} selected={order.colours} onSelect={set('colours')} />
      </Field>
      <Field label="Due"><DatePicker placeholder="Select a date..." value={order.due} onSelectDate={set('due')} /></Field>
      <Switch label="Gift wrap" checked={order.gift} onChange={(_, data) => set('gift')(data.checked)} />
      <Field label="Notes"><Textarea value={order.notes} onChange={(_, data) => set('notes')(data.value)} /></Field>
      <Button type="submit" appearance="primary">Save</Button>
    </form>
  );
}

createRoot(document.getElementById('app')).render(<FluentProvider theme={webLightTheme}><Order /></FluentProvider>);
