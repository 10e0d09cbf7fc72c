// The answer first: what budgets have saved, what they kept, and what is broken now.

const budgetedRuns = data.runs.filter((run) => run.budget && !run.interrupted);

function savingTiles() {
  const {points, elbow, whole} = data.tradeoff;
  const time = {label: 'Time saved', value: '–', detail: 'No run has had a budget yet'};
  const coverage = {label: 'Coverage kept', value: '–', detail: 'No coverage has been weighed'};
  if (budgetedRuns.length > 0) {
    const full = sum(budgetedRuns, (run) => run.full_us);
    const saved = full - sum(budgetedRuns, (run) => run.time_us);
    const runs = counted(budgetedRuns.length, 'budgeted run');
    time.value = percent(saved / Math.max(1, full));
    time.detail =
      saved > 0 ? `${duration(saved)} over ${runs}` : `${runs} took longer than the tests would`;
    const weighed = budgetedRuns.filter((run) => run.coverage !== null);
    if (weighed.length > 0) {
      coverage.value = percent(sum(weighed, (run) => run.coverage) / weighed.length);
      coverage.detail = 'of the full suite’s, on average';
    }
  } else if (points.length > 0) {
    time.label = 'Time to save';
    time.value = percent(1 - points[elbow].time_us / whole.time_us);
    time.detail = 'at the elbow; no budget used yet';
    if (whole.coverage > 0) {
      coverage.value = percent(points[elbow].coverage / whole.coverage);
      coverage.detail = 'of the full suite’s, at the elbow';
    }
  }
  return [time, coverage].map((entry) => ({...entry, tone: 'accent', href: '#budget'}));
}

function faultTiles() {
  const open = data.faults.filter((fault) => fault.state === 'open').length;
  const fixes = data.faults
    .filter((fault) => fault.state === 'fixed')
    .map((fault) => timeBetween(fault.first, fault.fixed))
    .sort((one, other) => one - other);
  const median = (fixes[(fixes.length - 1) >> 1] + fixes[fixes.length >> 1]) / 2;
  const flakes = sum(data.flaky, (flaky) => flaky.flaked.length);
  return [
    {
      label: 'Open faults',
      value: number(open),
      tone: open > 0 ? 'bad' : 'good',
      href: '#faults',
      detail:
        fixes.length > 0
          ? `${number(fixes.length)} fixed, in a median of ${duration(median)}`
          : 'None fixed yet',
    },
    {
      label: 'Flaky tests',
      value: number(data.flaky.length),
      href: '#flaky',
      tone: flakes > 0 ? 'warn' : 'good',
      detail: flakes > 0 ? `${counted(flakes, 'failure')}, not counted as faults` : 'None seen',
    },
  ];
}

function headline() {
  const {commit, branch} = data.runs[lastRun];
  const facts = [
    counted(data.tradeoff.tests || testRows.length, 'test'),
    counted(data.runs.length, 'run'),
    data.configuration,
    `last run ${dateOf(lastRun)}`,
    [branch, commit.slice(0, 8)].filter(Boolean).join(' at '),
  ];
  return [
    html(
      'div',
      {class: 'title', id: 'top'},
      html('h1', {}, data.project),
      muted(facts.filter(Boolean).join(' · ')),
    ),
    html('div', {class: 'tiles'}, [...savingTiles(), ...faultTiles()].map(tile)),
  ];
}
