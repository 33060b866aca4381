import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scoreCells } from '../../lib/backends/tokens/score-cells.js';
import { classification, sharedEngine } from '../support/engine.js';
import { forestCheck } from '../support/forest.js';
import { classificationTexts, expectGridToMatch } from '../support/reference.js';
import { censusFolder } from '../support/tools.js';

const { load, plain } = sharedEngine();
const folder = await censusFolder();
const { built, unbuilt } = JSON.parse(readFileSync(path.join(folder, 'census.json'), 'utf8'));
const outcomes = { tree: [], states: [], batches: [], alone: [], refused: [], unbuilt: Object.keys(unbuilt) };

// Nearly every character is a token, so all texts reach past the models' windows of 24.
const INPUTS = ['Rain fell.', 'Shares of the bank rose after it said that profits had doubled, twice.'];
const PROMPTS = ['Topic?', 'What is it about?'];
const LABELS = ['sky', 'money'];
const WINDOW = 24;

/** Scores in one pass and in many, and gives the path that was taken. */
async function exactPath(model, id) {
  const expected = await plain(id, classificationTexts(INPUTS, PROMPTS, LABELS));
  const checkForest = await forestCheck((texts) => plain(id, texts), 60);
  for (const passTokens of [model.passTokens, 40]) {
    model.passTokens = passTokens;
    expectGridToMatch((await scoreCells(model, classification(INPUTS, PROMPTS, LABELS))).grid, expected);
    await checkForest((tree) => model.score(tree));
  }
  return (await model.verdictPast(WINDOW)).path;
}

test.each<string>(built)('%s is equal to plain scoring, or refused with a reason', async (type) => {
  const id = path.join(folder, type);
  const outcome = await load(id, { folder: id }).then(
    (model) => exactPath(model, id),
    (error) => {
      expect(error).toMatchObject({ name: 'ModelError', message: expect.stringMatching(/left to right/) });
      return 'refused';
    },
  );
  outcomes[outcome].push(type);
});

// A slower path is exact too, so only this shows that a type has lost its speed. docs/models.md has the counts.
test('each type takes its recorded path', async () => {
  await expect(`${JSON.stringify(outcomes, null, 2)}\n`).toMatchFileSnapshot('../fixtures/census.json');
});
