import { Button, DatePicker, Form, Input, InputNumber, Select, Switch } from 'antd';
import { useEffect, useEffectEvent, useRef } from 'react';
import { createRoot } from 'react-dom/client';
import { colours, save, shelves } from '../shared/order.js';
import { mountQuill } from '../shared/quill.js';
import 'antd/dist/reset.css';

// A custom control, to which Form.Item gives an id and onChange.
function Editor({ id, onChange }) {
  const container = useRef(null);
  const changed = useEffectEvent(onChange);
  useEffect(() => mountQuill(container.current, text => changed(text)), []);
  return <div id={id}><div ref={container} /></div>;
}

createRoot(document.getElementById('app')).render(
  <Form name="order" layout="vertical" initialValues={{ name: '', quantity: 1, colours: [], gift: false, notes: '' }}
    onFinish={order => save({ ...order, due: order.due?.format('YYYY-MM-DD') })}>
    <Form.Item label="Name" name="name"><Input /></Form.Item>
    <Form.Item label="Quantity" name="quantity"><InputNumber min={1} /></Form.Item>
    <Form.Item label="Shelf" name="shelf"><Select options={shelves} placeholder="Select a shelf" /></Form.Item>
    <Form.Item label="Colours" name="colours"><Select mode="multiple" options={colours} placeholder="Select colours" /></Form.Item>
    <Form.Item label="Due" name="due"><DatePicker /></Form.Item>
    <Form.Item label="Gift wrap" name="gift" valuePropName="checked"><Switch /></Form.Item>
    <Form.Item label="Notes" name="notes"><Editor /></Form.Item>
    <Button type="primary" htmlType="submit">Save</Button>
  </Form>,
);
