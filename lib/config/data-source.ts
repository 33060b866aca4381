import { z } from 'zod';
import { FORMATS } from '../tables/core/options.js';

const ORIGINS = ['file', 'hub', 'url', 'wordnet'] as const;
const NEEDS = {
  config: ['hub'],
  split: ['hub', 'file'],
  revision: ['hub'],
  sha256: ['url'],
  frozen: ['file'],
} as const;

const name = z.string().min(1);

const keys = z.strictObject({
  file: z
    .union([name, z.array(name).min(1)])
    .optional()
    .describe(
      'A CSV, TSV, JSON, JSON Lines, Parquet, Arrow or Excel file, or a folder, pattern or list of them.',
    ),
  hub: z
    .string()
    .regex(/^\w[\w.-]*(\/\w[\w.-]*)?$/, 'Expected a data set id such as fancyzhx/ag_news')
    .optional()
    .describe('A data set on the Hugging Face Hub, such as fancyzhx/ag_news.'),
  config: name.optional().describe("With hub: the data set's configuration, where it has several."),
  split: name.optional().describe('With hub or a folder: the split, such as test, where there are several.'),
  revision: name.optional().describe('With hub: a branch, tag or commit. Default: main.'),
  url: z
    .url({ protocol: /^https?$/ })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'Remove the password: download the file and use file')
    .optional()
    .describe('The address of a data file, downloaded once into the cache folder.'),
  sha256: z
    .string()
    .regex(/^[0-9a-fA-F]{64}$/, 'Expected 64 hexadecimal digits')
    .optional()
    .describe('With url: the checksum that the download must have.'),
  wordnet: z.literal('antonyms').optional().describe("WordNet's antonym pairs, which need no download."),
  text: z
    .union([name, z.array(name).min(1)])
    .optional()
    .describe(
      'The column of the input, or several, which are joined by a space. Default: text, unless there are fields.',
    ),
  fields: z
    .union([z.array(name).min(1), z.record(z.string(), name)])
    .optional()
    .describe('The columns that templates use by name, or a map from a name to its column.'),
  options: z
    .union([
      name,
      z.array(name).min(2, 'needs at least two columns. For one that holds a list, leave out the brackets.'),
    ])
    .optional()
    .describe("With kind choice: the column that holds a row's list of options, or a column for each."),
  label: name.optional().describe('The column of the label, or of the word to predict. Default: label.'),
  group: name
    .optional()
    .describe("A column, such as a subject. A result's numbers are also given for each value."),
  unlabelled: z.boolean().optional().describe('Read no labels, whatever columns the data has.'),
  firstClass: z
    .literal([0, 1])
    .optional()
    .describe(
      "Where labels are class numbers: the number of the task's first label, or of a row's first option.",
    ),
  frozen: z.boolean().optional().describe('With file: it holds the samples that export --config wrote.'),
  format: z.enum(FORMATS).optional().describe("The file's format, where its name does not tell."),
  encoding: name.optional().describe("A text file's encoding, such as utf-8 or windows-1251."),
  delimiter: name.optional().describe('The character between the fields of a CSV file.'),
  quoted: z
    .boolean()
    .optional()
    .describe('Whether double quotes enclose the fields of a CSV or TSV file. With false they are text.'),
  sheet: name.optional().describe('The sheet of an Excel file, where several hold data.'),
  headerRow: z.int().min(1).optional().describe('The row that holds the column names, counted from 1.'),
  columns: z.array(name).min(1).optional().describe('Names for the columns of a file without a header.'),
});

export const dataSourceSchema = keys
  .superRefine((source, context) => {
    const origins = ORIGINS.filter((key) => source[key] !== undefined);
    if (origins.length !== 1) {
      const found = origins.length > 0 ? `, not ${origins.join(' and ')}` : '';
      context.addIssue({ code: 'custom', message: `Give exactly one of file, hub, url and wordnet${found}` });
    }
    for (const [key, needed] of Object.entries(NEEDS)) {
      if (
        source[key as keyof typeof NEEDS] !== undefined &&
        needed.every((origin) => source[origin] === undefined)
      ) {
        context.addIssue({
          code: 'custom',
          path: [key],
          message: `${key} applies only with ${needed.join(' or ')}`,
        });
      }
    }
    if (source.label && source.unlabelled) {
      context.addIssue({ code: 'custom', message: 'Give label or unlabelled, not both' });
    }
    if (source.columns && source.headerRow) {
      context.addIssue({ code: 'custom', message: 'Give columns or headerRow, not both' });
    }
  })
  .describe("Where a task's rows come from, and which columns to read.");

export type DataSource = z.infer<typeof dataSourceSchema>;

/** Each field's name, and the column that it is read from. */
export function fieldsOf({ fields = [] }: DataSource): [name: string, column: string][] {
  return Array.isArray(fields) ? fields.map((column) => [column, column]) : Object.entries(fields);
}

/** The columns of the input. A source with fields has them only where it names them. */
export function textColumnsOf({ text, fields }: DataSource): string[] {
  return [text ?? (fields ? [] : 'text')].flat();
}
