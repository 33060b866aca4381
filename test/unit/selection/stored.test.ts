import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { promptRows } from '../../../lib/export/prompt-rows.js';
import { packagePath } from '../../../lib/paths.js';
import { renderReport } from '../../../lib/report/html.js';

test('a raced summary of format 1 still gives its rows and its report, with prompts as text', async () => {
  const summary = JSON.parse(readFileSync(packagePath('test/fixtures/selection/summary.json'), 'utf8'));
  expect(promptRows(summary).rows[0]).toMatchObject({
    prompt: 'What label best describes this?',
    examples: 90,
  });
  summary.selection.selected[0].context = '<img src=x>';
  const page = await renderReport(summary);
  expect(page).toContain('The best 3 of 5 prompts for lab/tiny on tickets, by perplexity.');
  expect(page).toContain('&lt;img src=x');
  expect(page).toMatch(/Uncalibrated.*CBM/s);
});
