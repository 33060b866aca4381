import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readPromptFile } from '../../lib/config/prompt-file.js';
import { cli, cliJson, startCli, until } from '../support/cli.js';
import { CHAT_MODEL, startChatServer } from '../support/generators.js';
import { workspace } from '../support/workspace.js';

const KEY = 'sk-test-key-that-must-stay-out-4711';
const TRANSLATOR = 'google/flan-t5-small';

function filesIn(folder) {
  try {
    const names = readdirSync(folder, { recursive: true }).map((name) => path.join(folder, String(name)));
    return names.filter((name) => /\.(json|yaml)$/.test(name));
  } catch {
    return [];
  }
}

test('expands through a real server and a real model, and resumes after kill -9', async () => {
  const server = await startChatServer();
  onTestFinished(server.stop);
  const seed = 'What topic is this news article about?';
  const cwd = workspace({ 'seeds.txt': `${seed}\n` });
  const options = { cwd, env: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: server.endpoint } };
  const withModel = (model) => [
    ...['expand', 'seeds.txt', '--paraphraser', model, '--endpoint', server.endpoint],
    ...['--translator', TRANSLATOR, '--pivots', 'deu,fra,ron'],
  ];
  const generations = () => filesIn(path.join(cwd, '.spellsweep/v1/generations'));
  const written = (files) => files.map((file) => statSync(file).mtimeMs);

  const refused = await cli([...withModel('no-such-model'), '--no-translator'], options);
  expect(refused).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/400 .* for the model no-such-model/),
  });

  const first = startCli(withModel(CHAT_MODEL), options);
  onTestFinished(async () => void (await first.kill()));
  await until('step 2 has stored something', () => generations().length > 7 || first.child.exitCode !== null);
  const killed = await first.kill();
  expect(killed.code, killed.stderr).toBeNull();
  const kept = generations();
  const times = written(kept);
  // Asking the server again would now fail.
  await server.stop();

  const result = await cliJson(withModel(CHAT_MODEL), options);
  const total = generations().length;
  expect(total).toBeGreaterThan(kept.length);
  expect(result.generations).toEqual({ total, reused: kept.length, computed: total - kept.length });
  expect(written(kept)).toEqual(times);
  expect(result.generators.translator.revision).toMatch(/^[0-9a-f]{40}$/);

  const pool = await readPromptFile(path.join(cwd, 'seeds-pool.yaml'));
  expect(pool).toEqual(result.prompts);
  expect(pool[0]).toEqual({ text: seed, step: 0 });
  expect(pool.filter(({ step }) => step === 2).length).toBeGreaterThan(0);
  for (const { text, step, parent, generator } of pool.slice(1)) {
    expect(text).toMatch(/\?$/);
    expect(pool.find((prompt) => prompt.text === parent).step).toBeLessThan(step);
    expect(generator).toContain(step === 1 ? CHAT_MODEL : `${TRANSLATOR} through `);
  }
  // Every paraphrase and every round trip is either kept or counted.
  const parents = pool.filter(({ step }) => step < 2).length;
  const dropped = Object.values<number>(result.dropped).reduce((sum, count) => sum + count);
  expect(pool.length - 1 + dropped).toBe(7 + 3 * parents);

  const texts = [refused.stderr, killed.stderr, ...filesIn(cwd).map((file) => readFileSync(file, 'utf8'))];
  expect(texts.filter((text) => text.includes(KEY))).toEqual([]);
});
