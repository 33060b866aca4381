/** Tooltips, sorting and the choice of a prompt table. It writes only text, and keeps the reader's choices in the address. */
export const SCRIPT = String.raw`
const tip = document.getElementById('tip');
const REACH = 24;
let lit;

// A dot's own title would show a second, slower tooltip.
for (const title of document.querySelectorAll('svg :is(circle, path) > title')) {
  title.parentNode.dataset.tip = title.textContent;
  title.remove();
}

function nearestDot({ target, clientX, clientY }) {
  let nearest;
  for (const dot of target.closest?.('svg')?.querySelectorAll('[data-tip]') ?? []) {
    const box = dot.getBoundingClientRect();
    const x = box.left + box.width / 2;
    const distance = Math.hypot(x - clientX, box.top + box.height / 2 - clientY);
    if (distance < (nearest?.distance ?? REACH)) nearest = { dot, distance, x, top: box.top };
  }
  return nearest;
}

function point(event) {
  const nearest = nearestDot(event);
  lit?.classList.remove('lit');
  lit = nearest?.dot;
  tip.hidden = !lit;
  if (!lit) return;
  lit.classList.add('lit');
  const [text, values] = lit.dataset.tip.split(/\n(?=.*$)/);
  tip.replaceChildren(text, Object.assign(document.createElement('small'), { textContent: values }));
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  tip.style.left = Math.max(8, Math.min(room, nearest.x - tip.offsetWidth / 2)) + 'px';
  tip.style.top = scrollY + nearest.top - tip.offsetHeight - 10 + 'px';
}
addEventListener('pointermove', point);
addEventListener('pointerdown', point);

const remembered = (key) => new URLSearchParams(location.search).get(key);
function remember(key, value) {
  const address = new URL(location.href);
  address.searchParams.set(key, value);
  history.replaceState(null, '', address);
}

function sortBy(heading, sign) {
  for (const other of heading.parentNode.children) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
  const compare = heading.classList.contains('n')
    ? (a, b) => !a.dataset.value - !b.dataset.value || sign * (a.dataset.value - b.dataset.value)
    : (a, b) => sign * a.textContent.localeCompare(b.textContent);
  const body = heading.closest('table').tBodies[0];
  const column = heading.cellIndex;
  const place = (row) => row.dataset.place;
  // Ties go by the first order, so that an address always gives the same one.
  body.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column]) || place(a) - place(b)));
}

document.querySelectorAll('.sortable').forEach((table, index) => {
  const key = 'sort' + (index || '');
  [...table.tBodies[0].rows].forEach((row, place) => (row.dataset.place = place));
  for (const heading of table.querySelectorAll('th')) {
    const nameOf = (sign) => (sign > 0 ? '' : '-') + heading.dataset.key;
    for (const sign of [1, -1]) if (remembered(key) === nameOf(sign)) sortBy(heading, sign);
    heading.addEventListener('click', () => {
      const sign = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
      sortBy(heading, sign);
      remember(key, nameOf(sign));
    });
  }
});

const chooser = document.getElementById('pool-choice');
function showPool(id) {
  chooser.value = id;
  if (chooser.selectedIndex < 0) chooser.selectedIndex = 0;
  for (const pool of document.querySelectorAll('.pool')) pool.hidden = pool.id !== chooser.value;
}
function choosePool(id) {
  showPool(id);
  remember('pool', id);
}
if (chooser) {
  showPool(remembered('pool'));
  // A browser puts a form's old values back after the script has run.
  for (const event of ['pageshow', 'popstate']) addEventListener(event, () => showPool(remembered('pool')));
  chooser.addEventListener('change', () => choosePool(chooser.value));
  for (const link of document.querySelectorAll('a[data-pool]')) {
    link.addEventListener('click', () => choosePool(link.dataset.pool));
  }
}
`;
