import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { modelWith, STYLES } from '../support/chat-styles.js';
import { cliJson } from '../support/cli.js';
import { workspace, writeFiles } from '../support/workspace.js';

test("an unfinished chat with the first release's pin resumes where the model answers", async () => {
  const model = await modelWith({ 'chat_template.jinja': STYLES.colon.template });
  const tasks = [{ name: 'mood', data: { file: 'rows.csv' }, prompts: ['Good or bad?'] }];
  const cwd = workspace({
    'rows.csv': 'text,label\nIt broke.,bad\nIt works.,good\n',
    'sweep.yaml': { chat: true, store: 'store', models: [model], tasks },
  });
  const first = await cliJson(['run', 'sweep.yaml'], { cwd });

  const folder = path.join(cwd, 'store/v1/runs', first.run);
  const readPins = () => JSON.parse(readFileSync(path.join(folder, 'pins.json'), 'utf8'));
  const record = readPins();
  for (const name of ['summary.json', 'shards.json', '../../cells'])
    rmSync(path.join(folder, name), { recursive: true });
  writeFiles(folder, {
    'pins.json': { ...record, pins: [{ ...record.pins[0], answerPlaces: undefined }] },
    'status.json': { format: 1, state: 'cancelled', updatedAt: first.createdAt },
  });

  const resumed = await cliJson(['resume', first.run, '--store', 'store'], { cwd });
  expect(resumed.results).toEqual(first.results);
  expect(readPins()).toEqual(record);

  const old = { ...record, pins: [{ ...record.pins[0], trainingStep: 7 }] };
  writeFiles(folder, { 'pins.json': old });
  await cliJson(['resume', first.run, '--store', 'store'], { cwd });
  expect(readPins(), 'A completed run keeps its pins').toEqual(old);
});
