import '@shoelace-style/shoelace/dist/components/button/button.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import '@shoelace-style/shoelace/dist/components/switch/switch.js';
import '@shoelace-style/shoelace/dist/components/textarea/textarea.js';
import '@shoelace-style/shoelace/dist/themes/light.css';
import { colours, save, shelves } from '../shared/order.js';

const options = items => items.map(({ value, label }) => `<sl-option value="${value}">${label}</sl-option>`).join('');

// Shoelace has no date picker but the browser's.
document.getElementById('app').innerHTML = `
  <form style="display: grid; gap: var(--sl-spacing-medium); font-family: var(--sl-font-sans)">
    <sl-input name="name" label="Name"></sl-input>
    <sl-input name="quantity" label="Quantity" type="number" value="1"></sl-input>
    <sl-select name="shelf" label="Shelf" placeholder="Select a shelf">${options(shelves)}</sl-select>
    <sl-select name="colours" label="Colours" multiple clearable>${options(colours)}</sl-select>
    <sl-input name="due" label="Due" type="date"></sl-input>
    <sl-switch name="gift">Gift wrap</sl-switch>
    <sl-textarea name="notes" label="Notes"></sl-textarea>
    <sl-button type="submit" variant="primary">Save</sl-button>
  </form>`;

const order = { name: '', quantity: 1, shelf: null, colours: [], due: null, gift: false, notes: '' };
const form = document.querySelector('form');
form.addEventListener('sl-input', ({ target }) => { order[target.name] = target.checked ?? target.value; });
form.addEventListener('submit', event => {
  event.preventDefault();
  save(order);
});
