import { NumberField } from '@base-ui/react/number-field';
import { mdiChevronDown, mdiChevronUp } from '@mdi/js';
import {
  Autocomplete, Box, Button, CssBaseline, FormControl, FormControlLabel, FormLabel, IconButton, InputAdornment, InputLabel, MenuItem,
  OutlinedInput, Stack, SvgIcon, Switch, TextField,
} from '@mui/material';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { DatePicker } from '@mui/x-date-pickers/DatePicker';
import { LocalizationProvider } from '@mui/x-date-pickers/LocalizationProvider';
import dayjs from 'dayjs';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { LexicalEditor } from '../shared/lexical.jsx';
import { colours, save, shelves } from '../shared/order.js';

const Arrow = ({ path }) => <SvgIcon fontSize="small"><path d={path} /></SvgIcon>;

// MUI's docs compose their number field from Base UI's.
const Quantity = ({ value, onChange }) => (
  <NumberField.Root id="quantity" min={1} value={value} onValueChange={onChange}
    render={props => <FormControl ref={props.ref}>{props.children}</FormControl>}>
    <InputLabel htmlFor="quantity">Quantity</InputLabel>
    <NumberField.Input render={({ ref, ...props }, state) => (
      <OutlinedInput label="Quantity" inputRef={ref} value={state.inputValue} slotProps={{ input: props }} sx={{ pr: 0 }}
        onBlur={props.onBlur} onChange={props.onChange} onKeyUp={props.onKeyUp} onKeyDown={props.onKeyDown} onFocus={props.onFocus}
        endAdornment={
          <InputAdornment position="end" sx={{ flexDirection: 'column', maxHeight: 'unset', '& button': { py: 0 } }}>
            <NumberField.Increment render={<IconButton aria-label="Increase" />}><Arrow path={mdiChevronUp} /></NumberField.Increment>
            <NumberField.Decrement render={<IconButton aria-label="Decrease" />}><Arrow path={mdiChevronDown} /></NumberField.Decrement>
          </InputAdornment>
        } />
    )} />
  </NumberField.Root>
);

function Order() {
  const [order, setOrder] = useState({ name: '', quantity: 1, shelf: '', colours: [], due: dayjs('2026-01-05'), gift: false, notes: '' });
  const set = key => value => setOrder(before => ({ ...before, [key]: value }));
  function submit(event) {
    event.preventDefault();
    save({ ...order, colours: order.colours.map(colour => colour.value), due: order.due?.format('YYYY-MM-DD') });
  }
  return (
    <Stack component="form" spacing={2} onSubmit={submit}>
      <TextField label="Name" value={order.name} onChange={event => set('name')(event.target.value)} />
      <Quantity value={order.quantity} onChange={set('quantity')} />
      <TextField select label="Shelf" value={order.shelf} onChange={event => set('shelf')(event.target.value)}>
        {shelves.map(shelf => <MenuItem key={shelf.value} value={shelf.value}>{shelf.label}</MenuItem>)}
      </TextField>
      <Autocomplete multiple options={colours} value={order.colours} onChange={(_, value) => set('colours')(value)}
        renderInput={params => <TextField {...params} label="Colours" />} />
      <DatePicker label="Due" value={order.due} onChange={set('due')} />
      <FormControlLabel label="Gift wrap" control={<Switch checked={order.gift} onChange={event => set('gift')(event.target.checked)} />} />
      <FormControl>
        <FormLabel id="notes-label">Notes</FormLabel>
        <Box component={LexicalEditor} aria-labelledby="notes-label" onChange={set('notes')}
          sx={{ minHeight: 80, px: 2, border: 1, borderColor: 'grey.400', borderRadius: 1 }} />
      </FormControl>
      <Button type="submit" variant="contained">Save</Button>
    </Stack>
  );
}

createRoot(document.getElementById('app')).render(
  <LocalizationProvider dateAdapter={AdapterDayjs}><CssBaseline /><Order /></LocalizationProvider>,
);
