// The fault timeline, the list of faults, a page for each, and the flaky tests.

const stateTones = {open: 'bad', fixed: 'good', dismissed: 'quiet'};
const stateNames = {open: 'Open', fixed: 'Fixed', dismissed: 'Dismissed'};
const faultAddress = (fault) => `#fault-${fault.id}`;
const faultLink = (fault, text = `#${fault.id}`) => html('a', {href: faultAddress(fault)}, text);
const faultEnd = (fault) => fault.fixed ?? (fault.state === 'open' ? lastRun : fault.last) + 1;
const faultAge = (fault) => timeBetween(fault.first, fault.fixed ?? lastRun);
const testName = (test) => data.tests[test].name;

const stateBadges = (fault) => [
  badge(stateTones[fault.state], fault.state),
  fault.confirmed && badge('accent', 'confirmed'),
];

/** Puts each fault in the lowest lane that is free when it begins. Returns [fault, lane] pairs. */
function inLanes(faults) {
  const ends = [];
  return [...faults]
    .sort((one, other) => one.first - other.first)
    .map((fault) => {
      const free = ends.findIndex((end) => end <= fault.first);
      const lane = free < 0 ? ends.length : free;
      ends[lane] = faultEnd(fault);
      return [fault, lane];
    });
}

function drawTimeline(width) {
  const laid = inLanes(data.faults);
  const lanes = laid.reduce((most, [, lane]) => Math.max(most, lane + 1), 1);
  const pitch = Math.min(24, 200 / lanes);
  const base = lanes * pitch + 8;
  const step = width / data.runs.length;
  const gap = Math.min(2, step / 5);
  const block = (tone, from, to, y, height, title) =>
    svg(
      'rect',
      {
        class: `solid ${tone}`,
        x: from * step,
        y,
        height,
        rx: Math.min(3, step / 3),
        width: Math.max(1.5, (to - from) * step - gap),
      },
      svg('title', {}, title),
    );

  const ticks = Math.min(data.runs.length, Math.floor(width / 110));
  const label =
    timeBetween(0, lastRun) < 12 * 3600e6
      ? clockOf
      : timeBetween(0, lastRun) < ticks * 24 * 3600e6
        ? timeOf
        : dayOf;
  const dates = Array.from({length: ticks}, (_, tick) => {
    const run = Math.floor((tick * data.runs.length) / ticks);
    return svg(
      'g',
      {},
      svg('line', {class: 'grid', x1: run * step, x2: run * step, y1: 0, y2: base + 26}),
      svg('text', {x: run * step + 4, y: base + 24}, label(run)),
    );
  });
  const runs = data.runs.map((run, index) =>
    fill(
      block(
        run.failed > 0 ? 'warn' : 'quiet',
        index,
        index + 1,
        base,
        5,
        `${dateOf(index)}: ${number(run.failed)} of ${counted(run.tests, 'test')} failed`,
      ),
      {opacity: run.failed > 0 ? 0.8 : 0.35},
      [],
    ),
  );
  const bars = laid.map(([fault, lane]) => {
    const y = base - 4 - (lane + 1) * pitch;
    const title = `#${fault.id}, ${fault.state}: ${fault.suspects[0] ?? testName(fault.tests[0])}`;
    const fits =
      pitch > 16 && (faultEnd(fault) - fault.first) * step > 7 * `${fault.id}`.length + 2;
    return svg(
      'a',
      {href: faultAddress(fault), tabindex: -1},
      block(stateTones[fault.state], fault.first, faultEnd(fault), y, pitch * 0.86, title),
      fits &&
        svg(
          'text',
          {
            class: 'tag',
            'text-anchor': 'middle',
            y: y + pitch * 0.43 + 3.5,
            x: ((fault.first + faultEnd(fault)) * step - gap) / 2,
          },
          fault.id,
        ),
    );
  });
  return svg(
    'svg',
    {
      width,
      height: base + 30,
      role: 'img',
      'aria-label': 'Each fault from its first failing run to its fix',
    },
    dates,
    runs,
    bars,
  );
}

