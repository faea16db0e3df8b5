export const shelves = Array.from({ length: 40 }, (_, i) => ({ value: 1000 + i, label: `Shelf ${i}` }));
export const colours = ['Red', 'Green', 'Blue'].map(label => ({ value: label.toLowerCase(), label }));

export const labelsOf = (options, values) => options.filter(option => values.includes(option.value)).map(option => option.label).join(', ');

// Publishes the framework's state for the test. Some libraries keep a number, or an option's value, as a string.
export function save({ name, quantity, shelf, colours, due, gift, notes }) {
  window.saved = {
    name, quantity: Number(quantity), shelf: shelf ? Number(shelf) : null, colours: [...colours].sort(), due: due || null, gift, notes,
  };
}
