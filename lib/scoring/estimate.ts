import type { Example } from '../datasets/sample.js';
import { commonLength, range, sumOf } from '../lists.js';
import type { CellPrompt } from '../prompts/cell-prompt.js';
import type { TaskFrame } from '../prompts/frame.js';
import { render } from '../prompts/render.js';
import { layOut } from './layout.js';

/** Tokens are estimated from text bytes, so that planning needs no tokenizer. */
const BYTES_PER_TOKEN = 4.5;
/** The most tokens that a backend scores together. It computes a shared start again for each such batch. */
export const BATCH_TOKENS = 32_768;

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

  constructor(
    private readonly frame: TaskFrame,
    prompts: CellPrompt[],
    like: Example,
    private readonly model: { noSharing?: true } = {},
  ) {
    this.fields = Object.keys(like.fields ?? {});
    const [input, options, target, ...fields] = range(3 + this.fields.length).map((part) =>
      String.fromCharCode(FIRST_MARK + part),
    );
    const marked = {
      input,
      target,
      options: like.options && [options],
      fields: like.fields && Object.fromEntries(this.fields.map((name, index) => [name, fields[index]])),
    };
    const cells = prompts.map((prompt) => {
      const rendered = render(frame, prompt, marked);
      return {
        context: (frame.system ?? '') + layOut(rendered, frame.separator).context,
        answers: rendered.answers,
      };
    });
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

  /** One token, then the tokens of the input, of all options, of the target and of each field. */
  private sizesOf({ input, options = [], target = '', fields = {} }: Example): number[] {
    const cut = (text: string) =>
      Math.min(tokensIn(text), this.frame.positions ?? this.frame.maxInputTokens ?? Infinity);
    return [
      1,
      cut(input),
      tokensIn(options.join(' ')),
      tokensIn(target),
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
    const counts = new Array<number>(4 + this.fields.length).fill(0);
    // An answer's last token is never computed.
    counts[0] =
      tokensIn(rest.replace(MARKS, '')) + sumOf(answers, (answer) => Math.max(0, tokensIn(answer) - 1));
    for (const [mark] of (rest + answers.join('')).matchAll(MARKS)) {
      const size = 1 + mark.charCodeAt(0) - FIRST_MARK;
      if (size in counts) counts[size]++;
    }
    return { lead: tokensIn(context.slice(start, leadEnd)), counts };
  }
}

export function tokensIn(text: string): number {
  return Buffer.byteLength(text) / BYTES_PER_TOKEN;
}