function suspectCell(fault) {
  if (fault.suspects.length === 0) return [muted('unknown, in '), code(testName(fault.tests[0]))];
  const more = fault.suspect_count - 1;
  return [code(fault.suspects[0]), more > 0 && muted(` or ${more} more`)];
}

function faultSection() {
  const subtitle = 'Failures grouped by cause, each from its first failing run to its fix.';
  const neverPassed = [...new Set(data.never_passed)].map(testName);
  const footnote =
    neverPassed.length > 0 &&
    html(
      'p',
      {class: 'advice'},
      `${counted(neverPassed.length, 'failing test')} never passed, and so cannot have regressed: `,
      code(neverPassed.slice(0, 5).join(', ') + (neverPassed.length > 5 ? ', …' : '')),
    );
  if (data.faults.length === 0) {
    return card(
      'faults',
      'Faults',
      subtitle,
      null,
      empty('No regression has been recorded.'),
      footnote,
    );
  }
  const ofState = (state) => {
    const keeps = (fault) => fault.state === state;
    return [[stateNames[state], muted(number(data.faults.filter(keeps).length))], keeps];
  };
  const table = filteredTable({
    label: 'faults',
    rows: data.faults,
    pageSize: 8,
    nothing: 'No fault matches.',
    filters: [['All', () => true], ...Object.keys(stateTones).map(ofState)],
    text: (fault) =>
      [
        `#${fault.id}`,
        fault.note,
        data.runs[fault.first].commit,
        data.runs[fault.first].branch,
        ...fault.suspects,
        ...fault.tests.map(testName),
      ].join(' '),
    columns: [
      {title: 'Fault', cell: (fault) => faultLink(fault), key: (fault) => fault.id},
      {title: 'State', cell: (fault) => stateBadges(fault)[0], key: (fault) => fault.state},
      {title: 'Suspect', class: 'wide', cell: suspectCell, key: (fault) => fault.suspects[0] ?? ''},
      {
        title: 'Tests',
        class: 'number',
        cell: (fault) => number(fault.tests.length),
        key: (fault) => fault.tests.length,
      },
      {
        title: 'First seen',
        class: 'minor',
        cell: (fault) => timeOf(fault.first),
        key: (fault) => fault.first,
      },
      {
        title: 'Commit',
        class: 'optional',
        cell: (fault) => code(data.runs[fault.first].commit.slice(0, 8) || '–'),
      },
      {
        title: 'Time to fix',
        class: 'number minor',
        key: faultAge,
        cell: (fault) => (fault.fixed === null ? muted('–') : duration(faultAge(fault))),
      },
    ],
  });
  const key = legend([
    ['bad', 'Open'],
    ['good', 'Fixed'],
    ['quiet', 'Dismissed'],
    ['warn', 'Run with a failure'],
  ]);
  return card('faults', 'Faults', subtitle, key, chart(drawTimeline).node, table.node, footnote);
}

function runTile(label, run, otherwise) {
  if (run === null) return tile({label, value: '–', detail: otherwise});
  const {commit, branch, configuration, imported} = data.runs[run];
  const where = [branch, commit.slice(0, 8)].filter(Boolean).join(' at ') || configuration;
  return tile({label, value: timeOf(run), detail: where + (imported ? ' (imported)' : '')});
}

const failureEntry = (failure) =>
  html(
    'div',
    {class: 'failure'},
    html(
      'p',
      {},
      code(testName(failure.test)),
      outcomeBadge(failure.outcome),
      failure.location && muted(code(failure.location)),
      muted(
        counted(failure.failing_runs, 'run') + (failure.failing ? ', has not passed since' : ''),
      ),
    ),
    failure.message && html('pre', {}, failure.message),
  );

/** The tests of a fault whose messages the page does not hold. */
function otherTests(fault) {
  const described = new Set(fault.failures.map((failure) => failure.test));
  const others = fault.tests.filter((test) => !described.has(test));
  if (others.length === 0) return null;
  const table = pagedTable({
    label: 'more tests',
    pageSize: 15,
    columns: [{title: 'Test', class: 'wide', cell: (test) => code(testName(test))}],
  });
  table.show(others);
  return card(
    undefined,
    counted(others.length, 'more test'),
    ['For their messages: ', code(`paretest faults show ${fault.id} --json`)],
    null,
    table.node,
  );
}

