<script>
import 'vuetify/styles';
import { createVuetify } from 'vuetify';
import * as components from 'vuetify/components';
import * as directives from 'vuetify/directives';
import { aliases, mdi } from 'vuetify/iconsets/mdi-svg';

export const library = createVuetify({ components, directives, icons: { defaultSet: 'mdi', aliases, sets: { mdi } } });
</script>

<script setup>
import { format } from 'date-fns';
import { reactive } from 'vue';
import { colours, save, shelves } from '../shared/order.js';

const order = reactive({ name: '', quantity: 1, shelf: null, colours: [], due: null, gift: false, notes: '' });
const submit = () => save({ ...order, due: order.due && format(order.due, 'yyyy-MM-dd') });
</script>

<template>
  <v-app>
    <v-main>
      <v-form @submit.prevent="submit">
        <v-text-field v-model="order.name" label="Name" />
        <v-number-input v-model="order.quantity" label="Quantity" :min="1" />
        <v-select v-model="order.shelf" label="Shelf" :items="shelves" item-title="label" />
        <v-select v-model="order.colours" label="Colours" :items="colours" item-title="label" multiple chips />
        <v-date-input v-model="order.due" label="Due" />
        <v-switch v-model="order.gift" label="Gift wrap" color="primary" />
        <v-textarea v-model="order.notes" label="Notes" rows="3" />
        <v-btn type="submit" color="primary">Save</v-btn>
      </v-form>
    </v-main>
  </v-app>
</template>
