// Builds the overview once, and shows a fault's page in its place while the address names one.

const overview = document.getElementById('overview');
const detail = document.getElementById('detail');

function setUpTheme() {
  const {dataset} = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');
  const follow = () => (dataset.theme = system.matches ? 'dark' : 'light');
  system.addEventListener('change', follow);
  follow();
  document.getElementById('theme').addEventListener('click', () => {
    dataset.theme = dataset.theme === 'dark' ? 'light' : 'dark';
  });
}

function route() {
  const fault = data.faults.find((candidate) => faultAddress(candidate) === location.hash);
  const left = overview.hidden && overview.querySelector(`td a[href="${detail.dataset.address}"]`);
  overview.hidden = Boolean(fault);
  detail.hidden = !fault;
  document.title = `${fault ? `Fault ${fault.id} · ` : ''}${data.project} · Paretest`;
  if (fault) {
    detail.dataset.address = location.hash;
    refill(detail, faultPage(fault));
    scrollTo(0, 0);
    detail.querySelector('h1').focus({preventScroll: true});
    return;
  }
  fitCharts();
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
  if (left) left.focus({preventScroll: true});
}

function onKey(event) {
  if (event.key === 'Escape' && overview.hidden) location.hash = '#faults';
  if (event.key === '/' && !overview.hidden && event.target.type !== 'search') {
    event.preventDefault();
    document.querySelector('#tests input[type="search"]').focus();
  }
}

function start() {
  setUpTheme();
  const tests = testSection();
  refill(
    overview,
    headline(),
    budgetSection(tests.refresh, tests.showChosen),
    faultSection(),
    html('div', {class: 'pair'}, flakySection(), backtestSection()),
    tests.node,
  );
  route();
  addEventListener('hashchange', route);
  addEventListener('resize', fitCharts);
  addEventListener('keydown', onKey);
}

start();
