import { h, type ComponentChild } from 'preact';
import { htmlDocument } from '../lib/report/page/document.js';
import { sentenceView } from '../lib/report/page/user-text.js';

/** What one address shows. */
export interface View {
  title: string;
  /** The pages above it, after the list of runs. */
  trail?: [text: string, href: string][];
  /** The browser keeps it up to date. */
  live?: boolean;
  body: ComponentChild[];
}

const STYLE = `
h1 { font-size: 1.5rem; margin: 1.4rem 0 .4rem; overflow-wrap: anywhere; }
h2 { font-size: 1.2rem; margin-top: 2rem; }
main { padding-bottom: 3rem; }
nav a:first-child { font-weight: 700; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: 2px; }
form, .links { display: flex; flex-wrap: wrap; gap: .5rem 1.2rem; align-items: center; margin: .8rem 0; }
input, form button { max-width: 100%; padding: .3rem .6rem; font: inherit; }
progress { display: block; width: 100%; min-width: 8rem; accent-color: var(--blue); }
main > .note { overflow-wrap: anywhere; }
main > progress { max-width: 50rem; height: 1.3rem; }
.grid td { padding-block: .5rem; }
.grid th { white-space: normal; overflow-wrap: anywhere; min-width: 8rem; vertical-align: middle; }
article { max-width: 54rem; padding-block: .2rem .8rem; border-top: 1px solid var(--line); }
article h3 { margin-top: .8rem; }
.scores .long { min-width: 9rem; }
pre { margin: .4rem 0; padding: .6rem .8rem; background: var(--wash); border-radius: 6px; white-space: pre-wrap; overflow-wrap: anywhere; }
.tick { display: block; margin: -.28rem -.7rem; padding: .28rem .7rem; cursor: pointer; }
#table-nights td { white-space: normal; }
#table-nights :is(td, .long):not(:last-child) { min-width: 6.5rem; overflow-wrap: normal; }
.alert p { white-space: pre-wrap; overflow-wrap: anywhere; }
`;

/** Replaces only the parts that have changed, so that focus, scrolling and what is typed stay. */
const SCRIPT = String.raw`
function update(shown, next) {
  if (shown.isEqualNode(next) || shown.nodeName === 'FORM') return;
  const isAlike = shown.cloneNode().isEqualNode(next.cloneNode()) && shown.childNodes.length === next.childNodes.length;
  if (!isAlike) return shown.replaceWith(next);
  [...next.childNodes].forEach((child, at) => update(shown.childNodes[at], child));
}

async function refresh() {
  const main = document.querySelector('main');
  if (!main.dataset.live) return;
  const began = Date.now();
  const text = document.hidden ? undefined : await fetch(location.href).then((answer) => answer.ok && answer.text(), () => false);
  document.getElementById('stale').hidden = text !== false;
  if (text) {
    const focused = main.contains(document.activeElement) && document.activeElement.getAttribute('href');
    const ticked = [...main.querySelectorAll('input:checked')].map((box) => box.value);
    update(main, new DOMParser().parseFromString(text, 'text/html').querySelector('main'));
    for (const box of main.querySelectorAll('input[type=checkbox]')) box.checked = ticked.includes(box.value);
    if (focused && document.activeElement === document.body)
      [...document.links].find((link) => link.getAttribute('href') === focused)?.focus({ preventScroll: true });
  }
  // A store that answers slowly is asked less often.
  setTimeout(refresh, 2000 + 3 * (Date.now() - began));
}
setTimeout(refresh, 2000);
`;

export function renderView({ title, trail = [], live, body }: View): string {
  const above = [['spellsweep', '/'], ...trail].map(([text, href]) => h('a', { href }, sentenceView(text)));
  return htmlDocument(
    `${title}: spellsweep`,
    [
      h('nav', { 'aria-label': 'Pages above this one' }, above),
      h(
        'p',
        { id: 'stale', class: 'alert', role: 'alert', hidden: true },
        'This page can’t be refreshed just now, and may be out of date.',
      ),
      h('main', { 'data-live': live ? 'yes' : undefined }, h('h1', null, sentenceView(title)), body),
    ],
    { style: STYLE, script: SCRIPT, allowed: "connect-src 'self'; form-action 'self'" },
  );
}

/** It is there even when empty, so that a live page keeps its shape. */
export function alerts(texts: string[]): ComponentChild {
  return h(
    'div',
    null,
    texts.map((text) => h('div', { class: 'alert' }, h('p', null, sentenceView(text)))),
  );
}

export function links(...all: ([text: string, href: string] | false | undefined)[]): ComponentChild {
  return h(
    'p',
    { class: 'links' },
    all.map((link) => link && h('a', { href: link[1] }, link[0])),
  );
}

export function problemPage(message: string): View {
  return { title: 'This can’t be shown', body: [alerts([message])] };
}
