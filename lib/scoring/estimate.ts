import type { Example } from '../datasets/sample.js';
import { commonLength, groupBy, inBatches, range, sumOf } from '../lists.js';
import type { CellPrompt } from '../prompts/cell-prompt.js';
import type { TaskFrame } from '../prompts/frame.js';
import { render } from '../prompts/render.js';
import { layOut } from './layout.js';

/** Tokens are estimated from text bytes, so that planning needs no tokenizer. */
const BYTES_PER_TOKEN = 4.5;
/** The most tokens that a backend scores together. It computes a shared start again for each such batch. */
export const BATCH_TOKENS = 32_768;

/** Rows start alike from this many characters on. Less is not worth moving a row for. */
const ALIKE_CHARACTERS = 64;
/** Where an example's parts stand in `sizesOf`. Its fields follow. */
const [INPUT, OPTIONS, TARGET, LEAD, FIELDS] = [1, 2, 3, 4, 5];

/** Private-use characters stand for an example's parts in a rendered prompt. */
const FIRST_MARK = 0xe000;
const MARKS = /[\ue000-\uefff]/g;

/** What it takes to score some prompts together, where each distinct start of a text is computed once. */
export interface Cost {
  /** The tokens before any part of the example, such as an instruction or demonstrations. All examples share them. */
  lead: number;
  /** For each of an example's `sizesOf`, how often it is computed. */
  counts: number[];
}

/** Estimates the tokens of cells from their texts, whatever kind of task they are of. */
export class TokenEstimate {
  /** The prompts' indexes, sorted by their texts, so that those which start alike are neighbours. */
  readonly order: number[];
  /** For each prompt in that order: its cost alone, and what it adds to that of the prompt before it. */
  readonly costs: { alone: Cost; added: Cost }[];
  private readonly fields: string[];
  /** The part of an example that comes first in a context, after any lead. */
  private readonly opening: number;

  constructor(
    private readonly frame: TaskFrame,
    prompts: CellPrompt[],
    like: Example,
    private readonly model: { noSharing?: true } = {},
  ) {
    this.fields = Object.keys(like.fields ?? {});
    const mark = (part: number): string => String.fromCharCode(FIRST_MARK + part);
    const marked = {
      input: mark(INPUT),
      target: mark(TARGET),
      lead: mark(LEAD),
      options: like.options && [mark(OPTIONS)],
      fields:
        like.fields && Object.fromEntries(this.fields.map((name, index) => [name, mark(FIELDS + index)])),
    };
    const cells = prompts.map((prompt) => {
      const rendered = render(frame, prompt, marked);
      return {
        context: (frame.system ?? '') + layOut(rendered, frame.separator).context,
        answers: rendered.answers,
      };
    });
    const parts = Array.from(cells[0].context.matchAll(MARKS), ([own]) => own.charCodeAt(0) - FIRST_MARK);
    this.opening = parts.find((part) => part !== LEAD) ?? 0;
    const isBefore = (a: number, b: number) => Number(cells[a].context < cells[b].context);
    this.order = range(prompts.length).sort((a, b) => isBefore(b, a) - isBefore(a, b));
    this.costs = this.order.map((prompt, rank) => {
      const { context, answers } = cells[prompt];
      const shared =
        rank === 0 || model.noSharing ? 0 : commonLength([context, cells[this.order[rank - 1]].context]);
      return { alone: this.costFrom(0, context, answers), added: this.costFrom(shared, context, answers) };
    });
  }

  /** The cost of the prompts from rank `from` up to `to`. */
  together(from = 0, to = this.costs.length): Cost {
    const parts = this.costs.slice(from, to).map(({ alone, added }, index) => (index === 0 ? alone : added));
    return {
      lead: sumOf(parts, ({ lead }) => lead),
      counts: parts[0].counts.map((_, size) => sumOf(parts, ({ counts }) => counts[size])),
    };
  }

  /** The tokens that one example adds to a cost's lead. */
  ofExample({ counts }: Cost, example: Example): number {
    return this.sizesOf(example).reduce((sum, size, index) => sum + size * counts[index], 0);
  }

  /** The examples' indexes, with those that start alike as neighbours, and else in their order. */
  inOrder(examples: Example[]): number[] {
    const starts = examples.map((example) => this.startOf(example));
    const alike = groupBy(range(examples.length), (at) =>
      starts[at].length < ALIKE_CHARACTERS ? at : starts[at].slice(0, ALIKE_CHARACTERS),
    );
    return alike.flatMap((rows) =>
      rows.sort((a, b) => Number(starts[a] > starts[b]) - Number(starts[a] < starts[b])),
    );
  }

  /** For each example, the tokens at its start that the one before it has too. */
  sharedTokens({ counts }: Cost, examples: Example[]): number[] {
    const starts = examples.map((example) => this.startOf(example));
    return starts.map((start, at) => {
      if (at === 0 || !start.startsWith(starts[at - 1].slice(0, ALIKE_CHARACTERS))) return 0;
      const length = commonLength([start, starts[at - 1]]);
      if (length < ALIKE_CHARACTERS) return 0;
      const sizes = this.sizesOf(examples[at]);
      return (
        Math.min(tokensIn(start.slice(0, length)), sizes[LEAD] + sizes[this.opening]) * counts[this.opening]
      );
    });
  }

  /** Cuts examples into batches of about `budget` tokens besides their lead, or of `most` examples. */
  batches(examples: Example[], budget: number, most?: number): { from: number; to: number; cost: number }[] {
    const cost = this.together();
    const shared = this.sharedTokens(cost, examples);
    return inBatches(
      range(examples.length),
      (at) => this.ofExample(cost, examples[at]) - shared[at],
      budget,
      most,
    );
  }

  /** Empty where nothing can be shared. */
  private startOf({ lead = '', input, fields }: Example): string {
    if (this.model.noSharing || this.opening === 0) return '';
    return lead + (this.opening === INPUT ? input : (fields?.[this.fields[this.opening - FIELDS]] ?? ''));
  }

  /** One token, then the tokens of each of an example's parts. */
  private sizesOf({ input, options = [], target = '', lead = '', fields = {}, document }: Example): number[] {
    const cut = (text: string) =>
      Math.min(tokensIn(text), this.frame.positions ?? this.frame.maxInputTokens ?? Infinity);
    return [
      1,
      document ? document.bytes / BYTES_PER_TOKEN : cut(input),
      tokensIn(options.join(' ')),
      tokensIn(target),
      cut(lead),
      ...this.fields.map((name) => cut(fields[name])),
    ];
  }

  /** The cost of a context from the character `start` on, and of its answers. */
  private costFrom(start: number, context: string, answers: string[]): Cost {
    const firstMark = context.search(MARKS);
    const leadEnd = this.model.noSharing
      ? start
      : Math.max(start, firstMark < 0 ? context.length : firstMark);
    const rest = context.slice(leadEnd);
    const counts = new Array<number>(FIELDS + this.fields.length).fill(0);
    // An answer's last token is never computed.
    counts[0] =
      tokensIn(rest.replace(MARKS, '')) + sumOf(answers, (answer) => Math.max(0, tokensIn(answer) - 1));
    for (const [mark] of (rest + answers.join('')).matchAll(MARKS)) {
      const size = mark.charCodeAt(0) - FIRST_MARK;
      if (size in counts) counts[size]++;
    }
    return { lead: tokensIn(context.slice(start, leadEnd)), counts };
  }
}

export function tokensIn(text: string): number {
  return Buffer.byteLength(text) / BYTES_PER_TOKEN;
}
