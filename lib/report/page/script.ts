/** Tooltips, sorting and the choice of a prompt table. It reads the page only, and writes text only. */
export const SCRIPT = String.raw`
const tip = document.getElementById('tip');
const REACH = 24;
let lit;

// A dot's own title would show a second, slower tooltip.
for (const title of document.querySelectorAll('svg circle > title')) {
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

for (const heading of document.querySelectorAll('.sortable th')) {
  heading.addEventListener('click', () => {
    const sign = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
    for (const other of heading.parentNode.children) other.removeAttribute('aria-sort');
    heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
    const compare = heading.classList.contains('n')
      ? (a, b) => !a.dataset.value - !b.dataset.value || sign * (a.dataset.value - b.dataset.value)
      : (a, b) => sign * a.textContent.localeCompare(b.textContent);
    const body = heading.closest('table').tBodies[0];
    const column = heading.cellIndex;
    body.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column])));
  });
}

const chooser = document.getElementById('pool-choice');
function showPool(id) {
  chooser.value = id;
  for (const pool of document.querySelectorAll('.pool')) pool.hidden = pool.id !== id;
}
if (chooser) {
  showPool(chooser.value);
  chooser.addEventListener('change', () => showPool(chooser.value));
  for (const link of document.querySelectorAll('a[data-pool]')) {
    link.addEventListener('click', () => showPool(link.dataset.pool));
  }
}
`;
