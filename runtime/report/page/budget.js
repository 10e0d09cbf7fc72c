// The Pareto front, with a slider that shows what each budget buys.

/** The tests of the point that the slider is at. */
let chosenTests = new Set();

/** Each point lists the tests by which it differs from the one before. */
function testsAt(index) {
  const tests = new Set();
  for (const point of data.tradeoff.points.slice(0, index + 1)) {
    for (const test of point.toggled) {
      if (!tests.delete(test)) tests.add(test);
    }
  }
  return tests;
}

const meter = (tone, label, text, share) =>
  html(
    'div',
    {class: `meter ${tone}`},
    html('p', {}, muted(label), html('b', {}, text)),
    html('div', {}, html('i', {style: `width: ${100 * share}%`})),
  );

function budgetReadout(budget, point, showTests) {
  const {whole, tests} = data.tradeoff;
  const widest = [...chosenTests]
    .map((test) => data.tests[test])
    .sort((one, other) => (other.lines ?? 0) - (one.lines ?? 0));
  const coverage = point.coverage / whole.coverage;
  return [
    html('h3', {}, 'With a budget of'),
    html(
      'p',
      {class: 'lead'},
      budgetText(budget),
      ' ',
      muted(`${duration(budget * whole.time_us)} of ${duration(whole.time_us)}`),
    ),
    meter(
      'quiet',
      'Tests',
      `${number(chosenTests.size)} of ${number(tests)}`,
      chosenTests.size / tests,
    ),
    whole.coverage > 0 && meter('accent', 'Coverage', percent(coverage), coverage),
    whole.faults > 0 &&
      meter(
        'violet',
        'Past faults',
        `${number(point.faults)} of ${number(whole.faults)}`,
        point.faults / whole.faults,
      ),
    html(
      'ul',
      {},
      widest
        .slice(0, 5)
        .map(({name}) => html('li', {title: name}, code(name.replace(/^[^:]*:(?!:)/, '')))),
    ),
    html(
      'a',
      {class: 'link', href: '#tests', onclick: showTests},
      `List the ${counted(chosenTests.size, 'chosen test')}`,
    ),
  ];
}

/** `moved` is called after the slider moves, and `showTests` to list the tests that it chose. */
function budgetSection(moved, showTests) {
  const {points, elbow, whole, budget: current, budget_share: currentShare} = data.tradeoff;
  const title = 'What a budget buys';
  if (points.length === 0) {
    return card(
      'budget',
      title,
      null,
      null,
      empty(
        data.why_no_tradeoff ||
          'No coverage is recorded, and no current test has revealed a fault.',
      ),
    );
  }
  const steps = 200;
  const shareOf = (point) => point.time_us / whole.time_us;
  const leastOfInterest = Math.min(shareOf(points[elbow]) / 3, currentShare ?? 1);
  const least = clamp(10 ** Math.floor(Math.log10(leastOfInterest)), 1e-4, 0.01);
  const series = [
    ['accent', 'coverage', 'Coverage'],
    ['violet', 'faults', 'Past faults revealed'],
  ].filter(([, key]) => whole[key] > 0);
  const readout = html('div', {class: 'readout'});
  const input = slider('Budget', steps, () => move(least ** (1 - input.value / steps)));
  let plot;
  let budget = currentShare ?? shareOf(points[elbow]);

  function move(wanted) {
    budget = wanted;
    const index = points.findLastIndex((point) => shareOf(point) <= budget * (1 + 1e-9));
    const point = points[index] ?? {coverage: 0, faults: 0};
    chosenTests = testsAt(index);
    input.value = Math.round(steps * (1 - Math.log(budget) / Math.log(least)));
    input.setAttribute(
      'aria-valuetext',
      `${budgetText(budget)}: ${counted(chosenTests.size, 'test')}`,
    );
    plot.cursor(
      budget,
      series.map(([tone, key]) => [tone, point[key] / whole[key]]),
    );
    refill(readout, budgetReadout(budget, point, showTests));
    moved();
  }

  const drawing = chart((width) => {
    plot = new BudgetPlot(width, width < 500 ? 230 : 300, least, 'Coverage and faults by budget');
    for (const [tone, key] of [...series].reverse()) {
      const corners = staircase(
        least,
        points.map((point) => [shareOf(point), point[key] / whole[key]]),
      );
      if (key === series[0][1]) plot.area(tone, [...corners, [1, 0]]);
      plot.curve(tone, corners);
    }
    const elbowShare = shareOf(points[elbow]);
    const sides =
      currentShare === null
        ? ['middle']
        : elbowShare < currentShare
          ? ['end', 'start']
          : ['start', 'end'];
    plot.mark('good', elbowShare, `elbow ${budgetText(elbowShare)}`, sides[0]);
    if (currentShare !== null) plot.mark('warn', currentShare, `your budget ${current}`, sides[1]);
    const drag = (event) => event.buttons === 1 && move(plot.budgetAt(event));
    fill(plot.node, {onpointerdown: drag, onpointermove: drag}, []);
    move(budget);
    return plot.node;
  });

  return card(
    'budget',
    title,
    'The Pareto front, by share of the suite’s time. Failed, new and affected tests run first.',
    legend(series.map(([tone, , label]) => [tone, label])),
    html(
      'div',
      {class: 'explorer'},
      html('div', {}, drawing.node, html('div', {class: 'slider'}, input)),
      readout,
    ),
  );
}
