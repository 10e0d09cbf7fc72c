// Uses the report of faults.sh as a reader would. Prints a line for each check that fails.

function check(name, actual, expected) {
  if (String(actual) !== String(expected)) console.log(`${name}: ${actual}, not ${expected}`);
}
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const listedTests = () => texts('#tests tbody td:first-child code');
const press = (selector, text) =>
  all(selector)
    .find((node) => node.textContent.startsWith(text))
    .click();
const key = (name) =>
  document.body.dispatchEvent(new KeyboardEvent('keydown', {key: name, bubbles: true}));
function type(selector, value) {
  const [input] = all(selector);
  input.value = value;
  input.dispatchEvent(new Event('input'));
}

check('open faults and flaky tests', texts('.tile strong').slice(2), ['1', '1']);
check('timeline', all('#faults .chart a').length, 3);
check('backtest curves', all('#backtest .curve').length, 4);
check('fits its window', document.documentElement.scrollWidth <= innerWidth, true);

type('#budget input', 200);
check('coverage at the full budget', texts('#budget .meter.accent b'), '100%');
press('#tests .choices button', 'In the budget');
check('a redundant test is left out', listedTests().includes('unit:Net.Retries'), false);
check(
  'one of two equal tests is in',
  listedTests().filter((name) => name.includes('Tax')).length,
  1,
);
type('#budget input', 0);
check('nothing fits the least budget', listedTests(), []);

press('#tests .choices button', 'Cost rose');
check('cost regressions', listedTests().sort(), ['unit:Tax.Adds', 'unit:Tax.Rounds']);
press('#tests .choices button', 'All');
key('/');
check('slash finds the search', document.activeElement.type, 'search');
type('#tests input', 'CART');
press('#tests th button', 'Test');
check('search and sort', listedTests(), ['unit:Cart.Adds', 'unit:Cart.Sums']);
press('#tests th button', 'Test');
check('sort backwards', listedTests(), ['unit:Cart.Sums', 'unit:Cart.Adds']);

const background = () => getComputedStyle(document.body).backgroundColor;
const firstBackground = background();
document.getElementById('theme').click();
check('the theme changes', background() !== firstBackground, true);

location.hash = '#fault-1';
dispatchEvent(new HashChangeEvent('hashchange'));
check('the fault page', texts('#detail h1'), 'Fault 1');
check('its suspects', texts('#detail ol code'), 'total(int, int)');
check('a message stays text', texts('#detail pre')[0].includes('/script><img src=x>'), true);
check('and makes no element', all('img').length, 0);
key('Escape');
check('escape leads back', location.hash, '#faults');
console.log('checked');
