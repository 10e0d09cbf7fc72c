// The data, and the makers of elements and of text. Whatever comes from the history reaches the
// page as a text node or an attribute's value, and is never parsed as markup.

const data = JSON.parse(document.getElementById('data').textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

/** An HTML element. Children may be nodes, texts or lists of them; false and null are left out. */
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** Replaces all that `node` holds. */
function refill(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

/** A name, which wraps after a separator if it can. */
function code(text) {
  const pieces = text.split(/(?<=[.:/])(?=[a-z])/i);
  return html('code', {}, pieces[0], ...pieces.slice(1).map((piece) => [html('wbr'), piece]));
}

const badge = (tone, text, title) => html('span', {class: `badge ${tone}`, title}, text);
const empty = (text) => html('p', {class: 'empty'}, text);
const muted = (text) => html('span', {class: 'muted'}, text);

const card = (id, title, subtitle, aside, ...body) =>
  html(
    'section',
    {class: 'card', id},
    html('header', {}, html('div', {}, html('h2', {}, title), html('p', {}, subtitle)), aside),
    ...body,
  );

const tile = ({label, value, detail, tone = '', href}) =>
  html(
    href ? 'a' : 'div',
    {class: `tile ${tone}`, href},
    html('h3', {}, label),
    html('strong', {}, value),
    html('p', {}, detail),
  );

/** Entries are [tone, label, value?]. */
const legend = (entries) =>
  html(
    'ul',
    {class: 'legend'},
    entries.map(([tone, label, value]) =>
      html('li', {class: tone}, label, value && html('b', {}, value)),
    ),
  );

/** A row of buttons of which one is pressed. `choose` is called with its place. */
function choices(label, names, choose) {
  const buttons = names.map((name, index) =>
    html(
      'button',
      {
        type: 'button',
        'aria-pressed': index === 0,
        onclick: () => {
          buttons.forEach((button, other) => button.setAttribute('aria-pressed', other === index));
          choose(index);
        },
      },
      name,
    ),
  );
  return html('div', {class: 'choices', role: 'group', 'aria-label': label}, buttons);
}

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

const number = new Intl.NumberFormat('en-US').format;
const compact = new Intl.NumberFormat('en-US', {notation: 'compact', maximumSignificantDigits: 3})
  .format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
const digits = (value, count) => Number(value.toPrecision(count));
const budgetText = (share) => `${digits(100 * share, 2)}%`;

/** Reads 100% only for all, and 0% only for none. */
function percent(share) {
  if (share >= 1 || share <= 0) return share > 0 ? '100%' : '0%';
  return `${clamp(100 * share, 0.1, 99.9).toFixed(1)}%`;
}

function duration(us) {
  if (us < 1e3) return `${Math.round(us)} µs`;
  if (us < 999.5e3) return `${digits(us / 1e3, 3)} ms`;
  if (us < 60e6) return `${digits(us / 1e6, 3)} s`;
  const seconds = Math.round(us / 1e6);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours === 0) return `${minutes}m ${seconds % 60}s`;
  return hours < 48 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

const dateFormat = (options) => {
  const format = new Intl.DateTimeFormat('en-GB', options);
  return (run) => format.format(data.runs[run].started_us / 1e3);
};
const clockOptions = {hour: '2-digit', minute: '2-digit'};
const clockOf = dateFormat(clockOptions);
const dayOf = dateFormat({day: 'numeric', month: 'short'});
const timeOf = dateFormat({day: 'numeric', month: 'short', ...clockOptions});
const dateOf = dateFormat({day: 'numeric', month: 'short', year: 'numeric', ...clockOptions});
const lastRun = data.runs.length - 1;
const timeBetween = (from, to) => data.runs[to].started_us - data.runs[from].started_us;

const outcomeBadge = (outcome) =>
  badge(
    {passed: 'good', skipped: 'quiet', not_run: 'warn', interrupted: 'warn'}[outcome] ?? 'bad',
    outcome.replace('_', ' '),
  );
