import { initialize } from '@ionic/core/components';
import { defineCustomElement as app } from '@ionic/core/components/ion-app.js';
import { defineCustomElement as button } from '@ionic/core/components/ion-button.js';
import { defineCustomElement as content } from '@ionic/core/components/ion-content.js';
import { defineCustomElement as datetime } from '@ionic/core/components/ion-datetime.js';
import { defineCustomElement as datetimeButton } from '@ionic/core/components/ion-datetime-button.js';
import { defineCustomElement as input } from '@ionic/core/components/ion-input.js';
import { defineCustomElement as item } from '@ionic/core/components/ion-item.js';
import { defineCustomElement as label } from '@ionic/core/components/ion-label.js';
import { defineCustomElement as list } from '@ionic/core/components/ion-list.js';
import { defineCustomElement as modal } from '@ionic/core/components/ion-modal.js';
import { defineCustomElement as select } from '@ionic/core/components/ion-select.js';
import { defineCustomElement as selectOption } from '@ionic/core/components/ion-select-option.js';
import { defineCustomElement as textarea } from '@ionic/core/components/ion-textarea.js';
import { defineCustomElement as toggle } from '@ionic/core/components/ion-toggle.js';
import { colours, save, shelves } from '../shared/order.js';
import '@ionic/core/css/ionic.bundle.css';

const options = items => items.map(({ value, label }) => `<ion-select-option value="${value}">${label}</ion-select-option>`).join('');

document.body.innerHTML = `
  <ion-app>
    <ion-content class="ion-padding">
      <form>
        <ion-list>
          <ion-item><ion-input name="name" label="Name" label-placement="floating"></ion-input></ion-item>
          <ion-item><ion-input name="quantity" label="Quantity" label-placement="floating" type="number" value="1"></ion-input></ion-item>
          <ion-item><ion-select name="shelf" label="Shelf" placeholder="Select a shelf">${options(shelves)}</ion-select></ion-item>
          <ion-item>
            <ion-select name="colours" label="Colours" placeholder="Select colours" multiple="true">${options(colours)}</ion-select>
          </ion-item>
          <ion-item><ion-label>Due</ion-label><ion-datetime-button slot="end" datetime="due"></ion-datetime-button></ion-item>
          <ion-item><ion-toggle name="gift">Gift wrap</ion-toggle></ion-item>
          <ion-item><ion-textarea name="notes" label="Notes" label-placement="floating"></ion-textarea></ion-item>
        </ion-list>
        <ion-modal>
          <ion-datetime id="due" name="due" presentation="date" value="2026-01-05" max="2035-12-31" show-default-buttons></ion-datetime>
        </ion-modal>
        <ion-button type="submit" expand="block">Save</ion-button>
      </form>
    </ion-content>
  </ion-app>`;

initialize();
[app, button, content, datetime, datetimeButton, input, item, label, list, modal, select, selectOption, textarea, toggle]
  .forEach(define => define());

// The state follows Ionic's events, as it does in Ionic's bindings for Angular, React and Vue.
const order = { name: '', quantity: 1, shelf: null, colours: [], due: '2026-01-05', gift: false, notes: '' };
for (const key of Object.keys(order)) {
  const field = document.querySelector(`form [name=${key}]`);
  const event = field.matches('ion-input, ion-textarea') ? 'ionInput' : 'ionChange';
  field.addEventListener(event, ({ detail }) => { order[key] = detail.checked ?? detail.value; });
}
document.querySelector('form').addEventListener('submit', event => {
  event.preventDefault();
  save({ ...order, due: order.due?.slice(0, 10) });
});
