// What each budget would have caught, beside simpler ways to choose tests.

const strategies = [
  ['paretest', 'accent', 'Paretest'],
  ['recently_failed', 'warn', 'Recently failed'],
  ['cheapest', 'good', 'Cheapest first'],
  ['random', 'quiet', 'Random'],
];

function backtestSection() {
  const {backtest} = data;
  const advice = html('p', {class: 'advice'}, backtest.advice);
  const kinds = [
    ['Faults', backtest.faults],
    ['Failing runs', backtest.failing_runs],
  ].filter(([, curves]) => curves.count > 0);
  if (kinds.length === 0) {
    return card(
      'backtest',
      'Backtest',
      null,
      null,
      empty('No run of the whole suite has met a fault yet.'),
      advice,
    );
  }
  let curves = kinds[0][1];
  let plot;
  const budgets = curves.paretest.map((point) => point.budget);
  const placeOf = (budget) => budgets.findIndex((step) => step >= budget * (1 - 1e-9));
  const key = html('div');
  const subtitle = html('span');
  const interval = html('span');
  const input = slider('Backtest budget', budgets.length - 1, move);
  const mostlyCaught = curves.paretest.find((point) => point.caught >= 0.9).budget;
  input.value = placeOf(backtest.recommended_budget ?? mostlyCaught);

  function move() {
    const at = (name) => curves[name][input.value];
    const {budget, low, high} = at('paretest');
    plot.cursor(budget, strategies.map(([name, tone]) => [tone, at(name).caught]).reverse());
    refill(
      key,
      legend(strategies.map(([name, tone, label]) => [tone, label, percent(at(name).caught)])),
    );
    subtitle.textContent = `Share of ${number(curves.count)} caught with a budget of ${budgetText(budget)}.`;
    interval.textContent = `Shaded: Paretest’s 95% interval, here ${Math.floor(100 * low)}–${Math.ceil(100 * high)}%.`;
    input.setAttribute('aria-valuetext', budgetText(budget));
  }

  const drawing = chart((width) => {
    plot = new BudgetPlot(width, 220, budgets[0], 'Share caught by budget');
    const line = (name, field) => curves[name].map((point) => [point.budget, point[field]]);
    plot.area('accent', [...line('paretest', 'high'), ...line('paretest', 'low').reverse()]);
    for (const [name, tone] of [...strategies].reverse()) plot.curve(tone, line(name, 'caught'));
    const recommended = backtest.recommended_budget;
    if (recommended !== null)
      plot.mark('accent', recommended, `recommended ${budgetText(recommended)}`);
    plot.node.addEventListener('pointermove', (event) => {
      input.value = placeOf(plot.budgetAt(event));
      move();
    });
    move();
    return plot.node;
  });
  const picker = choices(
    'What to count',
    kinds.map(([name]) => name),
    (index) => {
      curves = kinds[index][1];
      drawing.redraw();
    },
  );
  return card(
    'backtest',
    'Backtest',
    [subtitle, html('br'), interval],
    picker,
    key,
    drawing.node,
    html('div', {class: 'slider'}, input),
    advice,
  );
}
