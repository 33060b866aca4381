import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { range } from '../../lists.js';
import { withMinusSigns } from '../../wording.js';

/** A standalone SVG document. Its title and subtitle are for a caption, and are not drawn. */
export interface Figure {
  id: string;
  title: string;
  subtitle: string;
  svg: string;
}

export interface LegendEntry {
  symbol: string;
  text: string;
  colour: string;
}

export interface Drawing {
  id: string;
  title: string;
  subtitle: string;
  /** Each list starts a line. */
  legend: LegendEntry[][];
  /** Without the legend. */
  height: number;
  options: Plot.PlotOptions;
}

export const COLOURS = {
  ink: '#1c2430',
  muted: '#4d5866',
  blue: '#1f5ca6',
  amber: '#eeb02c',
  grey: '#98a1ad',
  line: '#d5dae1',
};

/** The font of PDF and PNG files. A browser that lacks it takes one that is about as wide. */
export const FONT = 'DejaVu Sans Condensed';
/** At the width of a paper's column, the text is then 7.5 points. */
export const WIDTH = 400;
export const FONT_SIZE = 12.5;
/** A generous mean character width, since nothing here can measure text. */
export const CHARACTER = 6.6;

const MARGINS = { marginLeft: 60, marginRight: 14, marginBottom: 40 };
const LINE = 17;
const SYMBOL_ROOM = 15;

/** Draws a plot with its legend inside the SVG, so that the file stands alone. `marginTop` lies below the legend. */
export function draw({ id, title, subtitle, legend, height, options }: Drawing): Figure {
  const { marginLeft } = { ...MARGINS, ...options };
  const keys = placed(legend);
  const above = keys.length > 0 ? (keys[keys.length - 1].line + 1) * LINE + 4 : 0;
  const marginTop = above + (options.marginTop ?? 10);
  const write = (text: string, line: number, indent: number, fill: string) =>
    Plot.text([drawnText(text, (WIDTH - 30) / CHARACTER)], {
      frameAnchor: 'top-left',
      dx: indent + 6 - marginLeft,
      dy: line * LINE + 6 - marginTop,
      fill,
    });
  const svg = Plot.plot({
    document: parseHTML('<html></html>').document,
    className: 'plot',
    width: WIDTH,
    height: height + above,
    ...MARGINS,
    ...options,
    marginTop,
    marks: [
      ...(options.marks ?? []),
      keys.map(({ symbol, text, colour, line, indent }) =>
        [
          symbol && write(symbol, line, indent, colour),
          write(text, line, indent + (symbol ? SYMBOL_ROOM : 0), symbol ? COLOURS.muted : colour),
        ].filter((mark) => mark !== ''),
      ),
    ],
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  svg.setAttribute('font-family', `'${FONT}', Helvetica, Arial, sans-serif`);
  svg.setAttribute('font-size', String(FONT_SIZE));
  svg.setAttribute('color', COLOURS.ink);
  svg.setAttribute('style', 'background:#fff');
  return { id, title, subtitle, svg: svg.outerHTML };
}

function placed(legend: LegendEntry[][]): (LegendEntry & { line: number; indent: number })[] {
  let line = -1;
  return legend.flatMap((entries) => {
    let next = Infinity;
    return entries.map((entry) => {
      const width = SYMBOL_ROOM + entry.text.length * CHARACTER;
      if (next + width > WIDTH - 6) [line, next] = [line + 1, 0];
      const indent = next;
      next += width + 8;
      return { ...entry, line, indent };
    });
  });
}

/** XML can hold no control character, not even escaped. */
export function xmlSafe(text: string): string {
  return text.toWellFormed().replace(/[^\P{Cc}\t\n]|[\uFFFE\uFFFF]/gu, '\uFFFD');
}

/** A user's text as a label: on one line, with no override of its direction, and with its end kept. */
export function drawnText(text: string, most: number): string {
  const letters = Array.from(xmlSafe(text).replace(/[\t\n\u202a-\u202e\u2066-\u2069]/g, ' '));
  return (letters.length > most ? ['…', ...letters.slice(1 - Math.floor(most))] : letters).join('');
}

/** Each model's name without its owner or folder, where that tells them all apart. */
export function shortNames(models: string[]): (model: string) => string {
  const short = (model: string): string => model.split('/').findLast(Boolean) ?? model;
  return new Set(models.map(short)).size === new Set(models).size ? short : (model) => model;
}

export function axis(label: string): Plot.ScaleOptions {
  return { label, labelAnchor: 'center', labelArrow: 'none', tickSize: 0, tickPadding: 6, grid: true };
}

/**
 * Three to seven round values for a logarithmic axis. The library's own ticks are made for whole decades, and a pool's
 * perplexities often span a small part of one.
 */
export function logTicks(low: number, high: number): number[] {
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const within = (ticks: number[]): number[] =>
    ticks.map((tick) => Number(tick.toPrecision(12))).filter((tick) => tick >= low && tick <= high);
  const decades = range(last - first + 1).map((at) => 10 ** (first + at));
  for (const steps of [[1], [1, 3], [1, 2, 5], [1, 1.5, 2, 3, 5, 7]]) {
    const ticks = within(decades.flatMap((decade) => steps.map((step) => step * decade)));
    if (ticks.length >= 4) return ticks.filter((_, at) => at % Math.ceil(ticks.length / 7) === 0);
  }
  const unit = 10 ** Math.floor(Math.log10(high - low || 1));
  const evenly = [5, 2, 1, 0.5, 0.2].map((step) =>
    within(range(52).map((at) => (Math.floor(low / (step * unit)) + at) * step * unit)),
  );
  return evenly.find((ticks) => ticks.length >= 3) ?? [Number(low.toPrecision(3))];
}

/** The library gives the one tick of a constant column six decimals. */
export function plainTick(tick: number): string {
  return withMinusSigns(tick.toLocaleString('en', { maximumSignificantDigits: 5 }));
}
