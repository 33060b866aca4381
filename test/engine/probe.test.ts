import { mean } from 'simple-statistics';
import { describe, expect, test } from 'vitest';
import { scoreCells } from '../../lib/backends/tokens/score-cells.js';
import { classification } from '../support/engine.js';
import { forestCheck } from '../support/forest.js';
import { patchedEngine, SMALL_PASSES } from '../support/patched-engine.js';
import { classificationTexts, expectGridToMatch } from '../support/reference.js';

const { engine, load, plain, patch } = patchedEngine(SMALL_PASSES);

const PYTHIA = 'EleutherAI/pythia-70m';
const GRID = [
  ['Rain fell.', 'Shares of the bank rose 4% after it said that profits had doubled, and analysts cheered.'],
  ['What is this about?', 'What is the topic of this short piece of writing?'],
  ['World', 'Sports', 'Business', 'Science'],
] as const;

const DENSE_MASK = `
from dataclasses import replace as changed
from spellsweep_engine import tree_masks
from transformers import AttentionMaskInterface
def replace_mask(change):
    replace(AttentionMaskInterface, "_global_mapping", {**AttentionMaskInterface._global_mapping})
    tree_masks.register("sdpa", lambda view, rule, dtype: tree_masks.View.dense_mask(*change(view, rule), dtype))`;

/** Each is slight, so that in bfloat16 Pythia's own rounding would hide it. */
const FAULTS = {
  'a mask that shows one node of the next branch': `${DENSE_MASK}
replace_mask(lambda view, rule: (changed(view, ends=view.ends + 1), lambda *places: torch.tensor(True)))`,
  'positions that skip one': `
from spellsweep_engine import tree_masks
forward = session.scorer.model.forward
def skipping(**options):
    if tree_masks.VIEW.get():
        options["position_ids"] = options["position_ids"] + (options["position_ids"] > 16)
    return forward(**options)
replace(session.scorer.model, "forward", skipping)`,
};
const IGNORED_WINDOW = `${DENSE_MASK}
replace_mask(lambda view, rule: (view, lambda *places: torch.tensor(True)))`;

const CAUGHT = { path: 'states', fault: expect.stringMatching(/^scores differ by .* rounding explains/) };

// Plain transformers is off by 0.2 a label in float16, and by 2 in bfloat16.
describe.each([
  ['float32', 0, 0.002],
  ['float16', 0.001, 0.02],
  ['bfloat16', 0.2, 1],
])('in %s', (dtype, leastRounding, mostError) => {
  test('Pythia takes the tree, within its own rounding, and no labels tie', async () => {
    const model = await load(PYTHIA, { dtype });
    expect(await model.verdictPast(0)).toMatchObject({ path: 'tree', fault: null });
    expect(model.rounding).toBeGreaterThan(leastRounding);
    expect(model.rounding).toBeLessThan(mostError);
    const { grid, note } = await engine.score(model.pin, classification(...GRID));
    const expected = (await plain(PYTHIA, classificationTexts(...GRID))).flatMap(({ labels }) => labels);
    expect(mean(expected.map((score, at) => Math.abs(score - grid.labelLogprobs[at])))).toBeLessThan(
      mostError,
    );
    expect(note).toBeUndefined();
    expect(grid.rounding).toBe(dtype === 'float32' ? undefined : Number(model.rounding.toPrecision(2)));
    // Two rounded logits would be a multiple of 0.5 apart.
    const [first, ...others] = grid.labelLogprobs.subarray(0, 4);
    for (const score of others)
      expect(2 * (score - first)).not.toBeCloseTo(Math.round(2 * (score - first)), 2.5);
  });

  test.each(Object.keys(FAULTS))('the probe catches %s on Pythia', async (fault) => {
    const model = await load(PYTHIA, { dtype });
    await patch(FAULTS[fault]);
    expect(await model.probe(0)).toMatchObject(CAUGHT);
  });

  test('the probe catches an ignored window', async () => {
    const model = await load('sliding', { dtype });
    expect(await model.probe(48)).toMatchObject({ path: 'tree' });
    await patch(IGNORED_WINDOW);
    expect(await model.probe(48)).toMatchObject(CAUGHT);
  });
});

test("a model that can't compute in float32 is judged by its rounding in its own dtype", async () => {
  const model = await load('sliding', { dtype: 'bfloat16' });
  const narrow = `
from spellsweep_engine import rounding
replace(rounding, "Widened", lambda: 1 / 0)`;
  await patch(narrow);
  expect(await model.probe(48)).toMatchObject({ path: 'tree', rounding: expect.any(Number) });
  await patch(narrow + IGNORED_WINDOW);
  expect(await model.probe(48)).toMatchObject(CAUGHT);
});

test.each([
  // Of two layers' products, GPT-2 keeps the one that gives queries, keys and values.
  ['tiny', 15 / 24],
  ['capped', 10 / 18],
])('%s skips the output layer and most of the last one where a node has no edge', async (name, share) => {
  await load(name);
  const [one, longer, whole] = await patch(`
from spellsweep_engine.tree import Tree
from torch.utils.flop_counter import FlopCounterMode
def products(length):
    tree = Tree.of([list(range(5, 6 + length))])[0].asking([length - 1])[0]
    with FlopCounterMode(display=False) as counter:
        session.scorer.score(tree, "tree", 48, lambda: None)
    return sum(count for op, count in counter.get_flop_counts()["Global"].items() if str(op) in ("aten.mm", "aten.addmm"))
layers = [weight for name, weight in session.scorer.model.named_parameters() if ".0." in name or ".1." in name]
result = [products(2), products(42), 2 * sum(weight.numel() for weight in layers if weight.ndim > 1)]`);
  expect((longer - one) / 40 / whole).toBeCloseTo(share, 5);
});

