import * as Plot from '@observablehq/plot';
import type { Checkpoint } from '../../analysis/training.js';
import { isPresent } from '../../lists.js';
import { count } from '../../wording.js';
import { axis, COLOURS, drawnText } from './draw.js';

/** Steps that span this factor were saved ever more seldom, and would crowd at the left of a linear axis. */
const LOG_SPAN = 100;
/** The room for a label, and for a checkpoint without a step, where the steps take 1. */
const ROOM = 0.2;
const LONGEST_LABEL = 8;

export type Stepped = Pick<Checkpoint, 'model' | 'trainingStep'>;

export interface StepAxis {
  /** Where each checkpoint stands. */
  positions: number[];
  scale: Plot.ScaleOptions;
  /** Sets the checkpoints without a step apart. */
  divider: Plot.Markish;
}

/** An axis for checkpoints in the order of their steps. One without a step gets no number, but a place to the right. */
export function stepAxis(checkpoints: Stepped[]): StepAxis {
  const steps = checkpoints.map(({ trainingStep }) => trainingStep).filter(isPresent);
  const [first, last] = [steps[0], steps[steps.length - 1]];
  const isLog = last >= LOG_SPAN * (steps.find((step) => step > 0) ?? Infinity) && !isEven(steps);
  const stretch = isLog ? Math.log1p : Number;
  const positions = checkpoints.map(({ trainingStep }, index) =>
    trainingStep === undefined
      ? 1 + ROOM * (index + 1 - steps.length)
      : (stretch(trainingStep) - stretch(first)) / (stretch(last) - stretch(first)),
  );
  const end = positions[positions.length - 1];
  return {
    positions,
    scale: {
      ...axis(isLog ? 'Training step (log scale)' : 'Training step'),
      domain: [0, end],
      insetLeft: 14,
      insetRight: 18,
      ticks: spacedOut(positions, (end * ROOM) / 1.5),
      tickFormat: (position: number) => labelOf(checkpoints[positions.indexOf(position)]),
    },
    divider: Plot.ruleX(end > 1 ? [1 + ROOM / 2] : [], { stroke: COLOURS.muted, strokeDasharray: '2 3' }),
  };
}

/** Whether the middle step lies about where even saving would put it. */
function isEven(steps: number[]): boolean {
  return steps[Math.floor((steps.length - 1) / 2)] > steps[steps.length - 1] / 4;
}

/** From the right, so that the last checkpoint has a label. */
function spacedOut(positions: number[], gap: number): number[] {
  const kept: number[] = [];
  for (const position of positions.toReversed()) {
    if (kept.length === 0 || kept[0] - position >= gap) kept.unshift(position);
  }
  return kept;
}

function labelOf({ model, trainingStep }: Stepped): string {
  if (trainingStep !== undefined) return count(trainingStep);
  return drawnText(model.split(/[/@]/).findLast(Boolean) ?? model, LONGEST_LABEL);
}
