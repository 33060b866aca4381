import { cellRows, type Row, type Rows } from '../../lib/export/rows.js';
import type { Run } from '../catalog/run.js';
import { answeredChunks, withGolds } from './answers.js';
import { jobOf } from './job.js';

/** The cells of every row under the kept prompts. Each has its row's `prediction` and `label`, named as in the file. */
export async function predictedCells(run: Run): Promise<Rows> {
  const { classes } = await jobOf(run);
  async function* rows(): AsyncGenerator<Row> {
    for await (const { chunk, answers, ...own } of answeredChunks(run)) {
      const measured = await withGolds(run, chunk, own.measured);
      let cell = 0;
      for await (const row of cellRows(run.id, [measured]).rows) {
        const index = Math.floor(cell++ / measured.grid.prompts);
        const { gold, options } = measured.sample.rows[index];
        // Options go by their texts or their letters, as the cell's own answers do.
        const names = options ? (row.labels as string[]) : classes;
        yield { ...row, prediction: names[answers[index]], label: gold === undefined ? null : names[gold] };
      }
    }
  }
  return { columns: cellRows(run.id, []).columns, rows: rows() };
}
