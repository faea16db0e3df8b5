<script>
export { default as library } from 'element-plus';
</script>

<script setup>
import { onMounted, reactive, useTemplateRef } from 'vue';
import { colours, save, shelves } from '../shared/order.js';
import { mountQuill } from '../shared/quill.js';
import 'element-plus/dist/index.css';

const order = reactive({ name: '', quantity: 1, shelf: null, colours: [], due: '2026-01-05', gift: false, notes: '' });
const editor = useTemplateRef('notes');
onMounted(() => mountQuill(editor.value, text => { order.notes = text; }));
</script>

<template>
  <el-form :model="order" label-width="auto" style="font-family: sans-serif" @submit.prevent="save(order)">
    <el-form-item label="Name"><el-input v-model="order.name" /></el-form-item>
    <el-form-item label="Quantity"><el-input-number v-model="order.quantity" :min="1" /></el-form-item>
    <el-form-item label="Shelf">
      <el-select v-model="order.shelf" placeholder="Select a shelf">
        <el-option v-for="shelf in shelves" :key="shelf.value" :label="shelf.label" :value="shelf.value" />
      </el-select>
    </el-form-item>
    <el-form-item label="Colours">
      <el-select v-model="order.colours" multiple placeholder="Select colours">
        <el-option v-for="colour in colours" :key="colour.value" :label="colour.label" :value="colour.value" />
      </el-select>
    </el-form-item>
    <el-form-item label="Due">
      <el-date-picker v-model="order.due" type="date" value-format="YYYY-MM-DD" placeholder="Pick a date" />
    </el-form-item>
    <el-form-item label="Gift wrap"><el-switch v-model="order.gift" /></el-form-item>
    <el-form-item label="Notes"><div style="width: 100%"><div ref="notes" style="height: 80px" /></div></el-form-item>
    <el-form-item><el-button type="primary" native-type="submit">Save</el-button></el-form-item>
  </el-form>
</template>
