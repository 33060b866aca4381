export const STYLE = `
:root { --ink: #1c2430; --muted: #5d6878; --line: #dfe3e9; --wash: #f5f7fa; --blue: #2b6cb8; color-scheme: light; }
* { box-sizing: border-box; }
html { -webkit-text-size-adjust: 100%; scroll-padding-top: 3rem; }
body { margin: 0; background: #fff; color: var(--ink); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
header, nav, main, footer { padding-inline: max(1rem, (100% - 70rem) / 2); }
header { padding-block: 2.6rem 1.4rem; background: var(--wash); }
h1, h2 { font-family: Charter, Georgia, 'Times New Roman', serif; line-height: 1.22; font-weight: 600; }
h1 { font-size: clamp(1.4rem, 1rem + 1.8vw, 2.15rem); margin: .5rem 0 1rem; max-width: 54rem; }
h2 { font-size: 1.55rem; margin: 2.6rem 0 .4rem; }
h3 { font-size: 1rem; margin: 1.6rem 0 .5rem; }
p, ul { margin: .5rem 0; max-width: 50rem; }
ul { padding-left: 1.1rem; }
li + li { margin-top: .2rem; }
a { color: var(--blue); }
.eyebrow, .note, figcaption, footer, dt { color: var(--muted); font-size: .84rem; }
.lead { color: var(--muted); }
dl { display: flex; flex-wrap: wrap; gap: .5rem 2.2rem; margin: 1.3rem 0 0; }
dd { margin: 0; font-size: 1.2rem; font-weight: 600; }
.alert { max-width: 54rem; margin: 1rem 0; padding: .5rem 1rem; border-left: 4px solid #c4562b; background: #fdf1ea; }
nav { position: sticky; top: 0; z-index: 3; display: flex; gap: 1.4rem; overflow-x: auto; background: #fff; border-block: 1px solid var(--line); }
nav a { padding: .6rem 0; color: var(--ink); font-size: .9rem; text-decoration: none; white-space: nowrap; }
nav a:hover { color: var(--blue); }
footer { margin-top: 3rem; padding-block: 1.2rem 2rem; border-top: 1px solid var(--line); }

.scroll { width: fit-content; max-width: 100%; overflow: auto; }
.tall { width: 100%; max-height: min(36rem, 75vh); border-bottom: 1px solid var(--line); }
table { border-collapse: separate; border-spacing: 0; font-size: .875rem; font-variant-numeric: tabular-nums; }
th, td { padding: .28rem .7rem; text-align: left; vertical-align: top; white-space: nowrap; }
tbody td { border-bottom: 1px solid #0000000f; white-space: pre; }
thead th { border-bottom: 1.5px solid var(--ink); font-weight: 600; vertical-align: bottom; background: #fff; }
.groups th { padding-bottom: 0; border: 0; text-align: center; color: var(--muted); }
.groups span { display: block; border-bottom: 1px solid var(--line); }
tbody th { background: var(--wash); font-weight: 600; }
tbody th span { position: sticky; left: .7rem; }
.n { text-align: right; }
.break::before { content: '↵'; color: var(--muted); }
.override { display: inline-block; }
.override::before { content: attr(data-code); padding: 0 .2em; border: 1px solid; border-radius: 3px; color: #a3431d; font-size: .75em; }
code { font-size: .9em; overflow-wrap: anywhere; user-select: all; }
pre, #tip { unicode-bidi: plaintext; }
.long { min-width: 15rem; max-width: 34rem; white-space: pre-wrap; overflow-wrap: anywhere; }
.strong-negative { background: #a9c9ef; }
.weak-negative { background: #e3eefb; }
.weak-positive { background: #fdefdc; }
.strong-positive { background: #f7c488; }
.shades { display: flex; flex-wrap: wrap; gap: .25rem; font-size: .8rem; }
.shades span { padding: .1rem .55rem; border-radius: 3px; }
.sortable { width: 100%; }
.sortable .n { width: 1%; }
.sortable th { position: sticky; top: 0; cursor: pointer; }
.sortable button { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: inherit; }
.sortable button::after { content: ' ↕'; color: #a4adb9; }
[aria-sort='ascending'] button::after { content: ' ↑'; color: var(--blue); }
[aria-sort='descending'] button::after { content: ' ↓'; color: var(--blue); }
.sortable tbody tr:hover { background: var(--wash); }
select { max-width: 100%; padding: .35rem; font: inherit; }

details { border-top: 1px solid var(--line); }
:not(details) + details { margin-top: 1.3rem; }
details[open] { padding-bottom: 1rem; }
summary { padding: .55rem 0; font-weight: 600; font-size: .94rem; cursor: pointer; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr)); gap: 1rem; margin-top: .8rem; }
.figures.few { align-items: start; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)); }
figure { min-width: 0; margin: 0; padding: .6rem; border: 1px solid var(--line); border-radius: 8px; }
figure svg.plot { width: 100%; }
figcaption { padding: .2rem .35rem 0; }
.caption { margin: 0 .35rem .2rem; color: var(--muted); font-size: .84rem; overflow-wrap: anywhere; }
.caption b { display: block; color: var(--ink); font-size: .94rem; font-weight: 600; }
.flag { color: #a3431d; }
.switch label { margin-left: .8rem; white-space: nowrap; }
#plots:has(#by-score:checked) .accuracy, #plots:not(:has(#by-score:checked)) .accuracy + .score { display: none; }
.lit { fill-opacity: 1; stroke: var(--ink); stroke-width: 2; }
#tip { position: absolute; z-index: 4; width: max-content; max-width: min(22rem, 100% - 16px); padding: .45rem .65rem; border-radius: 6px;
  background: var(--ink); color: #fff; font-size: .875rem; line-height: 1.35; white-space: pre-wrap; pointer-events: none; }
#tip small { display: block; margin-top: .2rem; color: #c3ccd8; }

@media (max-width: 40rem) {
  body { font-size: 15px; }
  header { padding-top: 1.4rem; }
  table { font-size: .78rem; }
  th, td { padding-inline: .4rem; }
  .long { min-width: 11rem; }
  table:not(.sortable) tr:not(.groups) > :is(td, [scope='col']):first-child:not(.long) { position: sticky; left: 0; background: #fff; }
}
@media print {
  nav, .switch { display: none; }
  .tall { max-height: none; }
  figure, tr { break-inside: avoid; }
  td, .shades span { print-color-adjust: exact; }
}
`;
