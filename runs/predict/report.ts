import { modelName } from '../../lib/config/types.js';
import { shownTables, type Report, type Section } from '../../lib/report/page/views.js';
import { FORMATS, numberColumn, textColumn } from '../../lib/report/tables/columns.js';
import { buildTable, type ReportTable } from '../../lib/report/tables/table.js';
import type { Labelling, UncertainRow } from '../../lib/summary/labelling.js';
import type { Summary } from '../../lib/summary/summary.js';
import type { Run } from '../catalog/run.js';
import { describeAccuracy, describeLabelling } from './result.js';

export async function predictReport(run: Run, summary: Summary, labelling: Labelling): Promise<Report> {
  const { rows, counts, prompts, warnings } = labelling;
  const [[pin], [model]] = [await run.pins(), run.spec.models];
  const tables = [
    countsTable(labelling),
    ...confusionTable(labelling),
    uncertainTable(labelling),
    promptsTable(labelling),
  ];
  const report = {
    // An older summary also has the analysis of the first chunk's cells, which are not the answers.
    summary: { ...summary, results: [] },
    tables,
    finding: {
      headline: describeLabelling(labelling),
      details: [...describeAccuracy(labelling), ...warnings],
    },
    sizes: {
      Rows: rows.labelled,
      Labels: counts.length,
      Prompts: prompts.length,
      Cells: summary.cells.total,
    },
    sections: [],
  };
  const sections: Section[] = [
    {
      id: 'answers',
      title: 'Answers',
      lead: 'These are the answers in the labelled file.',
      body: shownTables(report, 'answers', 'confusion'),
    },
    {
      id: 'uncertain',
      title: 'Least certain rows',
      lead: 'These rows are the first to check. Labelled, they can be given to --train.',
      body: shownTables(report, 'least-certain'),
    },
    {
      id: 'kept',
      title: 'Model and prompts',
      lead: `${modelName(model)} scored every row under these prompts, in ${pin?.dtype}, at revision ${pin?.revision}.`,
      body: shownTables(report, 'kept-prompts'),
    },
  ];
  return { ...report, sections };
}

function promptsTable({ prompts }: Labelling): ReportTable {
  const heading = { id: 'kept-prompts', title: 'The prompts that the answers rest on', note: '' };
  return buildTable(heading, prompts, [textColumn('prompt', 'Prompt', (prompt) => prompt)]);
}

function countsTable({ counts, rows }: Labelling): ReportTable {
  return buildTable({ id: 'answers', title: 'Rows for each label', note: '' }, counts, [
    textColumn('label', 'Label', ({ label }) => label),
    numberColumn('rows', 'Rows', FORMATS.count, (own) => own.rows),
    numberColumn('share', 'Share (%)', FORMATS.percent, (own) => own.rows / rows.labelled),
  ]);
}

function confusionTable({ counts, evaluation }: Labelling): ReportTable[] {
  if (!evaluation) return [];
  const heading = {
    id: 'confusion',
    title: 'Confusion matrix',
    note: 'A row for each label in the data, and a column for each prediction. Rows that were learnt from are left out.',
  };
  const predictions = counts.map(({ label }, answer) => ({
    ...numberColumn(
      `predicted_${label}`,
      label,
      FORMATS.count,
      (gold: number) => evaluation.confusion[gold][answer],
    ),
    group: 'Prediction',
  }));
  const golds = textColumn('label', 'Label', (gold: number) => counts[gold].label);
  return [buildTable(heading, [...counts.keys()], [golds, ...predictions])];
}

function uncertainTable({ leastCertain }: Labelling): ReportTable {
  const heading = { id: 'least-certain', title: 'Rows by the probability of their prediction', note: '' };
  return buildTable<UncertainRow>(heading, leastCertain, [
    numberColumn('row', 'Row', String, ({ row }) => row),
    textColumn('input', 'Input', ({ input }) => input),
    textColumn('prediction', 'Prediction', ({ prediction }) => prediction),
    numberColumn('probability', 'Probability (%)', FORMATS.percent, ({ probability }) => probability),
    { ...textColumn('label', 'Label', ({ label }: UncertainRow) => label), optional: true },
  ]);
}
