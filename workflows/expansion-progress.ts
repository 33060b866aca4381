import { defineQuery, defineSignal } from '@temporalio/workflow';

export interface ExpansionProgress {
  /** The generations known so far to be needed. It grows from round to round. */
  total: number;
  done: number;
}

export const expansionQuery = defineQuery<ExpansionProgress>('expansionProgress');
/** From the child that holds the pool to its parent. */
export const generatedSignal = defineSignal<[ExpansionProgress]>('generated');
