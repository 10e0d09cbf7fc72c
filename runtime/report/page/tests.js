// The table of tests, with their costs and what each alone contributes.

data.tests.forEach((test, id) => Object.assign(test, {id, faults: []}));
for (const fault of data.faults) {
  if (fault.state !== 'dismissed')
    fault.tests.forEach((test) => data.tests[test].faults.push(fault));
}
for (const flaky of data.flaky) data.tests[flaky.test].flaky = true;

/** The slowest first. */
const testRows = data.tests
  .filter((test) => test.outcome || test.faults.length > 0)
  .sort((one, other) => (other.time_us ?? 0) - (one.time_us ?? 0));

const isRedundant = (test) => test.own_lines === 0 && test.own_faults === 0;
const isGone = (test) => data.tradeoff.tests > 0 && !test.current;
const isFailing = (test) => ['failed', 'crashed', 'timed_out'].includes(test.outcome);

/** Scaled from zero, so that a steady cost looks steady. */
function sparkline(test) {
  if (!(test.trend?.length > 1)) return muted('–');
  const [width, height] = [72, 16];
  const most = Math.max(150, ...test.trend);
  const points = test.trend.map((value, index) => [
    (width * index) / (test.trend.length - 1),
    height * (1 - value / most),
  ]);
  const label =
    `${test.instructions === undefined ? 'Time' : 'Instructions'} over its last ` +
    `${test.trend.length} passes, from ${test.trend[0]}% of the latest`;
  return svg(
    'svg',
    {class: `spark ${test.regression ? 'bad' : 'quiet'}`, width, height, role: 'img'},
    svg('title', {}, label),
    svg('path', {d: pathThrough(points)}),
  );
}

const nameCell = (test) => [
  code(test.name),
  test.outcome && test.outcome !== 'passed' && outcomeBadge(test.outcome),
  test.flaky && badge('warn', 'flaky'),
  test.regression &&
    badge(
      'bad',
      `cost ×${number(digits(test.regression.ratio, 2))}`,
      `More instructions since ${dateOf(test.regression.run)}`,
    ),
  isGone(test) && badge('quiet', 'not in this build'),
];

function testSection() {
  const figure = (title, field, format, extra = '', hint = undefined) => ({
    title,
    hint,
    class: `number ${extra}`,
    key: (test) => test[field] ?? -1,
    cell: (test) => (test[field] === undefined ? muted('–') : format(test[field])),
  });
  const filter = (name, keeps) => [[name, muted(number(testRows.filter(keeps).length))], keeps];
  const table = filteredTable({
    label: 'tests',
    rows: testRows,
    pageSize: 15,
    nothing: 'No test matches.',
    text: (test) => test.name,
    filters: [
      filter('All', () => true),
      ['In the budget', (test) => chosenTests.has(test.id)],
      filter('Failing', isFailing),
      filter('Cost rose', (test) => test.regression),
      filter('Nothing of their own', isRedundant),
    ],
    columns: [
      {title: 'Test', class: 'wide', cell: nameCell, key: (test) => test.name},
      figure('Time', 'time_us', duration, '', 'In its latest pass'),
      figure('Instructions', 'instructions', compact, 'minor', 'In its latest pass'),
      {
        title: 'Cost trend',
        class: 'optional',
        cell: sparkline,
        key: (test) => (test.trend ? 100 / Math.max(1, test.trend[0]) : 0),
      },
      figure('Lines', 'lines', number, 'optional'),
      figure('Own lines', 'own_lines', number, 'minor', 'Lines that no other test reaches'),
      {
        title: 'Faults',
        class: 'number',
        hint: 'Faults that it revealed; the link is to the latest',
        key: (test) => test.faults.length,
        cell: (test) =>
          test.faults.length > 0
            ? faultLink(test.faults[0], number(test.faults.length))
            : muted('0'),
      },
    ],
  });
  const subtitle =
    'A test with nothing of its own reaches no line and no past fault that others miss. ' +
    'It may still check what they do not.';
  return {
    node: card('tests', 'Tests', subtitle, null, table.node),
    refresh: table.refresh,
    showChosen: () => table.choose(1),
  };
}
