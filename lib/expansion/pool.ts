import type { Prompt } from '../prompts/prompt.js';
import { nothingDropped, type Verdict } from './drops.js';

/** Prompts that differ only in the style of their quotes or in white space are the same to a reader. */
function likeness(text: string): string {
  return text.replace(/[“”]/g, '"').replace(/[‘’]/g, "'").replace(/\s+/g, ' ').trim();
}

/** The prompts so far, and the count of what was turned away. */
export class GrowingPool {
  readonly prompts: Prompt[];
  readonly dropped = nothingDropped();
  private readonly seen: Set<string>;

  constructor(seeds: Prompt[]) {
    this.prompts = [...seeds];
    this.seen = new Set(seeds.map(({ text }) => likeness(text)));
  }

  offer(verdict: Verdict, provenance: Omit<Prompt, 'text'>): void {
    if ('dropped' in verdict) this.dropped[verdict.dropped]++;
    else if (this.seen.has(likeness(verdict.text))) this.dropped.duplicate++;
    else {
      this.seen.add(likeness(verdict.text));
      this.prompts.push({ text: verdict.text, ...provenance });
    }
  }
}
