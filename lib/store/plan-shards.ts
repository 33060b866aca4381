import { mean } from 'simple-statistics';
import type { Pin } from '../backends/backend.js';
import type { Config } from '../config/types.js';
import { shownKey, type Example } from '../datasets/sample.js';
import { inBatches, range, sumOf } from '../lists.js';
import type { CellPrompt } from '../prompts/cell-prompt.js';
import type { Frame, TaskFrame } from '../prompts/frame.js';
import { BATCH_TOKENS, TokenEstimate, type Cost } from '../scoring/estimate.js';
import type { CellIndex, WantedCells } from './cell-index.js';
import type { Rectangle } from './shard-key.js';
import type { Store } from './store.js';

/** Rough speeds, and the seconds that a shard should take: a laptop loses little, a fleet schedules little. */
const DEVICES: Record<string, { flops: number; seconds: number }> = {
  cpu: { flops: 1e11, seconds: 4 },
  mps: { flops: 2e12, seconds: 4 },
  cuda: { flops: 2e14, seconds: 20 },
};
/** Below this size, the host and not the model sets the pace. */
const FEWEST_PARAMETERS = 2e7;
const MOST_TOKENS = 2e6;
/** A shard may outgrow its usual time up to this, for one large example or to make up for a long lead. */
const MOST_SECONDS = 60;
/** A shard's examples should take this many times as long as its lead, which each shard computes anew. */
const EXAMPLES_TO_LEAD = 20;
/** What scheduling and storing a shard cost, as a share of its usual time. */
const SHARD_OVERHEAD = 0.03;
/** The examples that stand for all when shards are shaped. */
const TYPICAL_EXAMPLES = 20;

/** A stored list of examples ends at about this size, since each of its shards reads all of it. */
const LIST_CHARACTERS = 2 ** 22;
/** What an example's JSON adds to its text. */
const EXAMPLE_CHARACTERS = 16;
/** The same for a long document, which is named by its start and two hashes. */
const DOCUMENT_CHARACTERS = 200;

/** Examples that all lack the same prompts. */
export interface Gap {
  examples: Example[];
  prompts: CellPrompt[];
}

export interface PlannedShard extends Rectangle {
  /** Estimated. */
  tokens: number;
}

export interface Sizing {
  frame: Frame;
  pin: Pick<Pin, 'device' | 'parameters' | 'noSharing' | 'tokensPerSecond'>;
  limits: Config['shard'];
  /** The most shards to plan. */
  most: number;
}

/** In tokens: what a shard should take, and what it may. */
interface Budget {
  usual: number;
  longest: number;
}

/** The missing cells of the prompts and the examples with these indexes, in their order. */
export function findGaps(
  wanted: WantedCells,
  index: CellIndex,
  prompts = range(wanted.prompts.length),
  rows = range(wanted.examples.length),
): Gap[] {
  const gaps = new Map<string, Gap>();
  const lacking = new Uint8Array(prompts.length);
  rows.forEach((row) => {
    const first = row * wanted.prompts.length;
    for (let at = 0; at < prompts.length; at++) lacking[at] = Number(index.sources[first + prompts[at]] < 0);
    if (!lacking.includes(1)) return;
    const pattern = Buffer.from(lacking).toString('latin1');
    const gap = gaps.get(pattern) ?? {
      examples: [],
      prompts: prompts.filter((_, at) => lacking[at]).map((prompt) => wanted.prompts[prompt]),
    };
    gap.examples.push(wanted.examples[row]);
    gaps.set(pattern, gap);
  });
  return [...gaps.values()];
}

export function estimateTokens(frame: TaskFrame, gaps: Gap[], model?: Pick<Pin, 'noSharing'>): number {
  const tokensOf = ({ examples, prompts }: Gap): number => {
    const estimate = new TokenEstimate(frame, prompts, examples[0], model);
    const ordered = estimate.inOrder(examples).map((at) => examples[at]);
    return estimate.together().lead + estimate.batches(ordered, Infinity)[0].cost;
  };
  return Math.round(sumOf(gaps, tokensOf));
}

/**
 * Cuts the missing cells into shards, and stores the lists that they name. The prompts are grouped whatever is
 * missing, and a cut depends only on the examples before it, so a resumed run makes the shards that an undisturbed
 * one would have.
 */
export async function planShards(
  store: Store,
  wanted: WantedCells,
  index: CellIndex,
  sizing: Sizing,
): Promise<PlannedShard[]> {
  if (index.missing === 0) return [];
  const groups = groupPrompts(wanted, sizing);
  const width = wanted.prompts.length;
  const sizeOf = (example: Example) =>
    shownKey(example).length + (example.document ? DOCUMENT_CHARACTERS : EXAMPLE_CHARACTERS);
  const shards: PlannedShard[] = [];
  for (const { from, to } of inBatches(wanted.examples, sizeOf, LIST_CHARACTERS)) {
    if (shards.length >= sizing.most) break;
    const list = { ...wanted, examples: wanted.examples.slice(from, to) };
    const own = { ...index, sources: index.sources.subarray(from * width, to * width) };
    shards.push(
      ...(await planList(store, list, own, groups, { ...sizing, most: sizing.most - shards.length })),
    );
  }
  return shards;
}

