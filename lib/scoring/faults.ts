// What scoring version 1 got wrong, and in which of its cells. docs/method.md lists the same.
import type { Example } from '../datasets/sample.js';
import { sumOf } from '../lists.js';
import { promptKey } from '../prompts/cell-prompt.js';
import type { Frame } from '../prompts/frame.js';
import { render } from '../prompts/render.js';
import { defaultSeparator, formerSeparator, separatesOtherwise } from '../prompts/separator.js';
import type { Cells } from './cells.js';
import { tokensIn } from './estimate.js';

/** How likely a cell is to be wrong. Short of `certain`, its tokens decide, and only a worker has those. */
export const ODDS = ['none', 'possible', 'likely', 'certain'] as const;
export type Odds = (typeof ODDS)[number];

/** The gravest first. Each `cause` goes on from "cells that". */
export const FAULTS = {
  precision: { odds: 'certain', cause: 'had their logits rounded to half precision' },
  sampling: { odds: 'certain', cause: 'had their tokens drawn at random' },
  cap: { odds: 'certain', cause: "lacked the model's cap on attention" },
  separator: { odds: 'certain', cause: 'had a space before the label where none belongs' },
  start: { odds: 'likely', cause: 'began with the wrong start token' },
  cut: { odds: 'likely', cause: 'had less of the text than would have fitted' },
  tokens: { odds: 'possible', cause: "had other tokens than the model's tokenizer.json gives" },
  labels: { odds: 'possible', cause: "had answers that the tokenizer can't write" },
  length: { odds: 'possible', cause: 'had less of the text than would have fitted' },
} as const satisfies Record<string, { odds: Odds; cause: string }>;
export type Fault = keyof typeof FAULTS;

/** From this release on, transformers is known to keep a cap on attention. */
const KEEPS_CAP = '5.27';

/** How version 1 scored the cells of one model on one task. */
export interface FormerMethod {
  frame: Frame;
  /** Those that come with the model, and may be in any of its cells. */
  faults: Fault[];
}

/** What a shard records of how its cells were scored. */
export interface Evidence {
  transformers?: string;
  inputTruncated: boolean;
}

export function isWithin(fault: Fault | undefined, odds: Odds): boolean {
  return !fault || ODDS.indexOf(FAULTS[fault].odds) <= ODDS.indexOf(odds);
}

/** Finds the gravest fault that each of these cells may have had. */
export class FaultFinder {
  private readonly ofAll: Set<Fault>;
  /** Only texts with certain characters can have another separator, so the others needn't be rendered. */
  private readonly marked?: { examples: boolean[]; prompts: boolean[] };

  constructor(
    private readonly cells: Cells,
    private readonly former: FormerMethod,
  ) {
    const { frame, examples, prompts } = cells;
    this.ofAll = new Set(former.faults);
    for (const shown of frame.demonstrations ?? []) {
      // No shard says whether a demonstration was cut.
      if (this.mayBeCut(shown))
        this.ofAll.add(sumOf(textsOf(shown), tokensIn) > former.frame.maxInputTokens ? 'cut' : 'length');
    }
    if (frame.chat || frame.separator !== undefined) return;
    const inFrame = separatesOtherwise(JSON.stringify(frame));
    this.marked = {
      examples: examples.map((example) => inFrame || separatesOtherwise(JSON.stringify(example))),
      prompts: prompts.map((prompt) => separatesOtherwise(promptKey(prompt))),
    };
  }

  /** Whether the answer for this example depends on its shard, which is otherwise left unread. */
  needsEvidence(example: number): boolean {
    return this.ofAll.has('cap') || this.mayBeCut(this.cells.examples[example]);
  }

  faultOf(example: number, prompt: number, evidence?: Evidence): Fault | undefined {
    const separator = this.hasOtherSeparator(example, prompt);
    const cut = evidence?.inputTruncated && this.cutFault(this.cells.examples[example]);
    if (this.ofAll.size === 0 && !separator) return cut || undefined;
    const keptCap = (evidence?.transformers ?? '').localeCompare(KEEPS_CAP, 'en', { numeric: true }) >= 0;
    return (Object.keys(FAULTS) as Fault[]).find(
      (fault) =>
        fault === cut ||
        (fault === 'separator' && separator) ||
        (this.ofAll.has(fault) && !(fault === 'cap' && keptCap)),
    );
  }

  /** No token is shorter than a byte, but for the mark that some tokenizers put before a text. */
  private mayBeCut(example: Example): boolean {
    const most = sumOf(textsOf(example), (text) => Buffer.byteLength(text) + 1);
    return this.cells.frame.positions !== undefined && most > this.former.frame.maxInputTokens;
  }

  /** Without demonstrations, a text that doesn't fit is cut as it always was. */
  private cutFault(example: Example): Fault | undefined {
    const { positions, demonstrations = [] } = this.cells.frame;
    if (positions === undefined) return undefined;
    return demonstrations.length === 0 && sumOf(textsOf(example), tokensIn) > positions ? 'length' : 'cut';
  }

  private hasOtherSeparator(example: number, prompt: number): boolean {
    if (!this.marked?.examples[example] && !this.marked?.prompts[prompt]) return false;
    const { frame, examples, prompts } = this.cells;
    const rendered = render(frame, prompts[prompt], examples[example]);
    return [...rendered.demonstrations, ...(rendered.answers.length > 0 ? [rendered] : [])].some(
      ({ context }) => defaultSeparator(context) !== formerSeparator(context),
    );
  }
}

function textsOf({ input, fields = {} }: Example): string[] {
  return [input, ...Object.values(fields)].filter((text) => text !== '');
}