test('a model on which trimming the last layer is wrong keeps the tree, and runs that layer whole', async () => {
  const model = await load('bloom');
  await patch(`
from spellsweep_engine import last_layer
usual = last_layer.spread
replace(last_layer, "spread", lambda *args: usual(*args).roll(1, 0))
replace(session.scorer, "trimming", {"tree"})`);
  expect(await model.probe(0)).toMatchObject({ path: 'tree', fault: null });
  await (
    await forestCheck((texts) => plain('bloom', texts), 40)
  )((tree) => model.scoreBy('tree', tree));
});

test('of tokens that tie, the first is the top one, in any slice of the vocabulary', async () => {
  const flags = await patch(`
from spellsweep_engine import logprobs
replace(logprobs, "CPU_SLICE", 64)
head, states = torch.nn.Linear(4, 200, bias=False).requires_grad_(False), torch.ones(1, 4)
tied = torch.tensor([70, 71, 199])
head.weight[tied] = 1
edges = logprobs.Edges(tied * 0, tied, True)
result = [own[:, 1].tolist() for own in (logprobs.from_states(head, states, edges), logprobs.from_logits(head(states), edges))]`);
  expect(flags).toEqual([
    [1, 0, 0],
    [1, 0, 0],
  ]);
});

test('a Mamba whose large weights magnify rounding goes on from its states', async () => {
  const model = await load('magnifying');
  expect(await model.verdictPast(0)).toMatchObject({ path: 'states' });
  expect(model.rounding).toBeGreaterThan(5e-5);
});

test('logits are never rounded on any path, behind a cap or with offloaded weights', async () => {
  await load('capped', { dtype: 'bfloat16' });
  const rounded = await patch(`
from accelerate import cpu_offload
from spellsweep_engine.probe import probe
from spellsweep_engine.scorer import Scorer
import transformers as hf
own = session.scorer.model
offloaded = cpu_offload(hf.AutoModelForCausalLM.from_pretrained(own.name_or_path, dtype=own.dtype), torch.device("cpu"))
replace(type(own), "device", torch.device("cpu"))
result = [probe(Scorer(offloaded), list(range(30)), 512, 0, "tree", 48, lambda: None)["path"]]
with torch.inference_mode():
    for model in (own, offloaded):
        logits = model(torch.arange(1, 9)[None]).logits
        result.append([str(model.dtype), float((logits == logits.bfloat16()).float().mean())])`);
  const unrounded = ['torch.bfloat16', expect.closeTo(0, 2)];
  expect(rounded).toEqual(['tree', unrounded, unrounded]);
});

test('Gemma 2 keeps its attention cap where transformers would give it SDPA', async () => {
  await patch(`
import transformers as hf
from spellsweep_engine import loading
usual = loading.load_weights
replace(hf.Gemma2PreTrainedModel, "_supports_sdpa", True)
replace(loading, "load_weights", lambda *args, **options: usual(*args, **{**options, "attn_implementation": "sdpa"}))`);
  await load('capped');
  expect(await patch('result = session.scorer.model.config._attn_implementation')).toBe('eager');
});

test.each([
  ['MKL', { mkl: 2, plain: 1, packed: 1 }],
  ['oneDNN', { mkl: 1, plain: 2, packed: 0 }],
  ['packed weights', { mkl: 1, plain: 2, packed: 2 }],
])('products by %s are exact, and weights are held once', async (_, rates) => {
  await patch(`
from spellsweep_engine import products
choose = products.choose_products
replace(products, "choose_products", lambda _: choose(${JSON.stringify(rates)} if products.HAS_ONEDNN else {}))
replace(products, "FEWEST_WEIGHTS", 1)`);
  // Mamba reads some of its weights itself. Each model is loaded anew, since the others came in between.
  for (const name of ['recurrent', 'experts', 'tiny']) {
    const grid = [GRID[0].slice(0, 1), GRID[1], GRID[2].slice(0, 2)];
    const scored = await scoreCells(await load(name), classification(...grid));
    expectGridToMatch(scored.grid, await plain(name, classificationTexts(...grid)));
    expect(scored.note).toBeFalsy();
  }
  const held = await patch(`
from spellsweep_engine.products import HAS_ONEDNN
model = session.scorer.model
packed = sum(layer.held.numel() for layer in model.modules() if hasattr(layer, "held"))
mapped = model.name_or_path in open("/proc/self/maps").read()
result = {"weights": model.num_parameters() + packed, "packed": packed > 0, "mapped": mapped, "can": HAS_ONEDNN}`);
  const packs = held.can && rates.packed > rates.mkl;
  expect(held).toMatchObject({ weights: (await load('tiny')).pin.parameters, packed: packs });
  expect(packs && held.mapped).toBe(false);
});
