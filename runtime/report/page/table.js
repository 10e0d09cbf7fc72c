/**
 * A sortable table that shows a page of rows at a time, so that its size costs nothing.
 * A column is {title, cell(row), key?(row), class?, hint?}; those with a key can be sorted by.
 * Returns {node, show(rows)}.
 */
function pagedTable({label, columns, pageSize, nothing}) {
  let given = [];
  let rows = [];
  let page = 0;
  let order = null;

  const body = html('tbody');
  const count = html('span', {'aria-live': 'polite'});
  const none = empty(nothing);
  const lastPage = () => Math.max(0, Math.ceil(rows.length / pageSize) - 1);
  const turner = (text, step) =>
    html(
      'button',
      {
        type: 'button',
        onclick: () => {
          page = clamp(page + step, 0, lastPage());
          draw();
        },
      },
      text,
    );
  const [previous, next] = [turner('Previous', -1), turner('Next', 1)];
  const pager = html('div', {class: 'pager'}, count, previous, next);

  const heads = columns.map((column) =>
    html(
      'th',
      {class: column.class, scope: 'col', title: column.hint},
      column.key
        ? html('button', {type: 'button', onclick: () => sortBy(column)}, column.title)
        : column.title,
    ),
  );
  const table = html(
    'table',
    {'aria-label': label},
    html('thead', {}, html('tr', {}, heads)),
    body,
  );

  function draw() {
    const shown = rows.slice(page * pageSize, (page + 1) * pageSize);
    refill(
      body,
      shown.map((row) =>
        html(
          'tr',
          {},
          columns.map((column) => html('td', {class: column.class}, column.cell(row))),
        ),
      ),
    );
    const first = page * pageSize;
    count.textContent = `${number(first + 1)}–${number(first + shown.length)} of ${number(rows.length)}`;
    previous.setAttribute('aria-disabled', page === 0);
    next.setAttribute('aria-disabled', page === lastPage());
    pager.hidden = lastPage() === 0;
    table.hidden = rows.length === 0;
    none.hidden = rows.length > 0;
  }

  function show(newRows) {
    rows = given = newRows;
    if (order) {
      rows = given
        .map((row) => [order.column.key(row), row])
        .sort(([one], [other]) => order.sign * ((one > other) - (one < other)))
        .map(([, row]) => row);
    }
    page = 0;
    draw();
  }

  /** Numbers start with the largest, and texts with the first. */
  function sortBy(column) {
    const firstSign = typeof column.key(given[0]) === 'string' ? 1 : -1;
    order = {column, sign: order?.column === column ? -order.sign : firstSign};
    heads.forEach((head) => head.removeAttribute('aria-sort'));
    heads[columns.indexOf(column)].setAttribute(
      'aria-sort',
      order.sign > 0 ? 'ascending' : 'descending',
    );
    show(given);
  }

  return {node: html('div', {}, table, none, pager), show};
}

/**
 * A table under a row of filters and a search box. A filter is [name, keeps(row)], and `text(row)`
 * is what the search looks in. Returns {node, choose(filter's place), refresh()}.
 */
function filteredTable({rows, filters, text, ...options}) {
  const table = pagedTable(options);
  const texts = rows.map((row) => text(row).toLowerCase());
  let keeps = filters[0][1];
  const search = html('input', {
    type: 'search',
    oninput: refresh,
    placeholder: `Search ${options.label}`,
    'aria-label': `Search ${options.label}`,
  });
  const buttons = choices(
    `Which ${options.label}`,
    filters.map(([name]) => name),
    (index) => {
      keeps = filters[index][1];
      refresh();
    },
  );

  function refresh() {
    const words = search.value.toLowerCase().split(/\s+/);
    table.show(
      rows.filter((row, index) => keeps(row) && words.every((word) => texts[index].includes(word))),
    );
  }

  function choose(index) {
    search.value = '';
    buttons.children[index].click();
    buttons.children[index].focus({preventScroll: true});
  }

  refresh();
  const controls = html('div', {class: 'controls'}, buttons, search);
  return {node: html('div', {}, controls, table.node), choose, refresh};
}
