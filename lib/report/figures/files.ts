// A figure as a file for a paper. The font comes with the package, so every machine draws the same.
import { createRequire } from 'node:module';
import { buffer } from 'node:stream/consumers';
import { FONT, WIDTH, type Figure } from './draw.js';

const FONT_FILE = createRequire(import.meta.url).resolve('dejavu-fonts-ttf/ttf/DejaVuSansCondensed.ttf');
/** The scripts that it has. */
const UNDRAWN =
  /[^\P{L}\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Armenian}\p{sc=Georgian}\p{sc=Hebrew}\p{sc=Arabic}]/u;

/** A column of a two-column paper. */
const INCHES = 3.3;
const DOTS_AN_INCH = 600;

/** Only a browser reads the style sheet and the tooltips. */
function drawingOf({ svg }: Figure): string {
  return svg.replace(/<(style|title)>[^<]*<\/\1>/g, '');
}

export function hasUndrawnLetters(figure: Figure): boolean {
  return UNDRAWN.test(drawingOf(figure));
}

export async function figureToPdf(figure: Figure): Promise<Buffer> {
  const [{ default: PdfDocument }, { default: drawSvg }] = await Promise.all([
    import('pdfkit'),
    import('svg-to-pdfkit'),
  ]);
  const [scale, height] = [(72 * INCHES) / WIDTH, Number(/ height="([\d.]+)"/.exec(figure.svg)?.[1])];
  // With a fixed date, the same figure gives the same bytes.
  const info = {
    Title: `${figure.title}: ${figure.subtitle}`,
    Creator: 'spellsweep',
    CreationDate: new Date(0),
  };
  const document = new PdfDocument({ size: [WIDTH * scale, height * scale], font: FONT_FILE, info });
  document.registerFont(FONT, FONT_FILE).scale(scale);
  drawSvg(document, drawingOf(figure), 0, 0, {
    width: WIDTH,
    height,
    assumePt: true,
    fontCallback: () => FONT,
  });
  document.end();
  return buffer(document);
}

export async function figureToPng(figure: Figure): Promise<Buffer> {
  const { Resvg } = await import('@resvg/resvg-js');
  const image = new Resvg(drawingOf(figure), {
    background: '#fff',
    fitTo: { mode: 'width', value: INCHES * DOTS_AN_INCH },
    font: { loadSystemFonts: false, fontFiles: [FONT_FILE], defaultFontFamily: 'DejaVu Sans' },
  });
  return image.render().asPng();
}
