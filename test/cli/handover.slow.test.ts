import { cpSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../lib/paths.js';
import { cli, cliJson } from '../support/cli.js';
import { testModel } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

test('the harness’s tasks are exported by name with their task files, and give the same rows and metrics', async () => {
  const tasks = [
    { name: 'shown', lmEval: 'exam', include: 'tasks', shots: 1, examples: 4, seed: 7, startToken: true },
    { lmEval: 'pages', include: 'tasks', maxInputTokens: 50 },
  ];
  const cwd = workspace({ 'suite.json': { models: [await testModel()], tasks } });
  cpSync(packagePath('test/fixtures/harness'), cwd, { recursive: true });
  const first = await cliJson(['run', 'suite.json'], { cwd });
  const folder = workspace();
  const { code, stderr } = await cli(['export', 'suite', '--config', folder], { cwd });
  expect([code, stderr]).toEqual([0, expect.stringContaining('Hand over any data file')]);
  for (const file of readdirSync(cwd).filter((name) => name.endsWith('.jsonl')))
    cpSync(path.join(cwd, file), path.join(folder, file));
  const again = await cliJson(['run', 'sweep.yaml'], { cwd: folder });
  expect([again.cells, again.provenance.samples]).toEqual([first.cells, first.provenance.samples]);
  expect(again.suite[0].bitsPerByte).toBeCloseTo(first.suite[0].bitsPerByte, 5);
});
