// The layers are on two pretended GPUs, which test/reference/pretended_gpus.py explains.
import { expect, onTestFinished, test, vi } from 'vitest';
import { scoreAnswers } from '../../lib/backends/engine/score-answers.js';
import { scoreCells } from '../../lib/backends/tokens/score-cells.js';
import { classification } from '../support/engine.js';
import { forestCheck } from '../support/forest.js';
import { patchedEngine, SMALL_PASSES } from '../support/patched-engine.js';
import { classificationSides, classificationTexts, expectGridToMatch } from '../support/reference.js';
import { testEncoderDecoder } from '../support/tools.js';

const { engine, load, plain, patch, messages } = patchedEngine(`import pretended_gpus\n${SMALL_PASSES}`);

const GRID = [
  ['Rain fell.', 'Shares of the bank rose after it said that profits had doubled.'],
  ['What is this about?', 'What is its topic?'],
  ['World', 'science and technology'],
] as const;
const CELLS = classification(...GRID);
const PATHS = ['tree', 'states', 'batches', 'alone'];

async function scoreBy(model, path) {
  const verdict = vi.spyOn(model, 'verdictPast').mockResolvedValue({ path });
  return (await scoreCells(model, CELLS).finally(() => verdict.mockRestore())).grid;
}

test.each([
  ['opt', 'tree'],
  ['bloom', 'tree'],
  ['capped', 'tree'],
  ['sinks', 'tree'],
  ['hybrid', 'states'],
])('%s passes the probe, and every path from "%s" on is exact without waiting', async (name, first) => {
  const model = await load(name, { dtype: 'float32' });
  expect(await model.verdictPast(0)).toMatchObject({ path: first });
  const expected = await plain(name, classificationTexts(...GRID));
  for (const path of PATHS.slice(PATHS.indexOf(first)))
    expectGridToMatch(await scoreBy(model, path), expected);
  const checkForest = await forestCheck((texts) => plain(name, texts), 40);
  await checkForest((tree) => model.scoreBy(first, tree));
});

test.each([
  ['bloom', 'bfloat16', 0.2],
  ['capped', 'float16', 0.02],
])('%s does so in %s too', async (name, dtype, tolerance) => {
  const model = await load(name, { dtype });
  expect(await model.verdictPast(0)).toMatchObject({ path: 'tree' });
  const expected = (await plain(name, classificationTexts(...GRID))).flatMap(({ labels }) => labels);
  for (const path of PATHS) {
    const errors = (await scoreBy(model, path)).labelLogprobs.map((score, at) =>
      Math.abs(score - expected[at]),
    );
    expect(Math.max(...errors)).toBeLessThan(tolerance);
  }
});

test('so does Pythia in mixed precision', async () => {
  const model = await load('EleutherAI/pythia-70m');
  expect(model.pin.dtype).toBe('float16');
  expect(await model.verdictPast(0)).toMatchObject({ path: 'tree', rounding: expect.closeTo(0, 1.8) });
  expect((await scoreBy(model, 'tree')).labelLogprobs.every(Number.isFinite)).toBe(true);
});

test('so does an encoder-decoder', async () => {
  const id = await testEncoderDecoder('t5');
  const model = await load(id, { folder: id, dtype: 'float32' });
  expect(model.warnings).toEqual([]);
  expectGridToMatch((await scoreAnswers(model, CELLS)).grid, await plain(id, classificationSides(...GRID)));
  const source = [40, 41, 42];
  const [{ top }] = await plain(id, [{ source, ids: [0, 7] }]);
  const answers = [[top[0], 9], [top[0] + 1]];
  const [{ top: after }] = await plain(id, [{ source, ids: [0, ...answers[0]] }]);
  expect([...(await model.scoreAnswers([source], [answers], true)).top]).toEqual([
    1,
    Number(after[1] === 9),
    0,
  ]);
});

test('an index on the first card for states on the last fails at load', async () => {
  await patch(`
from spellsweep_engine.branch_scoring import BranchScoring
usual = BranchScoring._forward
replace(BranchScoring, "_forward", lambda self, ids, *rest, **options: usual(
    self, ids, *rest, **options, logits_to_keep=torch.arange(ids.shape[1], device=ids.device)))`);
  await expect(load('sliding', { dtype: 'float32' })).rejects.toThrow(/indices should be .* cuda:1.* cuda:0/);
});

test('a read after each pass fails', async () => {
  const model = await load('opt', { dtype: 'float32' });
  await patch(`
from spellsweep_engine import logprobs, tree_scoring
replace(tree_scoring, "from_output", lambda *args: logprobs.from_output(*args).cpu())`);
  await expect(scoreCells(model, CELLS)).rejects.toThrow(/the host waits \d+ times/);
});

test('a pass fits the free memory with its attention, whether or not that takes blocks', async () => {
  await patch(`
import transformers as hf
from spellsweep_engine import pass_size
replace(pass_size, "GPU_PASS_TOKENS", 8192)
def size(config):
    with torch.device("meta"):
        model = hf.AutoModelForCausalLM.from_config(config, dtype=torch.float16)
    for weight in model.parameters():
        pretended_gpus.marked(weight, pretended_gpus.CARDS[0])
    with pretended_gpus.Cards():
        return pass_size.pass_tokens(model, holds_logits=False)
result = [size(kind(num_hidden_layers=30, num_attention_heads=32, hidden_size=4096)) for kind in (hf.BloomConfig, hf.MptConfig)]`).then(
    ([bloom, unblocked]) => {
      // Half of a card's 8 GB holds 0.75 MB a token, and 32 heads' scores.
      expect(bloom).toBeGreaterThan(4000);
      expect(bloom * 0.75e6).toBeLessThan(2 ** 32);
      expect(unblocked * 0.75e6 + 32 * unblocked * (unblocked + 2048) * 12).toBeLessThan(2 ** 32);
    },
  );
});

test('a dtype that rounds too much is not the default where float32 fits', async () => {
  const pythia = { id: 'EleutherAI/pythia-70m', pool: 'default' };
  // Roundings are cached, so each case has a cache key of its own.
  const keyed = vi.spyOn(engine, 'cacheKey').mockResolvedValue([Math.random()]);
  onTestFinished(() => keyed.mockRestore());
  await patch(`
from spellsweep_engine import describe
usual = describe.describe
replace(describe, "describe", lambda files: {**usual(files), "dtype": "bfloat16"})`);
  expect(await engine.pin(pythia)).toMatchObject({ device: 'cuda', dtype: 'float32' });
  expect(messages).toContain('EleutherAI/pythia-70m rounds too much in bfloat16, so it gets float32.');
  expect(await engine.pin({ ...pythia, dtype: 'bfloat16' })).toMatchObject({ dtype: 'bfloat16' });
});
