// Which cells of a run that scoring version 1 made are known or feared to be wrong.
import { describeResult } from '../../lib/analysis/results.js';
import type { Pin } from '../../lib/backends/backend.js';
import { exampleKey } from '../../lib/datasets/sample.js';
import { range } from '../../lib/lists.js';
import { mostAnswers } from '../../lib/prompts/render.js';
import { FAULTS, isWithin, type Fault } from '../../lib/scoring/faults.js';
import type { Grid } from '../../lib/scoring/grid.js';
import { indexCells, type WantedCells } from '../../lib/store/cell-index.js';
import { formerCells, FormerFolder } from '../../lib/store/former-cells.js';
import { readShards } from '../../lib/store/shards.js';
import { unlessDamaged, type Store } from '../../lib/store/store.js';
import type { Summary } from '../../lib/summary/summary.js';
import { counted } from '../../lib/wording.js';
import { todaysPin } from '../catalog/corrections.js';
import type { Run } from '../catalog/run.js';
import { nameOf, resultsOf, type ResultIndex } from '../spec/spec.js';

/** The same tokens give values closer than this, on any device. */
const SAME_VALUE = 1e-2;

export interface Outdated {
  /** For the user. */
  warning: string;
  /** The keys of the examples that have such a cell. */
  examples: Set<string>;
}

interface Suspect {
  cell: number;
  fault: Fault;
  isWrong: boolean;
}

/** A sentence for each finished result that has such cells. */
export async function outdatedWarnings(run: Run, { missing }: Summary): Promise<string[]> {
  const warnings: string[] = [];
  for (const result of resultsOf(run.spec)) {
    const name = describeResult(nameOf(run.spec, result));
    if (missing.some((own) => describeResult(own) === name)) continue;
    const found = await outdatedCells(run, result).catch(unlessDamaged);
    if (found) warnings.push(`${name}: ${found.warning}`);
  }
  return warnings;
}

/** Undefined where there are none. `like` stands in where no later pin of the model's revision tells its faults. */
export async function outdatedCells(
  run: Run,
  result: ResultIndex,
  like?: Pin,
): Promise<Outdated | undefined> {
  const pin = (await run.pins())[result.model];
  if (!pin || pin.scoringVersion) return undefined;
  const today = await todaysPin(run.store, pin, like);
  const cells = await run.cells(result, today);
  const preferred = new Set((await run.read('shards'))?.keys);
  const counts = new Map<string, number>();
  const examples = new Set<string>();
  for await (const wanted of (await run.kind.needs?.(run))?.cells(today) ?? [cells]) {
    const labels = mostAnswers(cells.frame, wanted.examples);
    for (const { cell, fault, isWrong } of await suspectsIn(run.store, wanted, labels, preferred)) {
      // Its length in bytes is all that speaks against such a cell.
      if (fault === 'length' && !isWrong) continue;
      const claim = `${isWrong ? 'that' : 'that perhaps'} ${FAULTS[fault].cause}`;
      counts.set(claim, (counts.get(claim) ?? 0) + 1);
      examples.add(exampleKey(wanted.examples[Math.floor(cell / wanted.prompts.length)]));
    }
  }
  if (counts.size === 0) return undefined;
  const parts = [...counts].map(([claim, count]) => `${counted(count, 'cell')} ${claim}`).join(', and ');
  const warning = `These numbers come from an earlier version of spellsweep, and from ${parts}. A new run corrects them.`;
  return { warning, examples };
}

/** Where a later run has scored a doubtful cell, its values settle the doubt. */
async function suspectsIn(
  store: Store,
  wanted: WantedCells,
  labels: number,
  preferred: Set<string>,
): Promise<Suspect[]> {
  if (!(wanted.former instanceof FormerFolder)) return [];
  const then = await indexCells(store, formerCells(wanted, wanted.former), preferred);
  const suspects = await wanted.former.faultsIn(store, wanted, then);
  const isCertain = (fault: Fault): boolean => !isWithin(fault, 'likely');
  const now = suspects.some(({ fault }) => !isCertain(fault))
    ? await indexCells(store, { ...wanted, former: undefined })
    : undefined;
  const [before, after] = now?.shards.length
    ? await Promise.all([then, now].map((index) => readShards(store, wanted, index, labels)))
    : [];
  return suspects.flatMap(({ cell, fault }) => {
    if (isCertain(fault) || !after || now?.sources[cell] === -1)
      return { cell, fault, isWrong: isCertain(fault) };
    return differs(before.grid, after.grid, cell) ? { cell, fault, isWrong: true } : [];
  });
}

function differs(before: Grid, after: Grid, cell: number): boolean {
  const valuesOf = (grid: Grid): number[] => [
    grid.contextTokens[cell],
    grid.contextLogprob[cell],
    grid.answerGarbled[cell],
    ...range(grid.labels).map((label) => grid.labelLogprobs[cell * grid.labels + label]),
  ];
  const now = valuesOf(after);
  return valuesOf(before).some((value, at) => Math.abs(value - now[at]) > SAME_VALUE);
}
