// The small workbook libraries drop some characters, or take a text such as "constructor" for a key of their own.
import { Zip, ZipDeflate } from 'fflate';
import { InputError } from '../../errors.js';
import { quote } from '../../wording.js';
import type { Output } from '../core/table.js';
import { textOf, type Value } from '../core/values.js';
import { cellXml, escapeText, lettersOf, STYLE_FORMATS } from './cells.js';

/** Excel's own limits. */
const MOST = { rows: 1_048_576, columns: 16_384, characters: 32_767, sheetName: 31 };
const OTHER_FORMAT = 'End --out in .parquet or .csv.';
/** With this time on its entries, a zip's bytes depend on its content alone. */
export const FIXED_TIME = new Date(2000, 0, 1);
const CHARACTERS_A_CHUNK = 2 ** 20;
/** Lower numbers are Excel's built-in formats. */
const FIRST_FORMAT_ID = 164;

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const LINKS = `${SCHEMAS}/officeDocument/2006/relationships`;

interface Sheet {
  name: string;
  columns: string[];
  rows: Value[][];
}

/** A workbook with a sheet for each table. */
export async function* writeWorkbook(tables: Record<string, Output>): AsyncGenerator<Uint8Array> {
  const sheets: Sheet[] = [];
  for (const [name, { columns, batches }] of Object.entries(tables)) {
    const rows: Value[][] = [];
    // A workbook is built in memory, so a table that is too large must fail before all of it is read.
    for await (const batch of batches) {
      for (const values of batch) rows.push(values);
      checkSheetSize(rows.length + 1, columns.length);
    }
    sheets.push({ name, columns, rows });
  }
  const packed: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    packed.push(chunk);
  });
  for (const [name, pieces] of Object.entries(partsOf(sheets))) {
    const entry = Object.assign(new ZipDeflate(name), { mtime: FIXED_TIME });
    zip.add(entry);
    let text = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
    for (const piece of pieces) {
      if ((text += piece).length < CHARACTERS_A_CHUNK) continue;
      entry.push(Buffer.from(text));
      text = '';
      yield* packed.splice(0);
    }
    entry.push(Buffer.from(text), true);
  }
  zip.end();
  yield* packed;
}

export function checkSheetSize(rows: number, columns: number): void {
  if (rows > MOST.rows || columns > MOST.columns)
    throw new InputError(
      `A sheet holds at most ${MOST.rows} rows and ${MOST.columns} columns. ${OTHER_FORMAT}`,
    );
}

/** The XML files of the zip, by their names. */
function partsOf(sheets: Sheet[]): Record<string, Iterable<string>> {
  const files = sheets.map((_, at) => `worksheets/sheet${at + 1}.xml`);
  const linked = [
    ...files.map((file) => ({ file, type: 'worksheet' })),
    { file: 'styles.xml', type: 'styles' },
  ];
  const contentType = ({ file, type }: Link) =>
    `<Override PartName="/xl/${file}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
  return {
    '[Content_Types].xml': [
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
      '<Default Extension="xml" ContentType="application/xml"/>',
      ...[{ file: 'workbook.xml', type: 'sheet.main' }, ...linked].map(contentType),
      '</Types>',
    ],
    '_rels/.rels': linksXml([{ file: 'xl/workbook.xml', type: 'officeDocument' }]),
    'xl/_rels/workbook.xml.rels': linksXml(linked),
    'xl/workbook.xml': [
      `<workbook ${MAIN} xmlns:r="${LINKS}"><sheets>`,
      ...sheets.map(
        ({ name }, at) =>
          `<sheet name="${escapeText(name.slice(0, MOST.sheetName))}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
      ),
      '</sheets></workbook>',
    ],
    'xl/styles.xml': stylesXml(),
    ...Object.fromEntries(sheets.map((sheet, at) => [`xl/${files[at]}`, sheetXml(sheet)])),
  };
}

interface Link {
  file: string;
  type: string;
}

function linksXml(links: Link[]): string[] {
  return [
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">`,
    ...links.map(
      ({ file, type }, at) => `<Relationship Id="rId${at + 1}" Type="${LINKS}/${type}" Target="${file}"/>`,
    ),
    '</Relationships>',
  ];
}

function stylesXml(): string[] {
  const plain = 'fontId="0" fillId="0" borderId="0"';
  return [
    `<styleSheet ${MAIN}><numFmts count="${STYLE_FORMATS.length}">`,
    ...STYLE_FORMATS.map(
      (format, at) => `<numFmt numFmtId="${FIRST_FORMAT_ID + at}" formatCode="${format}"/>`,
    ),
    '</numFmts><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>',
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>',
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
    `<cellStyleXfs count="1"><xf numFmtId="0" ${plain}/></cellStyleXfs>`,
    `<cellXfs count="${STYLE_FORMATS.length + 1}"><xf numFmtId="0" ${plain} xfId="0"/>`,
    ...STYLE_FORMATS.map(
      (_, at) => `<xf numFmtId="${FIRST_FORMAT_ID + at}" ${plain} xfId="0" applyNumberFormat="1"/>`,
    ),
    '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
  ];
}

function* sheetXml({ columns, rows }: Sheet): Generator<string> {
  yield `<worksheet ${MAIN}><dimension ref="A1:${lettersOf(columns.length)}${rows.length + 1}"/>`;
  // Excel shows a date as ##### in a column that is too narrow for it.
  yield `<cols><col min="1" max="${columns.length}" width="23" customWidth="1"/></cols><sheetData>`;
  for (const [index, values] of [columns, ...rows].entries()) {
    const row = index + 1;
    const long = values.findIndex((value) => textOf(value).length > MOST.characters);
    if (long >= 0) {
      throw new InputError(
        `${quote(columns[long])} in row ${row} is longer than the ${MOST.characters} characters that Excel takes. ${OTHER_FORMAT}`,
      );
    }
    yield `<row r="${row}">${values.map((value, at) => cellXml(value, { row, column: at + 1 })).join('')}</row>`;
  }
  yield '</sheetData></worksheet>';
}
