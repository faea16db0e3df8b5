<script>
  import { CalendarDate } from '@internationalized/date';
  import { mdiCalendar, mdiCheck, mdiChevronDown, mdiChevronLeft, mdiChevronRight, mdiChevronUp } from '@mdi/js';
  import { Editor } from '@tiptap/core';
  import StarterKit from '@tiptap/starter-kit';
  import { Button, DatePicker, Label, Select, Switch } from 'bits-ui';
  import { colours, labelsOf, save, shelves } from '../shared/order.js';
  import '../shared/shadcn.tailwind.css';

  const shelfItems = shelves.map(shelf => ({ ...shelf, value: String(shelf.value) }));
  const order = $state({ name: '', quantity: 1, shelf: '', colours: [], due: new CalendarDate(2026, 1, 5), gift: false, notes: '' });

  function tiptap(element) {
    const editor = new Editor({
      element,
      extensions: [StarterKit],
      editorProps: { attributes: { class: 'editor', 'aria-labelledby': 'notes-label' } },
      onUpdate: () => { order.notes = editor.getText(); },
    });
    return () => editor.destroy();
  }

  function submit(event) {
    event.preventDefault();
    save({ ...order, due: order.due?.toString() });
  }
</script>

{#snippet icon(path)}<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d={path} /></svg>{/snippet}

{#snippet list(id, items, text)}
  <Select.Trigger {id} class="trigger">{text}{@render icon(mdiChevronDown)}</Select.Trigger>
  <Select.Portal>
    <Select.Content class="popup select" sideOffset={4}>
      <Select.ScrollUpButton class="scroll">{@render icon(mdiChevronUp)}</Select.ScrollUpButton>
      <Select.Viewport class="viewport">
        {#each items as { value, label } (value)}
          <Select.Item {value} {label} class="item">
            {#snippet children({ selected })}{label}{#if selected}{@render icon(mdiCheck)}{/if}{/snippet}
          </Select.Item>
        {/each}
      </Select.Viewport>
      <Select.ScrollDownButton class="scroll">{@render icon(mdiChevronDown)}</Select.ScrollDownButton>
    </Select.Content>
  </Select.Portal>
{/snippet}

{#snippet calendar({ months, weekdays })}
  <DatePicker.Header class="calendar-header">
    <DatePicker.PrevButton class="day">{@render icon(mdiChevronLeft)}</DatePicker.PrevButton>
    <DatePicker.Heading />
    <DatePicker.NextButton class="day">{@render icon(mdiChevronRight)}</DatePicker.NextButton>
  </DatePicker.Header>
  {#each months as month (month.value)}
    <DatePicker.Grid>
      <DatePicker.GridHead>
        <DatePicker.GridRow>{#each weekdays as day}<DatePicker.HeadCell>{day}</DatePicker.HeadCell>{/each}</DatePicker.GridRow>
      </DatePicker.GridHead>
      <DatePicker.GridBody>
        {#each month.weeks as week (week)}
          <DatePicker.GridRow>
            {#each week as date (date)}<DatePicker.Cell {date} month={month.value}><DatePicker.Day class="day" /></DatePicker.Cell>{/each}
          </DatePicker.GridRow>
        {/each}
      </DatePicker.GridBody>
    </DatePicker.Grid>
  {/each}
{/snippet}

<form onsubmit={submit}>
  <div class="field">
    <Label.Root class="label" for="name">Name</Label.Root>
    <input id="name" class="input" bind:value={order.name} />
  </div>
  <div class="field">
    <Label.Root class="label" for="quantity">Quantity</Label.Root>
    <input id="quantity" class="input" type="number" bind:value={order.quantity} />
  </div>
  <div class="field">
    <Label.Root class="label" for="shelf">Shelf</Label.Root>
    <Select.Root type="single" items={shelfItems} bind:value={order.shelf}>
      {@render list('shelf', shelfItems, labelsOf(shelfItems, [order.shelf]) || 'Select a shelf')}
    </Select.Root>
  </div>
  <div class="field">
    <Label.Root class="label" for="colours">Colours</Label.Root>
    <Select.Root type="multiple" items={colours} bind:value={order.colours}>
      {@render list('colours', colours, labelsOf(colours, order.colours) || 'Select colours')}
    </Select.Root>
  </div>
  <div class="field">
    <DatePicker.Root bind:value={order.due}>
      <DatePicker.Label class="label">Due</DatePicker.Label>
      <DatePicker.Input class="input">
        {#snippet children({ segments })}
          {#each segments as { part, value }}<DatePicker.Segment {part} class="segment">{value}</DatePicker.Segment>{/each}
          <DatePicker.Trigger style="margin-left: auto">{@render icon(mdiCalendar)}</DatePicker.Trigger>
        {/snippet}
      </DatePicker.Input>
      <DatePicker.Content class="popup" sideOffset={6}><DatePicker.Calendar class="calendar" children={calendar} /></DatePicker.Content>
    </DatePicker.Root>
  </div>
  <div class="row">
    <Switch.Root id="gift" class="switch" bind:checked={order.gift}><Switch.Thumb class="thumb" /></Switch.Root>
    <Label.Root class="label" for="gift">Gift wrap</Label.Root>
  </div>
  <div class="field">
    <Label.Root class="label" id="notes-label">Notes</Label.Root>
    <div {@attach tiptap}></div>
  </div>
  <Button.Root type="submit" class="button">Save</Button.Root>
</form>
