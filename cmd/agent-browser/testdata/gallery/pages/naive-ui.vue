<script>
export { default as library } from 'naive-ui';
</script>

<script setup>
import { reactive } from 'vue';
import { colours, save, shelves } from '../shared/order.js';

const order = reactive({ name: '', quantity: 1, shelf: null, colours: [], due: null, gift: false, notes: '' });
</script>

<template>
  <n-form :model="order" @submit.prevent="save(order)">
    <n-form-item label="Name" path="name"><n-input v-model:value="order.name" /></n-form-item>
    <n-form-item label="Quantity" path="quantity"><n-input-number v-model:value="order.quantity" :min="1" /></n-form-item>
    <n-form-item label="Shelf" path="shelf">
      <n-select v-model:value="order.shelf" :options="shelves" placeholder="Select a shelf" />
    </n-form-item>
    <n-form-item label="Colours" path="colours">
      <n-select v-model:value="order.colours" :options="colours" multiple placeholder="Select colours" />
    </n-form-item>
    <n-form-item label="Due" path="due">
      <n-date-picker v-model:formatted-value="order.due" type="date" value-format="yyyy-MM-dd" />
    </n-form-item>
    <n-form-item label="Gift wrap" path="gift"><n-switch v-model:value="order.gift" /></n-form-item>
    <n-form-item label="Notes" path="notes">
      <n-input v-model:value="order.notes" type="textarea" :autosize="{ minRows: 3, maxRows: 5 }" />
    </n-form-item>
    <n-button type="primary" attr-type="submit">Save</n-button>
  </n-form>
</template>
