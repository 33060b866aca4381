import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../../lib/paths.js';
import { renderPage } from '../../../lib/report/page/page.js';
import { selectKind } from '../../../runs/select/kind.js';

test('a raced summary of format 1 still gives its rows and its report, with prompts as text', async () => {
  const summary = JSON.parse(readFileSync(packagePath('test/fixtures/selection/summary.json'), 'utf8'));
  const run = { id: summary.run, spec: { tasks: [{}] }, pins: async () => [] };
  const kind = selectKind(summary.selection);
  expect((await kind.rows(run, summary, 'prompts')).rows[0]).toMatchObject({
    prompt: 'What label best describes this?',
    examples: 90,
  });
  summary.selection.selected[0].context = '<img src=x>';
  const page = renderPage(await kind.report(undefined, summary));
  expect(page).toContain('The best 3 of 5 prompts for lab/tiny on tickets, by perplexity.');
  expect(page).toContain('older rule, which a few extreme rows could mislead');
  expect(page).not.toContain('at most 5%');
  expect(page).toContain('values over different rows don’t compare');
  expect(page).toContain('&lt;img src=x');
  expect(page).toMatch(/Uncalibrated.*CBM/s);
});
