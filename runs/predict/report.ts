import { modelName } from '../../lib/config/types.js';
import { shownTables, type Report, type Section } from '../../lib/report/page/views.js';
import { FORMATS, numberColumn, textColumn } from '../../lib/report/tables/columns.js';
import { buildTable, type ReportTable } from '../../lib/report/tables/table.js';
import type { Labelling, UncertainRow } from '../../lib/summary/labelling.js';
import type { Summary } from '../../lib/summary/summary.js';
import { percent } from '../../lib/wording.js';
import type { Run } from '../catalog/run.js';
import { describeAccuracy, describeLabelling, describeLeftOut } from './result.js';

export async function predictReport(run: Run, summary: Summary, labelling: Labelling): Promise<Report> {
  const { rows, counts, prompts, toLabel, warnings } = labelling;
  const [[pin], [model]] = [await run.pins(), run.spec.models];
  const tables = [
    answersTable(labelling),
    ...confusionTable(labelling),
    uncertainTable(labelling),
    promptsTable(labelling),
  ];
  const advice = toLabel?.length
    ? [`These random rows are worth labelling for --train: ${toLabel.join(', ')}.`]
    : [];
  const report = {
    // An older summary also has the analysis of the first chunk's cells, which are not the answers.
    summary: { ...summary, results: [] },
    tables,
    finding: {
      headline: describeLabelling(labelling),
      details: [...describeLeftOut(labelling), ...describeAccuracy(labelling), ...warnings, ...advice],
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
      lead: 'These rows are the first to check.',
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

export function answersTable({ counts, rows, shares }: Labelling): ReportTable {
  const note = shares?.[0].interval
    ? "A class's share of the file is estimated from the probabilities and the labelled rows, with a 95% interval."
    : 'A share only counts the answers, so it has their errors. Label 10 or more random rows to get an interval.';
  const rangeOf = (at: number) => shares?.[at].interval?.map(percent).join(' to ') ?? null;
  return buildTable(
    { id: 'answers', title: 'Rows for each label', note: shares ? note : '' },
    [...counts.keys()],
    [
      textColumn('label', 'Label', (at) => counts[at].label),
      numberColumn('rows', 'Rows', FORMATS.count, (at) => counts[at].rows),
      numberColumn(
        'share',
        shares?.[0].interval ? 'Estimated true share (%)' : 'Share (%)',
        FORMATS.percent,
        (at) => shares?.[at].share ?? counts[at].rows / (rows.labelled || 1),
      ),
      { ...textColumn('interval', 'Interval', rangeOf), optional: true },
    ],
  );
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