function faultPage(fault) {
  const place = data.faults.indexOf(fault);
  const neighbour = (step, text) =>
    data.faults[place + step] && faultLink(data.faults[place + step], text);
  const unlisted = fault.suspect_count - fault.suspects.length;
  const facts = [
    counted(fault.tests.length, 'test'),
    counted(fault.failing_runs, 'failing run'),
    fault.fixed !== null && `fixed in ${duration(faultAge(fault))}`,
  ];
  return [
    html(
      'div',
      {class: 'crumbs'},
      html('a', {href: '#faults'}, '← All faults'),
      neighbour(-1, 'Previous'),
      neighbour(1, 'Next'),
    ),
    html(
      'div',
      {class: 'title'},
      html('h1', {tabindex: -1}, `Fault ${fault.id}`),
      html('span', {}, stateBadges(fault)),
      muted(facts.filter(Boolean).join(' · ')),
    ),
    html(
      'div',
      {class: 'tiles'},
      runTile('Last passed', fault.good, 'No pass is recorded'),
      runTile('First failed', fault.first),
      runTile('Last failed', fault.last),
      runTile('Fixed', fault.fixed, 'Not all its tests have passed'),
    ),
    fault.note && card(undefined, 'Note', null, null, html('p', {}, fault.note)),
    card(
      undefined,
      'Suspects',
      'What had changed and its failing tests used, the likeliest first.',
      null,
      fault.suspects.length === 0
        ? empty('No change is known to have reached these tests.')
        : html(
            'ol',
            {class: 'plain'},
            fault.suspects.map((name) => html('li', {}, code(name))),
            unlisted > 0 && html('li', {}, muted(`and ${unlisted} more`)),
          ),
    ),
    fault.failures.length > 0 &&
      card(
        undefined,
        'Revealing tests',
        'How each first failed.',
        null,
        fault.failures.map(failureEntry),
      ),
    otherTests(fault),
    html(
      'p',
      {class: 'advice'},
      'To decide on it: ',
      code(`paretest faults confirm ${fault.id}`),
      ', ',
      code(`dismiss ${fault.id}`),
      ' or ',
      code(`merge ${fault.id} OTHER`),
    ),
  ];
}

function flakeStrip(flaky) {
  const width = 72;
  const places = new Set(
    flaky.flaked.map((run) => Math.round(((width - 2) * run) / Math.max(1, lastRun))),
  );
  return svg(
    'svg',
    {
      class: 'spark',
      width,
      height: 14,
      role: 'img',
      'aria-label': `Last flaked ${dateOf(flaky.flaked.at(-1))}`,
    },
    svg('rect', {class: 'quiet', y: 6.5, width, height: 1}),
    [...places].map((x) => svg('rect', {class: 'warn', x, width: 2, height: 14, rx: 1})),
  );
}

function flakySection() {
  const rate = (flaky) => flaky.flaked.length / flaky.runs;
  const table = pagedTable({
    label: 'flaky tests',
    pageSize: 7,
    nothing: 'No test has passed and failed on the same code.',
    columns: [
      {
        title: 'Test',
        class: 'wide',
        key: (flaky) => testName(flaky.test),
        cell: (flaky) => [code(testName(flaky.test)), flaky.failing && badge('bad', 'failing now')],
      },
      {title: 'When', class: 'minor', cell: flakeStrip, key: (flaky) => flaky.flaked.at(-1)},
      {
        title: 'Runs',
        class: 'number',
        key: (flaky) => flaky.flaked.length,
        cell: (flaky) => muted(`${number(flaky.flaked.length)} of ${number(flaky.runs)}`),
      },
      {title: 'Rate', class: 'number', cell: (flaky) => percent(rate(flaky)), key: rate},
    ],
  });
  table.show(data.flaky);
  return card(
    'flaky',
    'Flaky tests',
    'They passed and failed on identical code and inputs.',
    null,
    table.node,
  );
}