async function planList(
  store: Store,
  wanted: WantedCells,
  index: CellIndex,
  groups: number[][],
  sizing: Sizing,
): Promise<PlannedShard[]> {
  const { frame, limits, most } = sizing;
  const { usual, longest } = budgetOf(sizing.pin);
  const whole = new TokenEstimate(frame, wanted.prompts, wanted.examples[0], sizing.pin);
  const rows = whole.inOrder(wanted.examples);
  const ordered = rows.map((row) => wanted.examples[row]);
  let allExamples: string | undefined;
  const shards: PlannedShard[] = [];
  for (const group of groups) {
    for (const gap of findGaps(wanted, index, group, rows)) {
      if (shards.length >= most) return shards;
      const examples =
        gap.examples.length === wanted.examples.length
          ? (allExamples ??= await store.putBlob(ordered))
          : await store.putBlob(gap.examples);
      const prompts = { list: await store.putBlob(gap.prompts), from: 0, to: gap.prompts.length };
      const estimate = new TokenEstimate(frame, gap.prompts, gap.examples[0], sizing.pin);
      const cost = estimate.together();
      const lead = cost.lead + mean(estimate.sharedTokens(cost, ordered.slice(0, TYPICAL_EXAMPLES)));
      const budget = Math.max(usual, Math.min(EXAMPLES_TO_LEAD * lead, longest));
      const batches = estimate.batches(gap.examples, budget, limits?.examples);
      for (const { from, to, cost: tokens } of batches.slice(0, most - shards.length))
        shards.push({ examples: { list: examples, from, to }, prompts, tokens: Math.round(tokens) });
    }
  }
  return shards;
}

/** A model's speed where nothing was measured. It takes two operations for each parameter and token. */
export function assumedSpeed({ device, parameters }: Sizing['pin']): {
  flops: number;
  tokensPerSecond: number;
} {
  const { flops } = DEVICES[device] ?? DEVICES.cuda;
  return { flops, tokensPerSecond: flops / (2 * Math.max(parameters, FEWEST_PARAMETERS)) };
}

function budgetOf(pin: Sizing['pin']): Budget {
  const { seconds } = DEVICES[pin.device] ?? DEVICES.cuda;
  const tokensPerSecond = pin.tokensPerSecond ?? assumedSpeed(pin).tokensPerSecond;
  return {
    usual: Math.min(seconds * tokensPerSecond, MOST_TOKENS),
    longest: Math.min(MOST_SECONDS * tokensPerSecond, MOST_TOKENS),
  };
}

/**
 * The one rule for a shard's shape: group the prompts so that the fewest tokens are computed. Prompts that start with
 * the input share it, and so belong together. A prompt's own lead is shared by a shard's examples, and the fewer
 * prompts a shard has, the more examples fit. Gives each group's indexes.
 */
export function groupPrompts(
  { examples, prompts }: Pick<WantedCells, 'examples' | 'prompts'>,
  { frame, pin, limits }: Omit<Sizing, 'most'>,
): number[][] {
  const { usual, longest } = budgetOf(pin);
  const estimate = new TokenEstimate(frame, prompts, examples[0], pin);
  const typical = examples.slice(0, TYPICAL_EXAMPLES);
  const usually = (cost: Cost) => ({
    lead: cost.lead,
    each: sumOf(typical, (example) => estimate.ofExample(cost, example)) / typical.length,
  });
  const costs = estimate.costs.map(({ alone, added }) => ({ alone: usually(alone), added: usually(added) }));
  const tokensOf = (lead: number, each: number): number => {
    const all = each * examples.length;
    const parts = (tokens: number) =>
      Math.min(examples.length, Math.max(1, all / tokens, examples.length / (limits?.examples ?? Infinity)));
    return all + parts(Math.min(usual, BATCH_TOKENS)) * lead + parts(usual) * usual * SHARD_OVERHEAD;
  };

  // `best[from]` is the cheapest way to group the sorted prompts from that rank on: its tokens, and its first group's end.
  const best = range(costs.length + 1).map((from) => ({
    tokens: from === costs.length ? 0 : Infinity,
    to: from,
  }));
  for (let from = costs.length - 1; from >= 0; from--) {
    let { lead, each } = costs[from].alone;
    for (let to = from + 1; ; to++) {
      const tokens = tokensOf(lead, each) + best[to].tokens;
      if (tokens <= best[from].tokens) best[from] = { tokens, to };
      if (to === costs.length || to - from === limits?.prompts) break;
      lead += costs[to].added.lead;
      each += costs[to].added.each;
      if (lead + each > longest) break;
    }
  }
  const groups = [];
  for (let from = 0; from < costs.length; from = best[from].to)
    groups.push(estimate.order.slice(from, best[from].to));
  return groups;
}
