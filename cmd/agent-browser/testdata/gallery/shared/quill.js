import Quill from 'quill';
import 'quill/dist/quill.snow.css';

export function mountQuill(element, onChange) {
  const quill = new Quill(element, { theme: 'snow' });
  // Quill's text always ends with a newline.
  quill.on('text-change', () => onChange(quill.getText().slice(0, -1)));
}
