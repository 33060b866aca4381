import { defineQuery, defineSignal } from '@temporalio/workflow';
import type { Failure } from '../activities/control.js';

/** What a workflow and its finished children have done. */
export interface Tally {
  /** Cells. */
  computed: number;
  /** Those of them whose values a worker took over from an earlier method's. */
  reused?: number;
  tokens: number;
  /** Estimated tokens × parameters, which compares across models and gives the time left. */
  work: number;
  notes: string[];
  failures: Failure[];
  /** When the first shard was stored, in milliseconds, and what it held. A rate counts from there, after loading. */
  first?: { time: number; tokens: number; work: number };
  /** In a race: the cells of its rounds so far. */
  needed?: number;
  /** In a race that goes on: the most cells that it may need, and the most work after the present round. */
  longest?: { cells: number; laterWork: number };
}

/** A workflow's own progress. The whole is the sum over it and its open children. */
export interface ProgressReport {
  /** The sweep that it works for: a pool's lock has one id for all sweeps. */
  run: string;
  tally: Tally;
  children: string[];
  /** Known to the sweep once it has counted the missing cells. */
  goal?: { missing: number; work: number };
}

export const progressQuery = defineQuery<ProgressReport>('progress');

export function emptyTally(): Tally {
  return { computed: 0, tokens: 0, work: 0, notes: [], failures: [] };
}

export function addTally(total: Tally, part: Partial<Tally>): void {
  total.computed += part.computed ?? 0;
  if (part.reused) total.reused = (total.reused ?? 0) + part.reused;
  total.tokens += part.tokens ?? 0;
  total.work += part.work ?? 0;
  total.notes = [...new Set([...total.notes, ...(part.notes ?? [])])];
  if (part.first && part.first.time < (total.first?.time ?? Infinity)) total.first = part.first;
  total.needed ??= part.needed;
  total.longest ??= part.longest;
  total.failures.push(...(part.failures ?? []));
}

export interface ExpansionProgress {
  /** The generations known so far to be needed. It grows from round to round. */
  total: number;
  done: number;
}

export const expansionQuery = defineQuery<ExpansionProgress>('expansionProgress');
/** From the child that holds the pool to its parent. */
export const generatedSignal = defineSignal<[ExpansionProgress]>('generated');
