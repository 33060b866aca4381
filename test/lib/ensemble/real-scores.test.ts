// SmolLM2-135M's scores of the built-in pool, as `npm run bench -- labelling` keeps them. They hold no text.
import { readFileSync } from 'node:fs';
import { mean } from 'simple-statistics';
import { expect, test } from 'vitest';
import { filesOf, gridOf, MIXES, replay } from '../../../bench/labelling/replay.js';
import { packagePath } from '../../../lib/paths.js';
import { likeliest } from '../../../lib/scoring/grid.js';
import { fitCalibration, fitSoundCbm, fittedProbabilities } from '../../../lib/selection/prediction-fit.js';

const scoresOf = (task) =>
  JSON.parse(readFileSync(packagePath(`test/fixtures/predict/${task}-scores.json`), 'utf8'));
const meanOver = (scores, mix, valueOf) => mean(filesOf(scores.golds, mix).map(valueOf));

// Each floor is about two points below what was measured.
test.each([
  ['ag_news', [0.8, 0.81, 0.92]],
  ['imdb', [0.87, 0.85, 0.88]],
])('%s is labelled well with equal classes, with one that leads and with one alone', (task, floors) => {
  const scores = scoresOf(task);
  MIXES.forEach((mix, at) =>
    expect(
      meanOver(scores, mix, (file) => replay(scores, file).accuracy),
      mix,
    ).toBeGreaterThan(floors[at]),
  );
  expect(replay(scores, filesOf(scores.golds, 'equal')[0]).agreement).toBeGreaterThan(0.3);
});

test("on a task that the model can't do, the fit is unsure, and a few labels lead to the commonest", () => {
  const scores = scoresOf('tweet_offensive');
  const { accuracy, confidence, agreement } = replay(scores, filesOf(scores.golds, 'equal')[0]);
  expect(confidence - accuracy).toBeLessThan(0.08);
  expect(agreement).toBeLessThan(0.3);
  expect(meanOver(scores, 'skewed', (file) => replay(scores, file, 15).accuracy)).toBeGreaterThan(0.65);
});

test('CBM stays as it is on equal classes, and is corrected on others', () => {
  const scores = scoresOf('ag_news');
  const only = (rows) => gridOf(rows.map((prompts) => [prompts[1]]));
  const fitsOn = (file) => {
    const grid = only(file.map((row) => scores.rows[row]));
    const prompts = [{ text: 'Category:' }];
    return {
      grid,
      plain: fitCalibration({ grid }, prompts, 'cbm'),
      sound: fitSoundCbm(grid, only(scores.neutral), prompts),
    };
  };
  const accuracyBy = (name) => (file) => {
    const fits = fitsOn(file);
    const probabilities = fittedProbabilities(fits[name], fits.grid);
    return mean(file.map((row, at) => Number(likeliest(probabilities, at, 4) === scores.golds[row])));
  };
  const { plain, sound } = fitsOn(filesOf(scores.golds, 'equal')[0]);
  expect(sound).toEqual(plain);
  for (const mix of ['skewed', 'single']) {
    expect(meanOver(scores, mix, accuracyBy('plain'))).toBeLessThan(0.62);
    expect(meanOver(scores, mix, accuracyBy('sound'))).toBeGreaterThan(0.75);
  }
});
